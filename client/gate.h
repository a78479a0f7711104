/* The gate that every event reads, and the bell that wakes the loop. */
#ifndef ZC_CLIENT_GATE_H
#define ZC_CLIENT_GATE_H

#include <zonecast/zonecast.h>

/* Sets or clears the bits. Returns whether any of them was set before. */
bool zc_gate_set(uint32_t bits, bool on);

/* Returns the descriptor that the loop waits on, or a negative errno value. */
int zc_bell_open(void);

/* Safe in a signal handler, and at any time after the first zc_bell_open(). */
void zc_bell_ring(void);

void zc_bell_silence(void);
void zc_bell_after_fork(void);

#endif
