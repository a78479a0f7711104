/* The distribution of some durations, in memory that does not depend on how many there are. */
#ifndef ZC_CLI_REPORT_HISTOGRAM_H
#define ZC_CLI_REPORT_HISTOGRAM_H

#include "protocol/bytes.h"

/*
 * Each power of two has a row of 64 buckets, and a percentile is the middle of one. So it is within
 * 1/128 of the true value, and exact below 128.
 */
enum {
    HISTOGRAM_BITS = 6,
    HISTOGRAM_ROW = 1 << HISTOGRAM_BITS,
    HISTOGRAM_ROWS = 64 - HISTOGRAM_BITS + 1
};

#define HISTOGRAM_ERROR (0.5 / HISTOGRAM_ROW)

/* All zeros is empty. The first four are exact. */
struct histogram {
    uint64_t count;
    uint64_t sum;
    uint64_t min;
    uint64_t max;
    uint64_t *rows[HISTOGRAM_ROWS];
};

/* Makes a row, and counts its first value. */
void histogram_start_row(struct histogram *histogram, uint64_t bucket);

void histogram_merge(struct histogram *histogram, const struct histogram *more);
void histogram_free(struct histogram *histogram);

ZC_HOT void histogram_add(struct histogram *histogram, uint64_t value)
{
    histogram->min = histogram->count++ ? zc_min(histogram->min, value) : value;
    histogram->max = zc_max(histogram->max, value);
    histogram->sum += value;

    unsigned shift = 63 - HISTOGRAM_BITS - (unsigned)__builtin_clzll(value | HISTOGRAM_ROW);
    uint64_t bucket = (uint64_t)shift * HISTOGRAM_ROW + (value >> shift);
    uint64_t *row = histogram->rows[bucket / HISTOGRAM_ROW];
    if (zc_likely(row))
        row[bucket % HISTOGRAM_ROW]++;
    else
        histogram_start_row(histogram, bucket);
}

/* The figures that a report gives of a distribution, in its order. */
enum statistic {
    STATISTIC_MEAN,
    STATISTIC_MIN,
    STATISTIC_P50,
    STATISTIC_P99,
    STATISTIC_MAX,
    STATISTICS
};

const char *statistic_key(enum statistic statistic);

/* The histogram must not be empty. A percentile is by nearest rank; the mean is rounded. */
uint64_t histogram_statistic(const struct histogram *histogram, enum statistic statistic);

#endif
