/* The drain: from every thread's queue, through repair, into the log. */
#ifndef ZC_CLIENT_DRAIN_H
#define ZC_CLIENT_DRAIN_H

#include "client/clock.h"
#include "client/queue.h"
#include "protocol/log.h"

/* All zeros is a drain with no queues. Queues outlast a stop, so one drain serves the process. */
struct zc_drain {
    struct zc_log *log;
    struct zc_queue *queues;
    struct zc_calibration calibration;
    struct zc_clock now; /* Later than all that this pass reads. */
    struct zc_buffer heap;
    size_t bytes;            /* Read in this pass. */
    struct zc_state settled; /* Names, configuration and GPUs, from a stop to the next start. */
    uint64_t drops_noted;
    uint64_t repairs_noted;
    bool has_complained;
};

/* Turns to a new log. The calibration must have been started. */
void zc_drain_start(struct zc_drain *drain, struct zc_log *log);

/*
 * One pass, which takes in every event that was recorded before the call and waits for no thread.
 * Returns the bytes that it found in the queues.
 */
size_t zc_drain_run(struct zc_drain *drain);

/* Puts the totals of drops and repairs in the log, if they have changed. */
void zc_drain_note_totals(struct zc_drain *drain, bool last);

/* Takes from the log, which is about to be freed, what the next one will need. */
void zc_drain_stop(struct zc_drain *drain);

#endif
