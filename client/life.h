/* The profiler's life cycle. The public half is in <zonecast/zonecast.h>. */
#ifndef ZC_CLIENT_LIFE_H
#define ZC_CLIENT_LIFE_H

#include <stdbool.h>
#include <stdint.h>

/* Starts it with the default options, unless it has been started or stopped. Returns the gate. */
uint32_t zc_ensure_started(void);

/* Whether this is a child that has not started a loop of its own, and so has none to wait for. */
bool zc_is_stowaway(void);

#endif
