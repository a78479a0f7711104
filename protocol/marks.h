/* A mark from 0 to 3 for each address, which can only rise. All zeros marks everything 0. */
#ifndef ZC_PROTOCOL_MARKS_H
#define ZC_PROTOCOL_MARKS_H

#include "protocol/map.h"

#include <stdbool.h>

struct zc_marks {
    struct zc_map spans;
};

unsigned zc_mark_of(const struct zc_marks *marks, uint64_t address);

/* Raises the marks of `size` addresses to at least `mark`. Returns false if out of memory. */
bool zc_marks_raise(struct zc_marks *marks, uint64_t address, size_t size, unsigned mark);

void zc_marks_free(struct zc_marks *marks);

#endif
