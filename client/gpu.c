#include "client/gpu.h"

static void emit(enum zc_kind kind, uint32_t id, uint32_t aux, uint64_t value, struct zc_text text)
{
    struct zc_queue *queue = zc_enter(kind);
    if (!queue)
        return;
    zc_clock_fence();
    if (zc_has_text(kind))
        zc_put_full(queue, kind, id, aux, value, text);
    else
        zc_put_value(queue, kind, id, aux, value);
    zc_leave(queue);
}

void zc_emit_gpu_new(uint32_t id, int64_t now, float period)
{
    emit(ZC_EV_GPU_NEW, id, zc_load32(&period), (uint64_t)now, zc_text_of(NULL));
}

void zc_emit_gpu_name(uint8_t gpu, struct zc_text name)
{
    struct zc_queue *queue = zc_enter(ZC_EV_GPU_NAME);
    if (queue) {
        zc_clock_fence();
        zc_put_value(queue, ZC_EV_GPU_NAME, gpu, zc_intern_text(name), 0);
        zc_leave(queue);
    }
}

void zc_gpu_begin_and_leave(struct zc_queue *queue, uint8_t gpu, uint16_t query, uint32_t location,
                            uint32_t stack)
{
    zc_clock_fence();
    zc_put_value(queue, ZC_EV_GPU_BEGIN, location ? location : ZC_LOCATION_OVERFLOW, stack,
                 (location ? 0 : ZC_GPU_UNRECORDED) | (uint32_t)gpu << 16 | query);
    zc_leave(queue);
}

zc_gpu zc_gpu_new(const char *name, enum zc_gpu_api api, int64_t now, float period, bool calibrated)
{
    /* From the top, since programs that choose numbers through Tracy's API start at 0. */
    static _Atomic uint64_t made; /* Relaxed: each number only has to be unique. */
    uint64_t earlier = atomic_fetch_add_explicit(&made, 1, memory_order_relaxed);
    if (earlier > UINT8_MAX)
        return (zc_gpu){0};
    uint8_t gpu = (uint8_t)(UINT8_MAX - earlier);
    zc_emit_gpu_new(gpu | (uint32_t)(uint8_t)api << 8 | (calibrated ? ZC_GPU_CALIBRATED : 0), now,
                    period);
    if (name && *name)
        zc_emit_gpu_name(gpu, zc_text_of(name));
    return zc_gpu_numbered(gpu);
}

static uint8_t number_of(uint32_t handle)
{
    return (uint8_t)(handle - 1);
}

zc_gpu_zone zc_record_gpu_begin(struct zc_site *site, zc_gpu gpu, uint16_t query)
{
    struct zc_queue *queue = gpu.handle ? zc_enter(ZC_EV_ZONE_BEGIN) : NULL;
    if (!queue)
        return (zc_gpu_zone){0};
    zc_gpu_begin_and_leave(queue, number_of(gpu.handle), query, zc_site_location(site), 0);
    return (zc_gpu_zone){gpu.handle};
}

zc_gpu_zone zc_gpu_zone_begin_with(zc_gpu gpu, uint16_t query, const struct zc_source *source,
                                   zc_callstack stack)
{
    struct zc_queue *queue = gpu.handle ? zc_enter(ZC_EV_ZONE_BEGIN) : NULL;
    if (!queue)
        return (zc_gpu_zone){0};
    zc_gpu_begin_and_leave(queue, number_of(gpu.handle), query, zc_intern_source(source),
                           stack.handle);
    return (zc_gpu_zone){gpu.handle};
}

void zc_gpu_zone_end(zc_gpu_zone zone, uint16_t query)
{
    if (zone.handle)
        emit(ZC_EV_GPU_END, 0, 0, (uint32_t)number_of(zone.handle) << 16 | query, zc_text_of(NULL));
}

void zc_gpu_time(zc_gpu gpu, uint16_t query, int64_t ticks)
{
    if (gpu.handle)
        emit(ZC_EV_GPU_TIME, (uint32_t)number_of(gpu.handle) << 16 | query, 0, (uint64_t)ticks,
             zc_text_of(NULL));
}

void zc_gpu_calibrate(zc_gpu gpu, int64_t now, int64_t elapsed)
{
    if (gpu.handle)
        emit(ZC_EV_GPU_CALIBRATE, number_of(gpu.handle), 0, (uint64_t)now,
             (struct zc_text){(const char *)&elapsed, sizeof elapsed});
}

void zc_gpu_sync(zc_gpu gpu, int64_t now)
{
    if (gpu.handle)
        emit(ZC_EV_GPU_SYNC, number_of(gpu.handle), 0, (uint64_t)now, zc_text_of(NULL));
}
