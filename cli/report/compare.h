/* Sets two profiles side by side, and says whether the newer has become worse. */
#ifndef ZC_CLI_REPORT_COMPARE_H
#define ZC_CLI_REPORT_COMPARE_H

#include "cli/report/listings.h"

enum {
    EXIT_REGRESSION = 3
};

/* What is compared of zones, spans and frames: an enum statistic, or one of these. */
enum {
    METRIC_TOTAL = STATISTICS,
    METRIC_SELF,
    METRICS
};

const char *metric_key(unsigned metric);

struct comparison {
    unsigned metric;
    double threshold;      /* The greatest rise that passes: 0.1 for a tenth. */
    uint64_t ignore_below; /* What takes less time than this in all, on both sides, passes. */
    size_t top;            /* The most rows. Those that are worse are all given. */
    struct sheet *sheet;   /* Null for text. */
};

/* Prints the result, and returns the exit status. */
int compare(const struct profile *old, const struct profile *new,
            const struct comparison *comparison);

#endif
