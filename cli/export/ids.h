/* Keeps the processes and threads of several inputs apart, even if they have equal ids. */
#ifndef ZC_CLI_EXPORT_IDS_H
#define ZC_CLI_EXPORT_IDS_H

#include "cli/command.h"
#include "protocol/map.h"

/* Linux's ids are below this, so the last digits of a changed id are still the real one. */
static const uint32_t ID_STEP = 10000000;

/* Numbers that are far from each other and from those that programs choose, but 0 for 0. */
static inline uint64_t scatter(uint64_t number)
{
    return number * 0x9e3779b97f4a7c15U;
}

/* Keeps the program's numbers for spans and the like from those of other inputs. */
static inline uint64_t salt_of(size_t input_index)
{
    return scatter(input_index) << 32;
}

/* Marks a number as taken, or if it is, the first free one that is some `step`s above it. */
static inline uint64_t claim(struct zc_map *taken, uint64_t number, uint64_t step)
{
    while (zc_map_find(taken, number))
        number += step;
    allocated(zc_map_add(taken, number, 0));
    return number;
}

/* What an input's pid or tid becomes. `own` is that input's, and `taken` is shared by all. */
static inline uint32_t exported_id(struct zc_map *taken, struct zc_map *own, uint32_t id)
{
    uint32_t *known = zc_map_find(own, id);
    if (known)
        return *known;
    uint32_t candidate = id;
    while (zc_map_find(taken, candidate))
        candidate = candidate < INT32_MAX - ID_STEP ? candidate + ID_STEP : candidate % ID_STEP + 1;
    known = allocated(zc_map_add(own, id, sizeof *known));
    return *known = (uint32_t)claim(taken, candidate, 1);
}

#endif
