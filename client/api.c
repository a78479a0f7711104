/* The events of <zonecast/zonecast.h> that are not inline. */
#include "client/api.h"

#include "client/unnoticed.h"
#include "protocol/memory.h"

#include <stdio.h>

/* A character more than is kept, so that the cut can fall between two. */
static const size_t LARGE_SIZE = ZC_TEXT_MAX + 8;

struct zc_text zc_format(struct zc_formatted *room, const char *format, va_list arguments)
{
    room->large = NULL;
    if (!format)
        return zc_text_of(NULL);
    int error = errno;
    va_list again;
    va_copy(again, arguments);
    int size = vsnprintf(room->small, sizeof room->small, format, arguments);
    if (size >= (int)sizeof room->small && (room->large = zc_alloc(LARGE_SIZE))) {
        errno = error; /* For %m. */
        size = vsnprintf(room->large, LARGE_SIZE, format, again);
    }
    va_end(again);
    errno = error;

    if (size < 0)
        return zc_text_of(format);
    return room->large ? (struct zc_text){room->large, zc_min(size, LARGE_SIZE - 1)}
                       : (struct zc_text){room->small, zc_min(size, sizeof room->small - 1)};
}

void zc_formatted_free(struct zc_formatted *room)
{
    int error = errno;
    zc_free(room->large, LARGE_SIZE);
    errno = error;
}

void zc_emit_formatted(enum zc_kind kind, uint32_t id, uint32_t aux, const char *format,
                       va_list arguments)
{
    struct zc_queue *queue = format ? zc_enter(kind) : NULL;
    if (!queue)
        return;
    struct zc_formatted room;
    zc_put_text(queue, kind, id, aux, zc_format(&room, format, arguments));
    zc_formatted_free(&room);
    zc_leave(queue);
}

/* ---- Zones ---------------------------------------------------------------------------------- */

static __attribute__((noinline)) zc_zone begin_slow(struct zc_site *site,
                                                    struct zc_stack_request request)
{
    struct zc_queue *queue = zc_enter(ZC_EV_ZONE_BEGIN);
    if (!queue)
        return (zc_zone){0};
    uint32_t location = zc_site_location(site);
    return (zc_zone){zc_begin_and_leave(queue, location, zc_requested_stack(request),
                                        zc_overflow_label(location, site->name, site->function))};
}

zc_zone zc_record_begin_callstack(struct zc_site *site, int depth)
{
    return begin_slow(site, ZC_STACK_HERE(depth));
}

zc_zone zc_record_begin(struct zc_site *site)
{
    /* Acquire: the thread that stored the handle defined the location, which the loop will read. */
    zc_zone zone = {__atomic_load_n(&site->location, __ATOMIC_ACQUIRE)};
    return zc_likely(zone.location && zc_try_edge(ZC_EV_ZONE_BEGIN, zone.location))
               ? zone
               : begin_slow(site, ZC_STACK_GIVEN(0));
}

void zc_record_end(zc_zone zone)
{
    zc_emit_end(zone.location);
}

zc_zone zc_zone_begin_with(const struct zc_source *source, zc_callstack stack)
{
    struct zc_queue *queue = zc_enter(ZC_EV_ZONE_BEGIN);
    if (!queue)
        return (zc_zone){0};
    return (zc_zone){
        zc_begin_and_leave(queue, zc_intern_source(source), stack.handle, zc_source_label(source))};
}

zc_zone zc_zone_begin_at(const struct zc_source *source)
{
    return zc_zone_begin_with(source, (zc_callstack){0});
}

void zc_zone_text(zc_zone zone, const char *text, size_t size)
{
    if (zone.location)
        zc_emit_text(ZC_EV_ZONE_TEXT, zone.location, 0, (struct zc_text){text, size});
}

void zc_zone_textf(zc_zone zone, const char *format, ...)
{
    if (zone.location)
        ZC_EMIT_FORMATTED(ZC_EV_ZONE_TEXT, zone.location, 0, format);
}

void zc_zone_name(zc_zone zone, const char *name, size_t size)
{
    if (zone.location)
        zc_emit_text(ZC_EV_ZONE_NAME, zone.location, 0, (struct zc_text){name, size});
}

void zc_zone_value(zc_zone zone, uint64_t value)
{
    if (zone.location)
        zc_emit_value(ZC_EV_ZONE_VALUE, zone.location, 0, value);
}

void zc_zone_color(zc_zone zone, uint32_t color)
{
    if (zone.location)
        zc_emit_value(ZC_EV_ZONE_COLOR, zone.location, color, 0);
}

/* ---- Messages ------------------------------------------------------------------------------- */

void zc_log(enum zc_severity severity, uint32_t color, const char *text, size_t size)
{
    zc_emit_message(severity, color, (struct zc_text){text, size}, ZC_STACK_GIVEN(0));
}

void zc_log_with(enum zc_severity severity, uint32_t color, const char *text, size_t size,
                 zc_callstack stack)
{
    zc_emit_message(severity, color, (struct zc_text){text, size}, ZC_STACK_GIVEN(stack.handle));
}

void zc_logf(enum zc_severity severity, uint32_t color, const char *format, ...)
{
    ZC_EMIT_FORMATTED(ZC_EV_MESSAGE, (uint32_t)zc_min(severity, ZC_SEVERITY_FATAL), color, format);
}

void zc_message(const char *text)
{
    zc_emit_text(ZC_EV_MESSAGE, ZC_SEVERITY_INFO, 0, zc_text_of(text));
}

void zc_messagef(const char *format, ...)
{
    ZC_EMIT_FORMATTED(ZC_EV_MESSAGE, ZC_SEVERITY_INFO, 0, format);
}

void zc_app_info(const char *text)
{
    zc_emit_named(ZC_EV_APP_INFO, text, 0, 0);
}

/* ---- Plots and frames ----------------------------------------------------------------------- */

void zc_plot(const char *name, double value)
{
    zc_emit_named(ZC_EV_PLOT_DOUBLE, name, 0, zc_load64(&value));
}

void zc_plot_float(const char *name, float value)
{
    zc_emit_named(ZC_EV_PLOT_FLOAT, name, 0, zc_load32(&value));
}

void zc_plot_int(const char *name, int64_t value)
{
    zc_emit_named(ZC_EV_PLOT_INT, name, 0, (uint64_t)value);
}

void zc_plot_config(const char *name, enum zc_plot_format format, bool step, bool fill,
                    uint32_t color)
{
    zc_emit_named(ZC_EV_PLOT_CONFIG, name, color,
                  (uint8_t)format | (uint32_t)step << 8 | (uint32_t)fill << 16);
}

/* Whether a pause has refused any mark since this set's last. Relaxed, as that time is. */
ZC_HOT bool follows_missed_marks(uint32_t set)
{
    static _Atomic uint64_t known[ZC_STRINGS_MAX];
    uint64_t missed = atomic_load_explicit(&zc_last_missed_mark, memory_order_relaxed);
    return zc_unlikely(missed) &&
           atomic_load_explicit(&known[set], memory_order_relaxed) != missed &&
           atomic_exchange_explicit(&known[set], missed, memory_order_relaxed) != missed;
}

ZC_HOT void mark_frame(const char *name)
{
    struct zc_queue *queue = zc_enter(ZC_EV_FRAME_MARK);
    if (queue) {
        uint32_t set = name ? zc_intern_constant(name) : 0;
        zc_put_value(queue, ZC_EV_FRAME_MARK, set, follows_missed_marks(set), 0);
        zc_leave(queue);
    } else if (zc_gate_bits() & ZC_GATE_PAUSED) {
        atomic_store_explicit(&zc_last_missed_mark, zc_nanoseconds(CLOCK_MONOTONIC),
                              memory_order_relaxed);
    }
}

void zc_frame_mark(void)
{
    mark_frame(NULL);
}

void zc_frame_mark_named(const char *name)
{
    mark_frame(name);
}

void zc_frame_start(const char *name)
{
    struct zc_queue *queue = zc_enter(ZC_EV_FRAME_START);
    if (queue) {
        bool unrecorded = zc_gate_bits() & ZC_GATE_CLOSED;
        zc_clock_step(); /* A frame may be handed from thread to thread, as may a section. */
        zc_put_value(queue, ZC_EV_FRAME_START, zc_intern_name(name, 0), unrecorded, 0);
        zc_leave(queue);
    }
}

void zc_frame_end(const char *name)
{
    zc_clock_step();
    zc_emit_named(ZC_EV_FRAME_END, name, 0, 0);
}

/* ---- Sections and tracks -------------------------------------------------------------------- */

zc_section zc_section_begin_and_leave(struct zc_queue *queue, uint16_t category, uint32_t name)
{
    /* Relaxed: the numbers need only differ. */
    static _Atomic uint32_t begun;
    uint32_t number = atomic_fetch_add_explicit(&begun, 2, memory_order_relaxed) + 1;
    bool recorded = zc_put_value(queue, ZC_EV_SECTION_BEGIN, name, category, number);
    zc_leave(queue);
    return (zc_section){recorded ? number : 0};
}

zc_section zc_section_begin(uint16_t category, const char *name)
{
    struct zc_queue *queue = zc_enter(ZC_EV_SECTION_BEGIN);
    return queue ? zc_section_begin_and_leave(queue, category, zc_intern_name(name, 0))
                 : (zc_section){0};
}

void zc_section_end(zc_section section)
{
    zc_clock_step();
    if (section.handle)
        zc_emit_value(ZC_EV_SECTION_END, 0, 0, section.handle);
}

void zc_section_category(uint16_t category, const char *name)
{
    struct zc_queue *queue = zc_enter(ZC_EV_SECTION_CATEGORY);
    if (queue) {
        zc_put_value(queue, ZC_EV_SECTION_CATEGORY, category, zc_intern_name(name, 0), 0);
        zc_leave(queue);
    }
}

static zc_zone put_track_edge_and_leave(struct zc_queue *queue, enum zc_kind kind,
                                        const char *track, uint32_t location, uint64_t time)
{
    zc_clock_step();
    bool recorded = zc_put_value(queue, kind, location, zc_intern_name(track, 0), time);
    zc_leave(queue);
    return (zc_zone){recorded ? location : 0};
}

zc_zone zc_track_begin(const char *track, const struct zc_source *source, uint64_t time)
{
    struct zc_queue *queue = zc_enter(ZC_EV_ZONE_BEGIN);
    if (!queue)
        return (zc_zone){0};
    return put_track_edge_and_leave(queue, ZC_EV_TRACK_BEGIN, track, zc_intern_source(source),
                                    time);
}

void zc_track_end(const char *track, zc_zone zone, uint64_t time)
{
    struct zc_queue *queue = zone.location ? zc_enter(ZC_EV_TRACK_END) : NULL;
    if (queue)
        put_track_edge_and_leave(queue, ZC_EV_TRACK_END, track, zone.location, time);
}

/* ---- Threads and fibers --------------------------------------------------------------------- */

void zc_thread_name(const char *name)
{
    zc_emit_named(ZC_EV_THREAD_NAME, name, 0, 0);
}

void zc_fiber_enter(const char *name)
{
    zc_emit_fiber_enter(name, 0);
}

void zc_fiber_leave(void)
{
    zc_emit_value(ZC_EV_FIBER_LEAVE, 0, 0, 0);
}
