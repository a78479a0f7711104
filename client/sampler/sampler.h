/* The sampler: a thread of its own, which starts when samples are first wanted. */
#ifndef ZC_CLIENT_SAMPLER_SAMPLER_H
#define ZC_CLIENT_SAMPLER_SAMPLER_H

#include "client/settings.h"
#include "protocol/log.h"

/* ---- For the owner of the log ---- */

/* Takes the settings, and starts nothing yet. */
void zc_sampler_start(const struct zc_settings *settings, struct zc_log *log);

/* Follows whatever has happened on the loop. `watched` is for a viewer or a recording. */
void zc_sampler_attend(bool watched);

/* Adds to the log what has been found. Returns whether there was anything. */
bool zc_sampler_deliver(struct zc_log *log);

/* Delivers the last of it and has the thread end, waiting a little for that. */
void zc_sampler_stop(struct zc_log *log);

void zc_sampler_after_fork(void);

/* ---- For any thread ---- */

/* Follows a pause or its end. It is safe in a signal handler. */
void zc_sampler_heed_gate(void);

/* These count a CPU profile in and out. Each returns when the sampler has caught up with that. */
void zc_sampler_add_profile(void);
void zc_sampler_remove_profile(void);

/* Nanoseconds of CPU time between samples, or 0 if none are being taken. */
uint64_t zc_sampler_period(void);

#endif
