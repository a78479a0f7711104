/* Statistics of memory, by pool and by where it was allocated. */
#ifndef ZC_CLI_REPORT_POOLS_H
#define ZC_CLI_REPORT_POOLS_H

#include "cli/report/filter.h"

/* Bytes cover the blocks whose allocation passes the filter, and is after the latest gap. */
struct pool_stats {
    uint64_t allocations;
    uint64_t frees; /* With the blocks that a discard freed. */
    uint64_t peak_bytes;
    uint64_t live_bytes;
    struct zc_map live; /* The blocks, by address. */

    struct zc_map origins;
    uint64_t peaks; /* How often the peak has risen. */
};

/* An origin is a stack; or for a block without one, this and the innermost zone; or else 0. */
static const uint32_t ORIGIN_IS_ZONE = 1U << 31;

struct holding {
    uint64_t bytes;
    uint64_t blocks;
};

/* All zeros is empty. */
struct pools {
    struct zc_map stats; /* By name. */
    const struct filter *filter;

    /* Of struct holding, by pool << 32 | origin: at each pool's peak, and at the end. */
    struct zc_map at_peak, at_end;
};

/* Takes the events of memory, and gaps. */
void pools_take(struct pools *pools, const struct zc_decoder *decoder,
                const struct zc_event *event);

/* Fills `at_peak` and `at_end`. */
void pools_finish(struct pools *pools);
void pools_free(struct pools *pools);

#endif
