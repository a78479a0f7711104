/*
 * The profiler's second thread, which does what is slow or needs malloc: it loads libraries and
 * runs errands, and rings the bell after each. It starts when it first has work.
 *
 * Only the owner of the log calls these.
 */
#ifndef ZC_CLIENT_WORKER_H
#define ZC_CLIENT_WORKER_H

#include "protocol/speaker.h"

/* Becomes the capture's resolver. */
void zc_worker_attach(struct zc_capture *capture);

/* Takes up what the host's threads have asked for. */
void zc_worker_attend(void);

/* Has the thread end, and waits a little for that. No session may be left. */
void zc_worker_stop(void);

void zc_worker_after_fork(void);

#endif
