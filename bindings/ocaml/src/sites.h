/*
 * Sites for spans that name their place anew on every call.
 *
 * The native compiler puts literals in the program's image, where they never move or change. Their
 * addresses then identify a site, and a span need not read its texts at all. If only the name is on
 * the heap, it alone is compared, a word at a time.
 */
#ifndef ZCML_SITES_H
#define ZCML_SITES_H

#include "stubs.h"

#include <stdatomic.h>

#pragma GCC visibility push(hidden)

enum {
    LITERAL_SLOTS_LOG2 = 14
};

/* Three OCaml strings and a line. */
struct place {
    value name;
    value function;
    value file;
    uint32_t line;
};

/* The initialised data of the file that has these stubs. In bytecode, no string is there. */
extern uintptr_t zcml_literals_start;
extern uintptr_t zcml_literals_size;

/* Open addressing. A slot is written once, with release, and its site is never freed. */
extern struct zc_site *_Atomic zcml_literal_slots[1 << LITERAL_SLOTS_LOG2];

/* The site of a place, which is made if need be. Null if it cannot have one. */
struct zc_site *zcml_find_site(const struct place *place);

#pragma GCC visibility pop

static inline bool is_literal(value string)
{
    return (uintptr_t)string - zcml_literals_start < zcml_literals_size;
}

static inline uint64_t scatter(uint64_t key)
{
    return key * 0x9e3779b97f4a7c15U;
}

/* Only the high bits are good. */
static inline uint64_t hash_place(const struct place *place, uint64_t name_key)
{
    return scatter(name_key + ((uint64_t)place->file << 16) + ((uint64_t)place->line << 40));
}

static inline bool has_all_but_name(const struct zc_site *site, const struct place *place)
{
    return site->function == String_val(place->function) && site->file == String_val(place->file) &&
           site->line == place->line;
}

static inline bool is_literal_site(const struct zc_site *site, const struct place *place)
{
    return site->name == String_val(place->name) && has_all_but_name(site, place);
}

/* The site, if the place is all literals and has the slot where a search would begin. */
static inline struct zc_site *guess_site(const struct place *place)
{
    if (!is_literal(place->name))
        return NULL;
    size_t slot = hash_place(place, place->name) >> (64 - LITERAL_SLOTS_LOG2);
    struct zc_site *site = atomic_load_explicit(&zcml_literal_slots[slot], memory_order_acquire);
    return site && is_literal_site(site, place) ? site : NULL;
}

#endif
