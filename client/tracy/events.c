#include "client/api.h"
#include "client/tracy/abi.h"

#include <errno.h>
#include <sys/prctl.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are Tracy's. */

ZC_HOT TracyCZoneCtx context_of(uint32_t location)
{
    return (TracyCZoneCtx){location, location != 0};
}

ZC_HOT zc_zone zone_of(TracyCZoneCtx context)
{
    return (zc_zone){context.active ? context.id : 0};
}

/* ---- Zones ---------------------------------------------------------------------------------- */

static __attribute__((noinline)) TracyCZoneCtx
begin_slow(const struct zc_place *place, uint32_t location, struct zc_stack_request request)
{
    struct zc_queue *queue = zc_enter(ZC_EV_ZONE_BEGIN);
    if (!queue)
        return context_of(0);
    location = location ? location : zc_intern_place(place);
    return context_of(
        zc_begin_and_leave(queue, location, zc_requested_stack(request),
                           zc_overflow_label(location, place->name, place->function)));
}

ZC_HOT TracyCZoneCtx begin(const struct zc_place *place, int32_t active,
                           struct zc_stack_request request)
{
    if (!active || (zc_gate_bits() & ZC_GATE_CLOSED))
        return context_of(0);
    uint32_t location = zc_place_known(place);
    if (zc_unlikely(!location || request.depth > 0 || !zc_try_edge(ZC_EV_ZONE_BEGIN, location)))
        return begin_slow(place, location, request);
    return (TracyCZoneCtx){location, 1};
}

TracyCZoneCtx ___tracy_emit_zone_begin(const zc_tracy_location *location, int32_t active)
{
    return begin(zc_place_of(location), active, ZC_STACK_GIVEN(0));
}

TracyCZoneCtx ___tracy_emit_zone_begin_callstack(const zc_tracy_location *location, int32_t depth,
                                                 int32_t active)
{
    return begin(zc_place_of(location), active, ZC_STACK_HERE(depth));
}

void ___tracy_emit_zone_end(TracyCZoneCtx context)
{
    if (zone_of(context).location)
        zc_emit_end(context.id);
}

/*
 * Tracy's token for a run-time location is good for one zone. Ours is the location; if that found
 * no room, its label waits in the queue, under the serial number in the token's upper half.
 */
ZC_HOT uint64_t allocate(const struct zc_source *source)
{
    struct zc_queue *queue = zc_enter(ZC_EV_ZONE_BEGIN);
    if (!queue)
        return 0;
    uint64_t token = zc_intern_source(source);
    if (zc_unlikely(token == ZC_LOCATION_OVERFLOW)) {
        queue->overflow_size = (uint32_t)zc_text_copy(
            queue->overflow_label, zc_source_label(source), sizeof queue->overflow_label);
        token |= (uint64_t)++queue->overflow_serial << 32;
    }
    zc_leave(queue);
    return token;
}

uint64_t ___tracy_alloc_srcloc(uint32_t line, const char *file, size_t file_size,
                               const char *function, size_t function_size, uint32_t color)
{
    return allocate(
        &(struct zc_source){NULL, 0, function, function_size, file, file_size, line, color});
}

uint64_t ___tracy_alloc_srcloc_name(uint32_t line, const char *file, size_t file_size,
                                    const char *function, size_t function_size, const char *name,
                                    size_t name_size, uint32_t color)
{
    return allocate(&(struct zc_source){name, name_size, function, function_size, file, file_size,
                                        line, color});
}

ZC_HOT TracyCZoneCtx begin_allocated(uint64_t token, int32_t active,
                                     struct zc_stack_request request)
{
    uint32_t location = zc_token_location(token);
    struct zc_queue *queue = active && location ? zc_enter(ZC_EV_ZONE_BEGIN) : NULL;
    if (!queue)
        return context_of(0);
    struct zc_text label = {queue->overflow_label,
                            token >> 32 == queue->overflow_serial ? queue->overflow_size : 0};
    return context_of(zc_begin_and_leave(queue, location, zc_requested_stack(request), label));
}

TracyCZoneCtx ___tracy_emit_zone_begin_alloc(uint64_t token, int32_t active)
{
    return begin_allocated(token, active, ZC_STACK_GIVEN(0));
}

TracyCZoneCtx ___tracy_emit_zone_begin_alloc_callstack(uint64_t token, int32_t depth,
                                                       int32_t active)
{
    return begin_allocated(token, active, ZC_STACK_HERE(depth));
}

void ___tracy_emit_zone_text(TracyCZoneCtx context, const char *text, size_t size)
{
    zc_zone_text(zone_of(context), text, size);
}

void ___tracy_emit_zone_name(TracyCZoneCtx context, const char *name, size_t size)
{
    zc_zone_name(zone_of(context), name, size);
}

void ___tracy_emit_zone_text_fmt(TracyCZoneCtx context, const char *format, ...)
{
    if (zone_of(context).location)
        ZC_EMIT_FORMATTED(ZC_EV_ZONE_TEXT, context.id, 0, format);
}

void ___tracy_emit_zone_name_fmt(TracyCZoneCtx context, const char *format, ...)
{
    if (zone_of(context).location)
        ZC_EMIT_FORMATTED(ZC_EV_ZONE_NAME, context.id, 0, format);
}

void ___tracy_emit_zone_color(TracyCZoneCtx context, uint32_t color)
{
    zc_zone_color(zone_of(context), color);
}

void ___tracy_emit_zone_value(TracyCZoneCtx context, uint64_t value)
{
    zc_zone_value(zone_of(context), value);
}

/* ---- Messages ------------------------------------------------------------------------------- */

void ___tracy_emit_message(const char *text, size_t size, int32_t depth)
{
    zc_emit_message(ZC_SEVERITY_INFO, 0, (struct zc_text){text, size}, ZC_STACK_HERE(depth));
}

void ___tracy_emit_messageC(const char *text, size_t size, uint32_t color, int32_t depth)
{
    zc_emit_message(ZC_SEVERITY_INFO, color, (struct zc_text){text, size}, ZC_STACK_HERE(depth));
}

void ___tracy_emit_messageL(const char *text, int32_t depth)
{
    zc_emit_message(ZC_SEVERITY_INFO, 0, zc_text_of(text), ZC_STACK_HERE(depth));
}

void ___tracy_emit_messageLC(const char *text, uint32_t color, int32_t depth)
{
    zc_emit_message(ZC_SEVERITY_INFO, color, zc_text_of(text), ZC_STACK_HERE(depth));
}

void ___tracy_emit_logString(int8_t severity, int32_t color, int32_t depth, size_t size,
                             const char *text)
{
    zc_emit_message((uint8_t)severity, (uint32_t)color, (struct zc_text){text, size},
                    ZC_STACK_HERE(depth));
}

void ___tracy_emit_logStringL(int8_t severity, int32_t color, int32_t depth, const char *text)
{
    zc_emit_message((uint8_t)severity, (uint32_t)color, zc_text_of(text), ZC_STACK_HERE(depth));
}

void ___tracy_emit_message_appinfo(const char *text, size_t size)
{
    struct zc_queue *queue = zc_enter(ZC_EV_APP_INFO);
    if (queue) {
        zc_put_value(queue, ZC_EV_APP_INFO, zc_intern_text((struct zc_text){text, size}), 0, 0);
        zc_leave(queue);
    }
}

/* ---- Plots and frames ----------------------------------------------------------------------- */

void ___tracy_emit_plot(const char *name, double value)
{
    zc_plot(name, value);
}

void ___tracy_emit_plot_float(const char *name, float value)
{
    zc_plot_float(name, value);
}

void ___tracy_emit_plot_int(const char *name, int64_t value)
{
    zc_plot_int(name, value);
}

void ___tracy_emit_plot_config(const char *name, int32_t format, int32_t step, int32_t fill,
                               uint32_t color)
{
    /* Tracy draws this colour as 0xBBGGRR, and its users have chosen theirs to suit. */
    zc_plot_config(name, (enum zc_plot_format)format, step, fill, __builtin_bswap32(color) >> 8);
}

void ___tracy_emit_frame_mark(const char *name)
{
    zc_frame_mark_named(name);
}

void ___tracy_emit_frame_mark_start(const char *name)
{
    zc_frame_start(name);
}

void ___tracy_emit_frame_mark_end(const char *name)
{
    zc_frame_end(name);
}

void ___tracy_emit_frame_image(const void *pixels, uint16_t width, uint16_t height,
                               uint8_t frames_ago, int32_t bottom_up)
{
    zc_frame_image(pixels, width, height, frames_ago, bottom_up);
}

/* ---- Threads, fibers and the life cycle ----------------------------------------------------- */

void ___tracy_set_thread_name(const char *name)
{
    zc_thread_name(name);
    int error = errno;
    if (name)
        prctl(PR_SET_NAME, name);
    errno = error;
}

void ___tracy_fiber_enter(const char *name)
{
    zc_emit_fiber_enter(name, (uintptr_t)name);
}

void ___tracy_fiber_leave(void)
{
    zc_fiber_leave();
}

int32_t ___tracy_connected(void)
{
    return zc_is_connected();
}

void ___tracy_startup_profiler(void)
{
    zc_start(NULL);
}

void ___tracy_shutdown_profiler(void)
{
    zc_stop();
}

int32_t ___tracy_profiler_started(void)
{
    return !(zc_gate_bits() & (ZC_GATE_UNSTARTED | ZC_GATE_STOPPED));
}

int64_t ___tracy_get_time(void)
{
    return (int64_t)zc_nanoseconds(CLOCK_MONOTONIC);
}

/* NOLINTEND(bugprone-reserved-identifier) */
