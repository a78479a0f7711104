/*
 * The profiler's one thread: it runs the drain, and serves the log to viewers.
 *
 * One thread at a time may start and stop it. Any thread may flush, or read its status.
 */
#ifndef ZC_CLIENT_LOOP_H
#define ZC_CLIENT_LOOP_H

#include "client/settings.h"
#include "protocol/names.h"

/* Returns 0, or a negative errno value after a diagnostic. */
int zc_loop_start(const struct zc_settings *settings, struct zc_names *names);

/*
 * Delivers everything and ends the thread. The gate must be closed first. If `exiting` it frees
 * nothing, since exit() may have been called by a signal handler that interrupted malloc().
 */
void zc_loop_stop(bool exiting);

/* The delivery alone, which is safe in a signal handler. */
void zc_loop_deliver(void);

/* Returns when the events so far have been delivered, or the loop has ended. */
void zc_loop_flush(void);

/* Wakes the loop, and waits while *word is `value`. Fails if the loop has ended or is stuck. */
bool zc_loop_await(_Atomic uint32_t *word, uint32_t value);

/* Closes the parent's descriptors and forgets the rest. */
void zc_loop_after_fork(void);

/* Read with relaxed loads: each stands alone. A flush or stop orders them by itself. */
struct zc_status {
    _Atomic uint64_t events;
    _Atomic uint64_t drops;
    _Atomic uint64_t repairs;
    _Atomic uint64_t bytes;
    _Atomic uint64_t history_bytes;
    _Atomic int port;
    _Atomic bool connected;
};

extern struct zc_status zc_status;

#endif
