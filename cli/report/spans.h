/* The sum and the longest of some durations, where a histogram would be too much. */
#ifndef ZC_CLI_REPORT_SPANS_H
#define ZC_CLI_REPORT_SPANS_H

#include "protocol/bytes.h"

/* All zeros is empty. */
struct spans {
    uint64_t count;
    uint64_t total;
    uint64_t max;
};

static inline void spans_merge(struct spans *spans, struct spans more)
{
    spans->count += more.count;
    spans->total += more.total;
    spans->max = zc_max(spans->max, more.max);
}

/* One that ends before it begins is empty. */
static inline void spans_add(struct spans *spans, uint64_t begin, uint64_t end)
{
    uint64_t duration = end - zc_min(begin, end);
    spans_merge(spans, (struct spans){1, duration, duration});
}

/* Rounded. There must be one or more. */
static inline uint64_t spans_mean(const struct spans *spans)
{
    return (spans->total + spans->count / 2) / spans->count;
}

#endif
