/* What other threads wake the loop with. */
#ifndef ZC_CLIENT_BELL_H
#define ZC_CLIENT_BELL_H

#include <stdbool.h>

/*
 * Opens it, unless it is open already. Returns the descriptor that the loop waits on, or a negative
 * errno value.
 */
int zc_bell_open(void);

/* Safe in a signal handler, and at any time. */
void zc_bell_ring(void);

/* For the loop. Returns false if the host has closed it. */
bool zc_bell_silence(void);

/* Whether the host has ever closed it, which a host does that closes every descriptor. */
bool zc_bell_was_closed(void);

void zc_bell_after_fork(void);

#endif
