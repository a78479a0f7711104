/* The sum and the longest of some durations, where a histogram would be too much. */
#ifndef ZC_CLI_REPORT_SPANS_H
#define ZC_CLI_REPORT_SPANS_H

#include "cli/report/filter.h"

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

/* Adds the part of one that is within the filter's times. Returns how much that is. */
static inline enum coverage spans_add_within(struct spans *spans, const struct filter *filter,
                                             uint64_t begin, uint64_t end)
{
    enum coverage coverage = filter_clip(filter, &begin, &end);
    if (coverage != COVERS_NONE)
        spans_add(spans, begin, end);
    return coverage;
}

/* Rounded, or 0 if there are none. */
static inline uint64_t spans_mean(const struct spans *spans)
{
    return spans->count ? (spans->total + spans->count / 2) / spans->count : 0;
}

#endif
