/* The latest values of a plot or of frame times, and their sparkline. */
#ifndef ZC_CLI_TOP_SERIES_H
#define ZC_CLI_TOP_SERIES_H

#include "cli/show.h"

enum {
    SERIES_COLUMNS = 256
};

/* All zeros is empty. Values within 100 ms share a column, which shows the highest. */
struct series {
    uint64_t count; /* Of columns, ever. */
    uint64_t time;  /* Of the latest one's first value. */
    double columns[SERIES_COLUMNS];
};

/* What is not finite is left out. */
void series_add(struct series *series, uint64_t time, double value);

/* The latest `width` columns or fewer, as bars from the lowest of them, or `from_zero`. */
struct shown series_show(const struct series *series, size_t width, bool from_zero);

#endif
