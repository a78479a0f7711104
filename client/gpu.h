/* GPU events, for each interface. Any thread may report on any GPU, so each reads the clock in
 * order. */
#ifndef ZC_CLIENT_GPU_H
#define ZC_CLIENT_GPU_H

#include "client/emit.h"

/* `id` is as in ZC_EV_GPU_NEW. */
void zc_emit_gpu_new(uint32_t id, int64_t now, float period);
void zc_emit_gpu_name(uint8_t gpu, struct zc_text name);

/* Begins a zone and leaves the queue. With location 0 it is not recorded, but takes its end. */
void zc_gpu_begin_and_leave(struct zc_queue *queue, uint8_t gpu, uint16_t query, uint32_t location,
                            uint32_t stack);

static inline zc_gpu zc_gpu_numbered(uint8_t gpu)
{
    return (zc_gpu){gpu + 1U};
}

#endif
