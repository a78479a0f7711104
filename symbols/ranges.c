#include "symbols/ranges.h"

#include <stdlib.h>

void *zc_grow(void *array, size_t count, size_t element_size)
{
    bool full = (count & (count - 1)) == 0;
    return full ? reallocarray(array, count ? 2 * count : 1, element_size) : array;
}

void zc_ranges_add(struct zc_ranges *ranges, uint64_t start, uint64_t end, uint32_t number)
{
    struct zc_range *all = start < end ? zc_grow(ranges->all, ranges->count, sizeof *all) : NULL;
    if (!all)
        return;
    all[ranges->count++] = (struct zc_range){start, end, number, 0};
    ranges->all = all;
}

static int compare(const void *left, const void *right)
{
    const struct zc_range *a = left;
    const struct zc_range *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

/* `last` is one more than an index, and so is the result. */
static size_t still_open(const struct zc_ranges *ranges, size_t last, uint64_t address)
{
    while (last && ranges->all[last - 1].end <= address)
        last = ranges->all[last - 1].outer;
    return last;
}

void zc_ranges_sort(struct zc_ranges *ranges)
{
    if (ranges->count)
        qsort(ranges->all, ranges->count, sizeof *ranges->all, compare);
    for (size_t i = 0; i < ranges->count; i++)
        ranges->all[i].outer = (uint32_t)still_open(ranges, i, ranges->all[i].start);
}

const struct zc_range *zc_ranges_find(const struct zc_ranges *ranges, uint64_t address)
{
    size_t started = 0;
    for (size_t high = ranges->count; started < high;) {
        size_t middle = started + (high - started) / 2;
        if (ranges->all[middle].start <= address)
            started = middle + 1;
        else
            high = middle;
    }
    size_t found = still_open(ranges, started, address);
    return found ? &ranges->all[found - 1] : NULL;
}
