#include "client/gpu.h"
#include "client/tracy/abi.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are Tracy's. */

#define WITH_SERIAL_TWIN(name, type)                                               \
    void ___tracy_emit_gpu_##name##_serial(struct ___tracy_gpu_##type##_data data) \
        __attribute__((alias("___tracy_emit_gpu_" #name)));                        \
    void ___tracy_emit_gpu_##name(struct ___tracy_gpu_##type##_data data)

/* An end does not say whether its begin was recorded, so one in a pause is noted too. */
static void begin(uint8_t gpu, uint16_t query, uint64_t source, bool is_token,
                  struct zc_stack_request request)
{
    struct zc_queue *queue = zc_enter(ZC_EV_GPU_BEGIN);
    if (!queue)
        return;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    const struct zc_place *place = (const struct zc_place *)(uintptr_t)source;
    uint32_t location = 0;
    if (!(zc_gate_bits() & ZC_GATE_CLOSED))
        location = is_token ? zc_token_location(source) : zc_intern_place(place);
    zc_gpu_begin_and_leave(queue, gpu, query, location, location ? zc_requested_stack(request) : 0);
}

WITH_SERIAL_TWIN(zone_begin, zone_begin)
{
    begin(data.context, data.queryId, data.srcloc, false, ZC_STACK_GIVEN(0));
}

WITH_SERIAL_TWIN(zone_begin_alloc, zone_begin)
{
    begin(data.context, data.queryId, data.srcloc, true, ZC_STACK_GIVEN(0));
}

WITH_SERIAL_TWIN(zone_begin_callstack, zone_begin_callstack)
{
    begin(data.context, data.queryId, data.srcloc, false, ZC_STACK_HERE(data.depth));
}

WITH_SERIAL_TWIN(zone_begin_alloc_callstack, zone_begin_callstack)
{
    begin(data.context, data.queryId, data.srcloc, true, ZC_STACK_HERE(data.depth));
}

WITH_SERIAL_TWIN(zone_end, zone_end)
{
    zc_gpu_zone_end((zc_gpu_zone){zc_gpu_numbered(data.context).handle}, data.queryId);
}

WITH_SERIAL_TWIN(time, time)
{
    zc_gpu_time(zc_gpu_numbered(data.context), data.queryId, data.gpuTime);
}

WITH_SERIAL_TWIN(new_context, new_context)
{
    zc_emit_gpu_new(data.context | (uint32_t)data.type << 8 | ZC_GPU_ONE_STACK |
                        (data.flags & 1 ? ZC_GPU_CALIBRATED : 0),
                    data.gpuTime, data.period);
}

WITH_SERIAL_TWIN(context_name, context_name)
{
    zc_emit_gpu_name(data.context, (struct zc_text){data.name, data.len});
}

WITH_SERIAL_TWIN(calibration, calibration)
{
    zc_gpu_calibrate(zc_gpu_numbered(data.context), data.gpuTime, data.cpuDelta);
}

WITH_SERIAL_TWIN(time_sync, time_sync)
{
    zc_gpu_sync(zc_gpu_numbered(data.context), data.gpuTime);
}

/* NOLINTEND(bugprone-reserved-identifier) */
