#include "cli/report/sorted.h"

#include "cli/report/calls.h"
#include "cli/report/spans.h"

#include <stdlib.h>

static int compare_keys(const void *left, const void *right)
{
    const struct zc_map_slot *a = left, *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

static int compare_totals(uint64_t a, uint64_t b, const void *left, const void *right)
{
    if (a == b)
        return compare_keys(left, right);
    return a < b ? 1 : -1;
}

static int compare_first_fields(const void *left, const void *right)
{
    const uint64_t *a = ((const struct zc_map_slot *)left)->object;
    const uint64_t *b = ((const struct zc_map_slot *)right)->object;
    return compare_totals(*a, *b, left, right);
}

static int compare_spans(const void *left, const void *right)
{
    const struct spans *a = ((const struct zc_map_slot *)left)->object;
    const struct spans *b = ((const struct zc_map_slot *)right)->object;
    return compare_totals(a->total, b->total, left, right);
}

static int compare_functions(const void *left, const void *right)
{
    const struct function_stats *a = ((const struct zc_map_slot *)left)->object;
    const struct function_stats *b = ((const struct zc_map_slot *)right)->object;
    return a->self != b->self ? compare_totals(a->self, b->self, left, right)
                              : compare_totals(a->total, b->total, left, right);
}

static struct zc_map_slot *sorted(const struct zc_map *map,
                                  int (*compare)(const void *, const void *))
{
    struct zc_map_slot *slots = allocated(calloc(map->count + 1, sizeof *slots));
    size_t count = 0;
    ZC_MAP_FOR_EACH (slot, map)
        slots[count++] = *slot;
    qsort(slots, count, sizeof *slots, compare);
    return slots;
}

struct zc_map_slot *sorted_by_key(const struct zc_map *map)
{
    return sorted(map, compare_keys);
}

struct zc_map_slot *sorted_by_total(const struct zc_map *map)
{
    return sorted(map, compare_first_fields);
}

struct zc_map_slot *sorted_functions(const struct zc_map *map)
{
    return sorted(map, compare_functions);
}

struct zc_map_slot *sorted_by_spans(const struct zc_map *map)
{
    return sorted(map, compare_spans);
}
