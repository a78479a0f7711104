/*
 * Turns names and locations into handles, by content. Looking up takes no lock; adding takes one.
 * The caller has entered its queue, so none of this is ever re-entered on one thread.
 */
#ifndef ZC_CLIENT_INTERN_H
#define ZC_CLIENT_INTERN_H

#include "protocol/names.h"

#include <zonecast/zonecast.h>

/* Sets up the tables, which then last as long as the process. Returns null if out of memory. */
struct zc_names *zc_intern_init(void);
void zc_intern_after_fork(void);

/*
 * Equal texts get one handle, unless their `identity` differs; most callers give 0. Null is the
 * empty text. Returns ZC_STRING_OVERFLOW if there is no room.
 */
uint32_t zc_intern_name(const char *name, uintptr_t identity);
uint32_t zc_intern_text(struct zc_text text);

/* A stack, and a packed text frame. They have room of their own, and return 0 without it. */
uint32_t zc_intern_stack(const uint64_t *addresses, size_t count);
uint32_t zc_intern_frame(struct zc_text packed);

/* The handle of a stack that has one already, or 0. */
uint32_t zc_intern_known_stack(const uint64_t *addresses, size_t count);

/*
 * These return ZC_LOCATION_OVERFLOW if there is no room. Run-time locations cannot use it all up,
 * since there may be no end to them.
 */
uint32_t zc_intern_source(const struct zc_source *source);

/* A location with terminated texts: the start of a zc_site, and all of one in Tracy's C API. */
struct zc_place {
    const char *name;
    const char *function;
    const char *file;
    uint32_t line;
    uint32_t color;
};

uint32_t zc_intern_place(const struct zc_place *place);

/* ---- The inline part of that ---- */

enum {
    ZC_PLACE_HINTS = 1 << 16
};

/* The location last found at an address. It is only a guess: a plug-in may have been replaced. */
extern _Atomic uint16_t zc_place_hints[ZC_PLACE_HINTS];

/* Each location as it was first given, if its texts are constants of the main program. */
extern struct zc_place zc_constant_places[ZC_LOCATIONS_MAX];

ZC_HOT _Atomic uint16_t *zc_place_hint(const struct zc_place *place)
{
    return &zc_place_hints[(uintptr_t)place / sizeof *place % ZC_PLACE_HINTS];
}

/* The location, if a glance is enough to be sure of it; or 0. Needs no queue and no start. */
ZC_HOT uint32_t zc_place_known(const struct zc_place *place)
{
    /* Acquire: the location was defined before any hint named it. */
    uint32_t location = atomic_load_explicit(zc_place_hint(place), memory_order_acquire);
    const struct zc_place *known = &zc_constant_places[location];
    bool same = known->file && known->name == place->name && known->function == place->function &&
                known->file == place->file && known->line == place->line &&
                known->color == place->color;
    return same ? location : 0;
}

#endif
