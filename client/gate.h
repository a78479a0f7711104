/* The gate that every event reads, and the bell that wakes the loop. */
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

/* Returns the descriptor that the loop waits on, or a negative errno value. */
int zc_bell_open(void);

/* Safe in a signal handler, and at any time after the first zc_bell_open(). */
void zc_bell_ring(void);

void zc_bell_silence(void);
void zc_bell_after_fork(void);

#endif
