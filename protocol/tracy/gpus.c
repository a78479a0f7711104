/* The viewer aborts on a timestamp that it maps past its last hour, so we follow its arithmetic. */
#include "protocol/tracy/records.h"
#include "protocol/tracy/subjects.h"

#include <math.h>

enum {
    API_OPENGL = 1,
    API_VULKAN = 2
};

struct gpu {
    double period;
    bool calibrated;
    bool one_stack;

    /* The reading of both clocks that the viewer counts from, and its correction for drift. */
    uint64_t anchor_time;
    int64_t anchor_ticks;
    double drift;

    /* It takes a big step back for a counter that has wrapped, and adds the counter's range. */
    int64_t ticks;
    double range;
    double wraps;
};

static void anchor(struct gpu *gpu, const struct zc_event *event)
{
    gpu->anchor_time = event->time;
    gpu->anchor_ticks = (int64_t)event->value;
}

static uint8_t *put_new(struct zc_tracy *tracy, uint8_t *at, struct gpu *gpu,
                        const struct zc_event *event)
{
    float period;
    memcpy(&period, &event->aux, sizeof period);
    period = isfinite(period) && period > 0 ? period : 1;
    *gpu = (struct gpu){.period = period,
                        .calibrated = event->id & ZC_GPU_CALIBRATED,
                        .one_stack = event->id & ZC_GPU_ONE_STACK,
                        .drift = 1};
    anchor(gpu, event);

    /* All that the viewer does with the API is show its name. */
    uint8_t api = (uint8_t)(event->id >> 8);
    if (!api || api > tracy->dialect.last_gpu_api)
        api = gpu->one_stack ? API_OPENGL : API_VULKAN;
    uint32_t thread = tracy->state.thread ? tracy->state.thread->id : ZC_TRACY_THREAD_NOTICES;
    at = zc_put64(zc_tracy_record(tracy, at, ZC_T_GPU_NEW_CONTEXT), event->time);
    at = zc_put32(zc_put64(at, event->value), gpu->one_stack ? thread : 0);
    at = zc_put8(zc_put(at, &period, sizeof period), zc_gpu_of(event));
    return zc_put8(zc_put8(at, gpu->calibrated), api);
}

static uint8_t *put_edge(struct zc_tracy *tracy, uint8_t *at, const struct gpu *gpu,
                         const struct zc_event *event)
{
    uint32_t thread = tracy->state.thread->id;
    bool begins = event->kind == ZC_EV_GPU_BEGIN;
    bool is_static = event->id <= ZC_TRACY_STATIC_LOCATIONS;
    enum zc_record record = ZC_T_GPU_ZONE_END;
    at = zc_tracy_thread(tracy, at, thread);
    if (begins) {
        at = zc_tracy_stack(tracy, at, event->aux, ZC_T_CALLSTACK);
        at = is_static ? at : zc_tracy_location_payload(tracy, at, event->id);
        record =
            (is_static ? ZC_T_GPU_ZONE_BEGIN : ZC_T_GPU_ZONE_BEGIN_ALLOC_SRC_LOC) + !!event->aux;
    }
    at = zc_put64(zc_tracy_record(tracy, at, record), zc_tracy_tick(tracy, event->time));
    at = zc_put32(at, !begins && gpu->one_stack ? 0 : thread);
    at = zc_put8(zc_put16(at, (uint16_t)event->value), zc_gpu_of(event));
    return begins && is_static ? zc_put64(at, event->id) : at;
}

/* Takes the timestamp as the viewer would, unless that goes wrong. */
static bool try_ticks(const struct zc_tracy *tracy, struct gpu *gpu, int64_t ticks)
{
    struct gpu next = *gpu;
    if ((double)ticks < (double)gpu->ticks - 0x1p31) {
        if (next.range == 0 && gpu->ticks)
            next.range = 2 * (double)(1ULL << (63 - __builtin_clzll((uint64_t)gpu->ticks)));
        next.wraps++;
    }
    next.ticks = ticks;
    double since = (double)ticks + next.range * next.wraps - (double)gpu->anchor_ticks;
    double shown =
        since * gpu->period * gpu->drift + (double)gpu->anchor_time - (double)tracy->origin;
    if (!(fabs(shown) < 0.999 * 0x1p47))
        return false;
    *gpu = next;
    return true;
}

static uint8_t *put_time(struct zc_tracy *tracy, uint8_t *at, struct gpu *gpu,
                         const struct zc_event *event)
{
    if (!try_ticks(tracy, gpu, (int64_t)event->value) && !try_ticks(tracy, gpu, gpu->ticks))
        try_ticks(tracy, gpu, gpu->anchor_ticks);
    at = zc_put64(zc_tracy_record(tracy, at, ZC_T_GPU_TIME),
                  (uint64_t)gpu->ticks - tracy->gpu_clock);
    tracy->gpu_clock = (uint64_t)gpu->ticks;
    return zc_put8(zc_put16(at, (uint16_t)event->id), zc_gpu_of(event));
}

static uint8_t *put_reading(struct zc_tracy *tracy, uint8_t *at, struct gpu *gpu,
                            const struct zc_event *event)
{
    bool calibrates = event->kind == ZC_EV_GPU_CALIBRATE && gpu->calibrated;
    double on_gpu = ((double)(int64_t)event->value - (double)gpu->anchor_ticks) * gpu->period;
    if (calibrates && !(on_gpu >= 1 && on_gpu < 0x1p62))
        return at;

    at = zc_tracy_record(tracy, at, calibrates ? ZC_T_GPU_CALIBRATION : ZC_T_GPU_TIME_SYNC);
    at = zc_put64(zc_put64(at, event->value), event->time);
    if (calibrates) {
        /* After a gap, the time given is since a reading that this viewer never had. */
        int64_t elapsed = event->size >= sizeof elapsed ? (int64_t)zc_load64(event->text) : 0;
        if (fabs((double)elapsed / on_gpu - 1) > 0.25)
            elapsed = (int64_t)on_gpu;
        gpu->drift = (double)elapsed / on_gpu;
        at = zc_put64(at, (uint64_t)elapsed);
    } else {
        gpu->ticks = 0;
        gpu->range = gpu->wraps = 0;
    }
    if (calibrates == gpu->calibrated)
        anchor(gpu, event);
    return zc_put8(at, zc_gpu_of(event));
}

void zc_tracy_gpu(struct zc_tracy *tracy, const struct zc_event *event)
{
    struct gpu *gpu = zc_tracy_get(tracy, &tracy->gpus, zc_gpu_of(event), sizeof *gpu);
    uint8_t *at = tracy->wire.at;
    if (!gpu)
        return;
    switch (event->kind) {
    case ZC_EV_GPU_NEW:
        at = put_new(tracy, at, gpu, event);
        break;
    case ZC_EV_GPU_NAME:
        at = zc_tracy_string(tracy, at, zc_names_string(tracy->capture->names, event->aux));
        at = zc_put8(zc_tracy_record(tracy, at, ZC_T_GPU_CONTEXT_NAME), zc_gpu_of(event));
        break;
    case ZC_EV_GPU_TIME:
        at = put_time(tracy, at, gpu, event);
        break;
    case ZC_EV_GPU_CALIBRATE:
    case ZC_EV_GPU_SYNC:
        at = put_reading(tracy, at, gpu, event);
        break;
    default:
        at = put_edge(tracy, at, gpu, event);
    }
    zc_wire_advance(&tracy->wire, at);
}
