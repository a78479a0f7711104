/*
 * Definitions: what string handles and location handles stand for, and the program's modules.
 *
 * A definition never changes or moves. One thread at a time may define, in rising order of handle,
 * while any thread looks up.
 */
#ifndef ZC_PROTOCOL_NAMES_H
#define ZC_PROTOCOL_NAMES_H

#include "protocol/event.h"
#include "protocol/text.h"

#include <stdatomic.h>

/* Handles that mean the same everywhere, and are never sent. */
enum {
    ZC_STRING_EMPTY,
    ZC_STRING_OVERFLOW, /* Stands in for a name that found no room. */
    ZC_STRING_ZONECAST,
    ZC_STRING_WAITING,
    ZC_STRING_TRACKS, /* Names the track that threads or fibers share past a viewer's limit. */
    ZC_STRING_BLANK,  /* Empty too, for where 0 cannot be used. */
    ZC_STRING_SECTIONS,
    ZC_STRING_ASYNC,
    ZC_STRING_SPANS,
    ZC_STRING_FIRST = 16
};

enum {
    ZC_LOCATION_OVERFLOW = 1, /* Stands in for a location that found no room. */
    ZC_LOCATION_WAITING,      /* The zone in which a thread waits for room in its queue. */
    ZC_LOCATION_SECTION,      /* A section, for a viewer that can only show it as a zone. */
    ZC_LOCATION_FIRST = 8
};

enum {
    /* Stacks and their text frames are strings too. Neither share can take from the other. */
    ZC_NAMES_MAX = 1 << 18,
    ZC_NAME_BYTES_MAX = 32 << 20,
    ZC_STACKS_MAX = 1 << 18,
    ZC_STACK_BYTES_MAX = 64 << 20,
    ZC_STRINGS_MAX = ZC_NAMES_MAX + ZC_STACKS_MAX,
    ZC_STRING_BYTES_MAX = ZC_NAME_BYTES_MAX + ZC_STACK_BYTES_MAX,

    ZC_MODULES_MAX = 4000,
    ZC_BUILD_ID_MAX = 32,
    ZC_LOCATIONS_MAX = 65533 /* With 0 unused, as many as a Tracy viewer can hold. */
};

/* The first three, and the category, are string handles. */
struct zc_location {
    uint32_t name;
    uint32_t function;
    uint32_t file;
    uint32_t line;
    uint32_t color;
    uint32_t category;
};

/* An executable or shared library, as it was loaded once. Its addresses are those of stack.h. */
struct zc_module {
    uint64_t start;
    uint64_t end;
    uint64_t bias; /* What was added to the addresses in its file. */
    uint32_t path; /* A string handle. */
    uint32_t build_id_size;
    uint8_t build_id[ZC_BUILD_ID_MAX];
};

static inline bool zc_module_holds(const struct zc_module *module, uint64_t address)
{
    return address >= module->start && address < module->end;
}

struct zc_string {
    uint32_t size;
    char text[]; /* Followed by a NUL. */
};

struct zc_names {
    /* One above the highest handle. A release store publishes the definitions below it. */
    _Atomic uint32_t string_count;
    _Atomic uint32_t location_count;
    _Atomic uint32_t module_count;
    _Atomic uint32_t stack_count;
    struct zc_slab *slab; /* Holds the strings. */
    size_t string_bytes;
    const struct zc_string *strings[ZC_STRINGS_MAX];
    struct zc_location locations[ZC_LOCATIONS_MAX];
    struct zc_module modules[ZC_MODULES_MAX];
    uint32_t stacks[ZC_STACKS_MAX]; /* The strings whose addresses a recording needs resolved. */
};

/* Returns null if out of memory. */
struct zc_names *zc_names_new(void);
void zc_names_free(struct zc_names *names);

/* These fail if the handle is not above all earlier ones, or if there is no room. */
bool zc_names_define_string(struct zc_names *names, uint32_t handle, struct zc_text text);
bool zc_names_define_location(struct zc_names *names, uint32_t handle,
                              const struct zc_location *location);

/* These append, and fail if there is no room. */
bool zc_names_add_module(struct zc_names *names, const struct zc_module *module);
bool zc_names_add_stack(struct zc_names *names, uint32_t handle);

static inline uint32_t zc_names_module_count(const struct zc_names *names)
{
    return atomic_load_explicit(&names->module_count, memory_order_acquire);
}

static inline uint32_t zc_names_stack_count(const struct zc_names *names)
{
    return atomic_load_explicit(&names->stack_count, memory_order_acquire);
}

static inline uint32_t zc_names_string_count(const struct zc_names *names)
{
    return atomic_load_explicit(&names->string_count, memory_order_acquire);
}

static inline uint32_t zc_names_location_count(const struct zc_names *names)
{
    return atomic_load_explicit(&names->location_count, memory_order_acquire);
}

/* Any number may be looked up: an undefined one gives a placeholder. A NUL follows the text. */
struct zc_text zc_names_string(const struct zc_names *names, uint64_t handle);
const struct zc_location *zc_names_location(const struct zc_names *names, uint64_t handle);

/* Null if the address is in none. */
const struct zc_module *zc_names_module_at(const struct zc_names *names, uint64_t address);

/* What zones at this location are called: its name, or else its function. */
struct zc_text zc_names_label(const struct zc_names *names, uint64_t location);

#endif
