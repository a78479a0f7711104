/* Statistics of GPU zones, on the GPU's clock. Only zones with both timestamps count. */
#ifndef ZC_CLI_REPORT_GPU_ZONES_H
#define ZC_CLI_REPORT_GPU_ZONES_H

#include "cli/report/spans.h"
#include "protocol/decoder.h"

/* All zeros is empty. */
struct gpu_zones {
    struct zc_map stats;         /* Of struct spans, by GPU << 32 | location. */
    struct zc_map stacks;        /* The innermost open zone, by GPU << 32 | thread. */
    struct zc_map queries;       /* Those that wait for their time. */
    const struct filter *filter; /* It goes by the thread and time of a begin on the CPU. */
    struct {
        float period;
        bool one_stack;
    } gpus[UINT8_MAX + 1];
};

/* Takes new GPUs, the edges of their zones and the times of those, and gaps. */
void gpu_zones_take(struct gpu_zones *zones, const struct zc_decoder *decoder,
                    const struct zc_event *event);
void gpu_zones_free(struct gpu_zones *zones);

#endif
