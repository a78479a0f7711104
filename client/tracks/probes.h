/* Making probes and counters, which needs no queue and does not start the profiler. */
#ifndef ZC_CLIENT_TRACKS_PROBES_H
#define ZC_CLIENT_TRACKS_PROBES_H

#include "client/emit.h"

#include <zonecast/tracks.h>

/* Until it ends, the thread may intern, and its events are turned away. */
struct zc_naming {
    struct zc_names *names; /* Null if it may not. */
    struct zc_tail *tail;
    bool entered;
};

struct zc_naming zc_naming_begin(void);
void zc_naming_end(const struct zc_naming *naming);

#define ZC_NAMING(naming) \
    const struct zc_naming naming __attribute__((cleanup(zc_naming_end))) = zc_naming_begin()

/* The handle of a name that may be null or empty. */
static inline uint32_t zc_intern_optional(const char *name)
{
    return name && *name ? zc_intern_name(name, 0) : ZC_STRING_EMPTY;
}

/* The byte that is 1 while the category of that name is off. */
const uint8_t *zc_category_switch(uint32_t category);

#endif
