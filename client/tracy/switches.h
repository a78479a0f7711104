/* Tracy's settings, which a program may have been compiled with: see <zonecast/tracy_switches.h>.
 */
#ifndef ZC_CLIENT_TRACY_SWITCHES_H
#define ZC_CLIENT_TRACY_SWITCHES_H

#include <stdbool.h>

/*
 * The environment variable of that name, unless it is empty; or else what the program, or a library
 * that was loaded no later than ours, was compiled with ("1" for a plain switch); or else null.
 */
const char *zc_tracy_setting(const char *name);

/* Whether it starts with 1, which is Tracy's own test. */
bool zc_tracy_switch(const char *name);

#endif
