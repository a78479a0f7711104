#include "client/gpu.h"
#include "client/tracy/abi.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are Tracy's. */

/* Each function has a twin that keeps order across threads, which ours all do. */
#define WITH_SERIAL_TWIN(name, parameter)                    \
    ZC_API void ___tracy_emit_gpu_##name##_serial(parameter) \
        __attribute__((alias("___tracy_emit_gpu_" #name)));  \
    ZC_API void ___tracy_emit_gpu_##name(parameter)

/* The location is a token from ___tracy_alloc_srcloc(), or else the address of a static one. */
union location {
    uint64_t token;
    const struct zc_place *place;
};

struct begin {
    union location location;
    uint16_t query;
    uint8_t gpu;
};

struct begin_with_stack {
    union location location;
    int32_t depth;
    uint16_t query;
    uint8_t gpu;
};

struct end {
    uint16_t query;
    uint8_t gpu;
};

struct timestamp {
    int64_t ticks;
    uint16_t query;
    uint8_t gpu;
};

struct context {
    int64_t now;
    float period;
    uint8_t gpu;
    uint8_t flags;
    uint8_t api;
};

struct name {
    uint8_t gpu;
    const char *text;
    uint16_t size;
};

struct calibration {
    int64_t now;
    int64_t elapsed;
    uint8_t gpu;
};

struct reading {
    int64_t now;
    uint8_t gpu;
};

/* An end does not say whether its begin was recorded, so one in a pause is noted too. */
static void begin(struct begin zone, bool is_token, struct zc_stack_request request)
{
    struct zc_queue *queue = zc_enter(ZC_EV_GPU_BEGIN);
    if (!queue)
        return;
    uint32_t location = 0;
    if (!(zc_gate_bits() & ZC_GATE_CLOSED))
        location = is_token ? zc_token_location(zone.location.token)
                            : zc_intern_place(zone.location.place);
    zc_gpu_begin_and_leave(queue, zone.gpu, zone.query, location,
                           location ? zc_requested_stack(request) : 0);
}

WITH_SERIAL_TWIN(zone_begin, struct begin zone)
{
    begin(zone, false, ZC_STACK_GIVEN(0));
}

WITH_SERIAL_TWIN(zone_begin_alloc, struct begin zone)
{
    begin(zone, true, ZC_STACK_GIVEN(0));
}

WITH_SERIAL_TWIN(zone_begin_callstack, struct begin_with_stack zone)
{
    begin((struct begin){zone.location, zone.query, zone.gpu}, false, ZC_STACK_HERE(zone.depth));
}

WITH_SERIAL_TWIN(zone_begin_alloc_callstack, struct begin_with_stack zone)
{
    begin((struct begin){zone.location, zone.query, zone.gpu}, true, ZC_STACK_HERE(zone.depth));
}

WITH_SERIAL_TWIN(zone_end, struct end zone)
{
    zc_gpu_zone_end((zc_gpu_zone){zc_gpu_numbered(zone.gpu).handle}, zone.query);
}

WITH_SERIAL_TWIN(time, struct timestamp timestamp)
{
    zc_gpu_time(zc_gpu_numbered(timestamp.gpu), timestamp.query, timestamp.ticks);
}

WITH_SERIAL_TWIN(new_context, struct context context)
{
    zc_emit_gpu_new(context.gpu | (uint32_t)context.api << 8 | ZC_GPU_ONE_STACK |
                        (context.flags & 1 ? ZC_GPU_CALIBRATED : 0),
                    context.now, context.period);
}

WITH_SERIAL_TWIN(context_name, struct name name)
{
    zc_emit_gpu_name(name.gpu, (struct zc_text){name.text, name.size});
}

WITH_SERIAL_TWIN(calibration, struct calibration calibration)
{
    zc_gpu_calibrate(zc_gpu_numbered(calibration.gpu), calibration.now, calibration.elapsed);
}

WITH_SERIAL_TWIN(time_sync, struct reading reading)
{
    zc_gpu_sync(zc_gpu_numbered(reading.gpu), reading.now);
}

/* NOLINTEND(bugprone-reserved-identifier) */
