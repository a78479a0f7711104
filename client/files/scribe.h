/*
 * A scribe writes one recording on a thread of its own, so that the loop never waits for a disk.
 * It takes one batch of frames at a time. Only the owner of the log calls these.
 */
#ifndef ZC_CLIENT_FILES_SCRIBE_H
#define ZC_CLIENT_FILES_SCRIBE_H

#include "client/files/target.h"
#include "protocol/buffer.h"

#include <pthread.h>
#include <stdatomic.h>

struct zc_scribe {
    /* The owner may use these while it is idle. The first batch opens a target that is not open. */
    struct zc_target target;
    int error; /* It has closed the target, and takes no more. */

    /* Relaxed: it only has to change, with each write. */
    _Atomic uint32_t progress;

    struct zc_buffer batch;
    bool is_last;
    bool has_thread;

    pthread_mutex_t lock; /* For what follows. It is never held during a write. */
    pthread_cond_t changed;
    bool busy;
    bool rings;
    bool dismissed;
};

/* Returns null if out of memory. Until it is started, it writes on its owner's thread. */
struct zc_scribe *zc_scribe_new(void);

/* Returns 0 or a negative errno value. */
int zc_scribe_start(struct zc_scribe *scribe);

/* If it is not, it `rings` the bell when it is. */
bool zc_scribe_is_idle(struct zc_scribe *scribe, bool rings);

/* Gives an idle scribe whole frames, for an empty buffer. After the `last`, it closes the file. */
void zc_scribe_take(struct zc_scribe *scribe, struct zc_buffer *frames, bool last);

/* Has it close the file and free itself, as soon as any write that it is in returns. */
void zc_scribe_dismiss(struct zc_scribe *scribe);

#endif
