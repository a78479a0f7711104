/* Address ranges that may nest, each with a number. All zeros is empty. */
#ifndef ZC_SYMBOLS_RANGES_H
#define ZC_SYMBOLS_RANGES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct zc_range {
    uint64_t start;
    uint64_t end;
    uint32_t number;
    uint32_t outer; /* One more than the index of the last range that was open at `start`. */
};

struct zc_ranges {
    struct zc_range *all;
    size_t count;
};

/* One that is empty, or finds no memory, is left out. */
void zc_ranges_add(struct zc_ranges *ranges, uint64_t start, uint64_t end, uint32_t number);

/* Call this between adding and finding. */
void zc_ranges_sort(struct zc_ranges *ranges);

/* Of those that hold the address, the last to start, and then the highest number. Or null. */
const struct zc_range *zc_ranges_find(const struct zc_ranges *ranges, uint64_t address);

/*
 * Makes room for one more in an array from malloc that has only ever grown this way. Returns the
 * array, or null and leaves it as it was.
 */
void *zc_grow(void *array, size_t count, size_t element_size);

#endif
