/* The gate that every event reads. */
#ifndef ZC_CLIENT_GATE_H
#define ZC_CLIENT_GATE_H

#include <zonecast/zonecast.h>

enum {
    /* Within ZC_GATE_CLOSED. */
    ZC_GATE_STOPPED = 1 << 0,
    ZC_GATE_PAUSED = 1 << 1,
    ZC_GATE_UNWATCHED = 1 << 2, /* There is neither a history nor a viewer. */

    /* These let events through, the slow way. */
    ZC_GATE_UNSTARTED = 1 << 8,
    ZC_GATE_ASLEEP = 1 << 9,     /* The next event has to wake the loop. */
    ZC_GATE_NO_COUNTER = 1 << 10 /* The kernel does not trust the CPU's counter. */
};

/* Sets or clears the bits. Returns whether any of them was set before. */
bool zc_gate_set(uint32_t bits, bool on);

/* Whether it has ever been closed, so that some beginnings may not have been recorded. */
bool zc_gate_has_refused(void);

/* When a pause last refused a frame mark, or 0. Relaxed: the program's own order is enough. */
extern _Atomic uint64_t zc_last_missed_mark;

#endif
