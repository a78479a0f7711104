/*
 * Events as Tracy's records. Each function writes at `at` and returns the end of what it wrote.
 * They are inline so that an event goes from the log to the wire in registers.
 */
#ifndef ZC_PROTOCOL_TRACY_RECORDS_H
#define ZC_PROTOCOL_TRACY_RECORDS_H

#include "protocol/tracy/symbols.h"
#include "protocol/tracy/tracy.h"

#include <math.h>

enum {
    ZC_TRACY_SEVERITY_INFO = 2,
    ZC_TRACY_SEVERITY_WARNING = 3,
    ZC_TRACY_SEVERITY_FATAL = 5
};

ZC_HOT uint8_t *zc_tracy_thread(struct zc_tracy *tracy, uint8_t *at, uint32_t thread)
{
    if (tracy->thread == thread)
        return at;
    tracy->thread = thread;
    tracy->clock = 0;
    return zc_put32(zc_tracy_record(tracy, at, ZC_T_THREAD_CONTEXT), thread);
}

/* Advances the thread clock, and returns by how much. */
ZC_HOT uint64_t zc_tracy_tick(struct zc_tracy *tracy, uint64_t time)
{
    uint64_t delta = time - tracy->clock;
    tracy->clock = time;
    return delta;
}

ZC_HOT uint64_t zc_tracy_serial_tick(struct zc_tracy *tracy, uint64_t time)
{
    uint64_t delta = time - tracy->serial_clock;
    tracy->serial_clock = time;
    return delta;
}

/* If there is a stack, fills the slot that `slot` names with it. */
ZC_HOT uint8_t *zc_tracy_stack(struct zc_tracy *tracy, uint8_t *at, uint32_t stack,
                               enum zc_record slot)
{
    if (zc_likely(!stack))
        return at;
    return zc_tracy_record(tracy, zc_tracy_stack_payload(tracy, at, stack), slot);
}

ZC_HOT uint8_t *zc_tracy_string_head(const struct zc_tracy *tracy, uint8_t *at, size_t size)
{
    if (tracy->dialect.packed && size <= UINT8_MAX)
        return zc_put8(zc_tracy_record(tracy, at, ZC_T_SINGLE_STRING_DATA_8), (uint8_t)size);
    return zc_put16(zc_tracy_record(tracy, at, ZC_T_SINGLE_STRING_DATA),
                    (uint16_t)(size - (tracy->dialect.packed ? 256 : 0)));
}

/* Fills the viewer's string slot, for the record that follows. */
ZC_HOT uint8_t *zc_tracy_string(const struct zc_tracy *tracy, uint8_t *at, struct zc_text text)
{
    return zc_copy(zc_tracy_string_head(tracy, at, text.size), text.data, text.size);
}

/* A record with a thread-clock time. In the enum, its 32-bit and 16-bit forms follow `wide`. */
ZC_HOT uint8_t *zc_tracy_edge(struct zc_tracy *tracy, uint8_t *at, enum zc_record wide,
                              uint64_t time)
{
    const uint64_t first32 = 1 << 16;
    const uint64_t first64 = first32 + (1ULL << 32);
    uint64_t delta = zc_tracy_tick(tracy, time);
    if (!tracy->dialect.packed || (int64_t)delta < 0)
        return zc_put64(zc_tracy_record(tracy, at, wide), delta);
    if (delta < first32)
        return zc_put16(zc_tracy_record(tracy, at, wide + 2), (uint16_t)delta);
    if (delta < first64)
        return zc_put32(zc_tracy_record(tracy, at, wide + 1), (uint32_t)(delta - first32));
    return zc_put64(zc_tracy_record(tracy, at, wide), delta - first64);
}

static inline uint8_t *zc_tracy_location_payload(const struct zc_tracy *tracy, uint8_t *at,
                                                 uint32_t handle)
{
    const struct zc_names *names = tracy->capture->names;
    const struct zc_location *location = zc_names_location(names, handle);
    const size_t part_max = ZC_TEXT_MAX / 4;
    uint8_t *length = zc_put64(zc_tracy_record(tracy, at, ZC_T_SOURCE_LOCATION_PAYLOAD), 0);
    uint8_t *tail = length + sizeof(uint16_t);

    at = zc_put32(zc_put32(tail, location->color & 0xffffff), location->line);
    at += zc_text_copy(at, zc_text_of(zc_names_string(names, location->function).data), part_max);
    at = zc_put8(at, 0);
    at += zc_text_copy(at, zc_text_of(zc_names_string(names, location->file).data), part_max);
    at = zc_put8(at, 0);
    at += zc_text_copy(at, zc_names_string(names, location->name), part_max);
    zc_put16(length, (uint16_t)(at - tail));
    return at;
}

ZC_HOT uint8_t *zc_tracy_zone_begin(struct zc_tracy *tracy, uint8_t *at,
                                    const struct zc_event *event)
{
    enum zc_record record = event->aux ? ZC_T_ZONE_BEGIN_CALLSTACK : ZC_T_ZONE_BEGIN;
    at = zc_tracy_stack(tracy, at, event->aux, ZC_T_CALLSTACK);
    if (event->id <= ZC_TRACY_STATIC_LOCATIONS)
        return zc_put64(zc_tracy_edge(tracy, at, record, event->time), event->id);
    at = zc_tracy_location_payload(tracy, at, event->id);
    at = zc_tracy_record(tracy, at, ZC_T_ZONE_BEGIN_ALLOC_SRC_LOC + !!event->aux);
    return zc_put64(at, zc_tracy_tick(tracy, event->time));
}

/* What follows a message's stack and text. */
ZC_HOT uint8_t *zc_tracy_message_record(struct zc_tracy *tracy, uint8_t *at,
                                        const struct zc_event *event, bool ours)
{
    static const uint32_t severity_colors[] = {0x808080, 0xa8a8a8, 0, 0xffd040, 0xff6050, 0xff2020};
    uint32_t severity = (uint32_t)zc_min(event->id, ZC_TRACY_SEVERITY_FATAL);
    uint32_t color = event->aux;
    if (!color && !tracy->dialect.severities)
        color = severity_colors[severity];

    uint32_t stack = (uint32_t)event->value;
    at = zc_put64(
        zc_tracy_record(tracy, at, (stack ? ZC_T_MESSAGE_CALLSTACK : ZC_T_MESSAGE) + !!color),
        event->time);
    if (color)
        at = zc_put_color(at, color);
    return tracy->dialect.severities ? zc_put8(at, (uint8_t)(severity << 4 | ours)) : at;
}

/* `ours` marks it as coming from the profiler, not the program. */
ZC_HOT uint8_t *zc_tracy_message(struct zc_tracy *tracy, uint8_t *at, const struct zc_event *event,
                                 bool ours)
{
    at = zc_tracy_stack(tracy, at, (uint32_t)event->value, ZC_T_CALLSTACK);
    at = zc_tracy_string(tracy, at, (struct zc_text){event->text, event->size});
    return zc_tracy_message_record(tracy, at, event, ours);
}

/* The viewer cannot take handle 0, which only a damaged recording has. Nobody uses this one. */
ZC_HOT uint64_t zc_tracy_plot_name(const struct zc_event *event)
{
    return event->id ? event->id : ZC_STRINGS_MAX;
}

ZC_HOT uint8_t *zc_tracy_plot_point(struct zc_tracy *tracy, uint8_t *at, enum zc_record record,
                                    const struct zc_event *event)
{
    /* The viewer would discard it without advancing its clock. */
    if (!isfinite(zc_plot_value(event)))
        return at;
    at = zc_put64(zc_tracy_record(tracy, at, record), zc_tracy_plot_name(event));
    at = zc_put64(at, zc_tracy_tick(tracy, event->time));
    return record == ZC_T_PLOT_DATA_FLOAT ? zc_put32(at, (uint32_t)event->value)
                                          : zc_put64(at, event->value);
}

ZC_HOT uint8_t *zc_tracy_plot_config(const struct zc_tracy *tracy, uint8_t *at,
                                     const struct zc_event *event)
{
    const uint8_t last_format = 3;
    uint8_t format = (uint8_t)event->value;
    at = zc_put64(zc_tracy_record(tracy, at, ZC_T_PLOT_CONFIG), zc_tracy_plot_name(event));
    at = zc_put8(at, format <= last_format ? format : 0);
    at = zc_put8(zc_put8(at, event->value >> 8 & 1), event->value >> 16 & 1);

    /* This is the one colour that the viewer draws as 0xBBGGRR. */
    return zc_put32(at, __builtin_bswap32(event->aux) >> 8);
}

ZC_HOT uint8_t *zc_tracy_frame(const struct zc_tracy *tracy, uint8_t *at, enum zc_record record,
                               const struct zc_event *event)
{
    at = zc_tracy_record(tracy, at, record);
    if (!event->id)
        return zc_put64(zc_put64(at, zc_max(event->time, tracy->first_frame)), 0);
    return zc_put64(zc_put64(at, event->time), ZC_TRACY_FRAME_SET + event->id);
}

/* Of the current thread, which need not be the viewer's. */
ZC_HOT uint8_t *zc_tracy_memory(struct zc_tracy *tracy, uint8_t *at, const struct zc_event *event)
{
    const uint64_t size_max = (1ULL << 47) - 1;
    bool allocates = event->kind == ZC_EV_ALLOC;
    bool named = event->id && event->kind != ZC_EV_DISCARD;
    uint32_t stack = allocates ? zc_alloc_stack(event) : event->aux;
    enum zc_record record = (allocates ? ZC_T_MEM_ALLOC : ZC_T_MEM_FREE) + 2 * !!stack + named;
    if (event->kind == ZC_EV_DISCARD)
        record = ZC_T_MEM_DISCARD + !!stack;

    at = zc_tracy_stack(tracy, at, stack, ZC_T_CALLSTACK_SERIAL);
    if (named)
        at = zc_put64(zc_tracy_record(tracy, at, ZC_T_MEM_NAME_PAYLOAD), event->id);
    at = zc_put64(zc_tracy_record(tracy, at, record), zc_tracy_serial_tick(tracy, event->time));
    at = zc_put32(at, tracy->state.thread->id);
    at = zc_put64(at, event->kind == ZC_EV_DISCARD ? event->id : event->value);
    return allocates ? zc_put64(at, zc_min(zc_alloc_size(event), size_max)) - 2 : at;
}

/* An event of the current thread, which must be the viewer's too. */
ZC_HOT uint8_t *zc_tracy_thread_event(struct zc_tracy *tracy, uint8_t *at,
                                      const struct zc_event *event)
{
    struct zc_text text = {event->text, event->size};
    switch (event->kind) {
    case ZC_EV_ZONE_BEGIN:
        return zc_tracy_zone_begin(tracy, at, event);
    case ZC_EV_ZONE_END:
        return zc_tracy_edge(tracy, at, ZC_T_ZONE_END, event->time);
    case ZC_EV_ZONE_TEXT:
        return zc_tracy_record(tracy, zc_tracy_string(tracy, at, text), ZC_T_ZONE_TEXT);
    case ZC_EV_ZONE_NAME:
        return zc_tracy_record(tracy, zc_tracy_string(tracy, at, text), ZC_T_ZONE_NAME);
    case ZC_EV_ZONE_COLOR:
        return zc_put_color(zc_tracy_record(tracy, at, ZC_T_ZONE_COLOR), event->aux);
    case ZC_EV_ZONE_VALUE:
        return zc_put64(zc_tracy_record(tracy, at, ZC_T_ZONE_VALUE), event->value);
    case ZC_EV_MESSAGE:
        return zc_tracy_message(tracy, at, event, false);
    case ZC_EV_CRASH:
        at = zc_tracy_stack(tracy, at, event->aux, ZC_T_CALLSTACK);
        at = zc_put64(zc_tracy_record(tracy, at, ZC_T_CRASH_REPORT), event->time);
        at = zc_put64(at, event->id ? event->id : ZC_STRING_BLANK);
        return zc_tracy_record(tracy, at, ZC_T_CRASH);
    case ZC_EV_FIBER_ENTER:
        at = zc_tracy_record(tracy, at, ZC_T_FIBER_ENTER);
        at = zc_put64(zc_put64(at, zc_tracy_tick(tracy, event->time)), event->id);
        return zc_put32(zc_put32(at, tracy->thread), event->aux);
    case ZC_EV_FIBER_LEAVE:
        at = zc_tracy_record(tracy, at, ZC_T_FIBER_LEAVE);
        return zc_put32(zc_put64(at, zc_tracy_tick(tracy, event->time)), tracy->thread);
    default:
        return at;
    }
}

/* An event that belongs to no thread. */
ZC_HOT uint8_t *zc_tracy_shared_event(struct zc_tracy *tracy, uint8_t *at,
                                      const struct zc_event *event)
{
    switch (event->kind) {
    case ZC_EV_PLOT_INT:
        return zc_tracy_plot_point(tracy, at, ZC_T_PLOT_DATA_INT, event);
    case ZC_EV_PLOT_FLOAT:
        return zc_tracy_plot_point(tracy, at, ZC_T_PLOT_DATA_FLOAT, event);
    case ZC_EV_PLOT_DOUBLE:
        return zc_tracy_plot_point(tracy, at, ZC_T_PLOT_DATA_DOUBLE, event);
    case ZC_EV_PLOT_CONFIG:
        return zc_tracy_plot_config(tracy, at, event);
    case ZC_EV_FRAME_MARK:
        return zc_tracy_frame(tracy, at, ZC_T_FRAME_MARK_MSG, event);
    case ZC_EV_FRAME_START:
        return zc_tracy_frame(tracy, at, ZC_T_FRAME_MARK_MSG_START, event);
    case ZC_EV_FRAME_END:
        return zc_tracy_frame(tracy, at, ZC_T_FRAME_MARK_MSG_END, event);
    case ZC_EV_APP_INFO:
        at = zc_tracy_string(tracy, at, zc_names_string(tracy->capture->names, event->id));
        return zc_put64(zc_tracy_record(tracy, at, ZC_T_MESSAGE_APP_INFO), tracy->origin);
    default:
        return at;
    }
}

#endif
