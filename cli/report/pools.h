/* Statistics of memory, by pool. */
#ifndef ZC_CLI_REPORT_POOLS_H
#define ZC_CLI_REPORT_POOLS_H

#include "protocol/decoder.h"

/* Bytes cover the blocks whose allocation is in the capture, and after its latest gap. */
struct pool_stats {
    uint64_t allocations;
    uint64_t frees; /* With the blocks that a discard freed. */
    uint64_t peak_bytes;
    uint64_t live_bytes;
    struct zc_map live; /* Of sizes as uint64_t, by address. */
};

/* `pools` is of struct pool_stats, by name. This takes the events of memory, and gaps. */
void pools_take(struct zc_map *pools, const struct zc_decoder *decoder,
                const struct zc_event *event);
void pools_free(struct zc_map *pools);

#endif
