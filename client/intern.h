/*
 * Turns names and locations into handles, by content. Looking up takes no lock; adding takes one.
 * The caller has entered its queue or is muted, so that no event re-enters this on one thread.
 */
#ifndef ZC_CLIENT_INTERN_H
#define ZC_CLIENT_INTERN_H

#include "protocol/counter.h"

#include <zonecast/zonecast.h>

/* Sets up the tables, which then last as long as the process. Returns null if out of memory. */
struct zc_names *zc_intern_init(void);
void zc_intern_after_fork(void);

/* Whether the caller is a signal handler that has interrupted an addition, and so may not add. */
bool zc_intern_is_interrupted(void);

/*
 * Equal texts get one handle, unless their `identity` differs; most callers give 0. Null is the
 * empty text. Returns ZC_STRING_OVERFLOW if there is no room.
 */
uint32_t zc_intern_name(const char *name, uintptr_t identity);
uint32_t zc_intern_text(struct zc_text text);

/* The first counter that had this one's name, id and parent; or 0 if there is no room. */
uint32_t zc_intern_counter(const struct zc_counter_info *info);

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
uint32_t zc_intern_source_in(uint32_t category, const struct zc_source *source, bool is_static);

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
    ZC_PLACE_HINTS = 1 << 16,
    ZC_NAME_HINTS_LOG2 = 15
};

/* The name last found at an address; and where each was last given as a constant, or null. */
extern _Atomic uint32_t zc_name_hints[1 << ZC_NAME_HINTS_LOG2];
extern const char *_Atomic zc_constant_names[ZC_STRINGS_MAX];

ZC_HOT _Atomic uint32_t *zc_name_hint(const char *name)
{
    return &zc_name_hints[(uintptr_t)name * 0x9e3779b97f4a7c15U >> (64 - ZC_NAME_HINTS_LOG2)];
}

uint32_t zc_intern_new_constant(const char *name);

/* zc_intern_name(), for a name that is most likely a constant of the main program. */
ZC_HOT uint32_t zc_intern_constant(const char *name)
{
    /* Acquire: the string was defined before any hint named it. The address publishes nothing. */
    uint32_t handle = atomic_load_explicit(zc_name_hint(name), memory_order_acquire);
    if (zc_likely(name &&
                  atomic_load_explicit(&zc_constant_names[handle], memory_order_relaxed) == name))
        return handle;
    return zc_intern_new_constant(name);
}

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
