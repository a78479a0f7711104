/*
 * How every interface records an event: zc_enter(), then any interning, zc_put_…(), zc_leave().
 * The zc_emit_…() functions are those steps for the common shapes.
 */
#ifndef ZC_CLIENT_EMIT_H
#define ZC_CLIENT_EMIT_H

#include "client/callstack.h"
#include "client/clock.h"
#include "client/intern.h"
#include "client/queue.h"

/* Events that close, name or configure something are wanted during a pause too. */
ZC_HOT uint32_t zc_refusing_bits(enum zc_kind kind)
{
    switch (kind) {
    case ZC_EV_ZONE_BEGIN:
    case ZC_EV_MESSAGE:
    case ZC_EV_PLOT_INT:
    case ZC_EV_PLOT_FLOAT:
    case ZC_EV_PLOT_DOUBLE:
    case ZC_EV_FRAME_MARK:
    case ZC_EV_ALLOC:
    case ZC_EV_LOCK_MARK:
    case ZC_EV_IMAGE:
    case ZC_EV_SECTION_BEGIN:
    case ZC_EV_INSTANT:
    case ZC_EV_ASYNC_BEGIN:
    case ZC_EV_ASYNC_INSTANT:
    case ZC_EV_FLOW_BEGIN ... ZC_EV_BLOB:
        return ZC_GATE_CLOSED;
    default:
        return ZC_GATE_STOPPED;
    }
}

ZC_HOT bool zc_is_annotation(enum zc_kind kind)
{
    return (kind >= ZC_EV_ZONE_TEXT && kind <= ZC_EV_ZONE_VALUE) || kind == ZC_EV_ZONE_ARGUMENTS;
}

ZC_HOT bool zc_has_text(enum zc_kind kind)
{
    return kind == ZC_EV_ZONE_TEXT || kind == ZC_EV_ZONE_NAME || kind == ZC_EV_MESSAGE ||
           kind == ZC_EV_ALLOC || kind == ZC_EV_GPU_CALIBRATE || kind == ZC_EV_IMAGE_DATA ||
           kind == ZC_EV_ZONE_ARGUMENTS || kind == ZC_EV_INSTANT ||
           (kind >= ZC_EV_ASYNC_BEGIN && kind <= ZC_EV_BLOB);
}

/* Starts the profiler, wakes the loop and gives the thread a queue, as far as each is needed. */
__attribute__((cold)) struct zc_queue *zc_enter_slow(uint32_t refusing_bits);

/* Takes the calling thread's queue. Returns null if an event of this kind is not to be recorded. */
ZC_HOT struct zc_queue *zc_enter(enum zc_kind kind)
{
    uint32_t gate = zc_gate_bits();
    struct zc_tail *tail = zc_thread_tail;
    if (gate & zc_refusing_bits(kind))
        return NULL;
    if (zc_unlikely(gate & (ZC_GATE_UNSTARTED | ZC_GATE_ASLEEP)) || !zc_tail_enter(tail))
        return zc_enter_slow(zc_refusing_bits(kind));
    return (struct zc_queue *)tail;
}

ZC_HOT void zc_leave(struct zc_queue *queue)
{
    zc_tail_leave(&queue->tail);
}

/* Returns where the record goes, with its head written; or null if it was dropped. */
ZC_HOT uint8_t *zc_start_record(struct zc_queue *queue, enum zc_kind kind, uint32_t id, size_t size)
{
    uint8_t *record;
    if (zc_unlikely(!zc_tail_has_room(&queue->tail, size, &record)) &&
        !(record = zc_queue_extend(queue, size, kind, id)))
        return NULL;

    zc_put_head(record, id, kind, zc_is_annotation(kind) ? 0 : zc_ticks());
    return record;
}

ZC_HOT bool zc_put_edge(struct zc_queue *queue, enum zc_kind kind, uint32_t location)
{
    uint8_t *record = zc_start_record(queue, kind, location, ZC_EDGE_SIZE);
    if (record)
        zc_tail_publish(&queue->tail, record + ZC_EDGE_SIZE);
    return record != NULL;
}

ZC_HOT bool zc_put_value(struct zc_queue *queue, enum zc_kind kind, uint32_t id, uint32_t aux,
                         uint64_t value)
{
    uint8_t *record = zc_start_record(queue, kind, id, ZC_RECORD_SIZE);
    if (record)
        zc_tail_publish(&queue->tail, zc_put64(zc_put32(record + ZC_EDGE_SIZE, aux), value));
    return record != NULL;
}

/* For the kinds that have text, even if it is empty. */
ZC_HOT void zc_put_full(struct zc_queue *queue, enum zc_kind kind, uint32_t id, uint32_t aux,
                        uint64_t value, struct zc_text text)
{
    uint8_t *record =
        zc_start_record(queue, kind, id, ZC_TEXT_RECORD_SIZE + zc_min(text.size, ZC_TEXT_MAX));
    if (!record)
        return;
    size_t size = zc_text_copy(record + ZC_TEXT_RECORD_SIZE, text, ZC_TEXT_MAX);
    uint8_t *at = zc_put64(zc_put32(record + ZC_EDGE_SIZE, aux), value);
    zc_tail_publish(&queue->tail, zc_put32(at, (uint32_t)size) + size);
}

ZC_HOT void zc_put_text(struct zc_queue *queue, enum zc_kind kind, uint32_t id, uint32_t aux,
                        struct zc_text text)
{
    zc_put_full(queue, kind, id, aux, 0, text);
}

/* A stack that the program has already, or one to be captured from the API function's caller. */
struct zc_stack_request {
    uint32_t handle;
    int depth;
    const void *caller;
};

#define ZC_STACK_GIVEN(handle) ((struct zc_stack_request){handle, 0, NULL})
#define ZC_STACK_HERE(depth) ((struct zc_stack_request){0, depth, __builtin_return_address(0)})

ZC_HOT uint32_t zc_requested_stack(struct zc_stack_request request)
{
    return zc_unlikely(request.depth > 0) ? zc_capture_stack(request.depth, request.caller)
                                          : request.handle;
}

ZC_HOT void zc_emit_message(enum zc_severity severity, uint32_t color, struct zc_text text,
                            struct zc_stack_request request)
{
    struct zc_queue *queue = zc_enter(ZC_EV_MESSAGE);
    if (queue) {
        zc_put_full(queue, ZC_EV_MESSAGE, (uint32_t)zc_min(severity, ZC_SEVERITY_FATAL), color,
                    zc_requested_stack(request), text);
        zc_leave(queue);
    }
}

ZC_HOT void zc_emit_value(enum zc_kind kind, uint32_t id, uint32_t aux, uint64_t value)
{
    struct zc_queue *queue = zc_enter(kind);
    if (queue) {
        zc_put_value(queue, kind, id, aux, value);
        zc_leave(queue);
    }
}

ZC_HOT void zc_emit_text(enum zc_kind kind, uint32_t id, uint32_t aux, struct zc_text text)
{
    struct zc_queue *queue = zc_enter(kind);
    if (queue) {
        zc_put_text(queue, kind, id, aux, text);
        zc_leave(queue);
    }
}

/* An event whose `id` is a name. */
ZC_HOT void zc_emit_named(enum zc_kind kind, const char *name, uint32_t aux, uint64_t value)
{
    struct zc_queue *queue = zc_enter(kind);
    if (queue) {
        zc_put_value(queue, kind, zc_intern_constant(name), aux, value);
        zc_leave(queue);
    }
}

/* The serial number of the queue that last entered each fiber, by name. */
extern _Atomic uint64_t zc_fiber_homes[ZC_STRINGS_MAX];

/* For `identity`, see zc_intern_name(). */
ZC_HOT void zc_emit_fiber_enter(const char *name, uintptr_t identity)
{
    struct zc_queue *queue = zc_enter(ZC_EV_FIBER_ENTER);
    if (!queue)
        return;

    /*
     * After a hand-over, the time must be later than the other thread's leave, and a plain read of
     * the counter can run ahead. Relaxed: the program's own hand-over orders the store and the
     * load.
     */
    uint32_t fiber = zc_intern_name(name, identity);
    bool moved =
        atomic_load_explicit(&zc_fiber_homes[fiber], memory_order_relaxed) != queue->serial;
    if (moved) {
        atomic_store_explicit(&zc_fiber_homes[fiber], queue->serial, memory_order_relaxed);
        zc_clock_step();
    }
    zc_put_value(queue, ZC_EV_FIBER_ENTER, fiber, 0, moved);
    zc_leave(queue);
}

/* Begins a zone and leaves the queue. `label` is shown if the location found no room. */
ZC_HOT uint32_t zc_begin_and_leave(struct zc_queue *queue, uint32_t location, uint32_t stack,
                                   struct zc_text label)
{
    if (stack ? !zc_put_value(queue, ZC_EV_ZONE_BEGIN_WITH_STACK, location, stack, 0)
              : !zc_put_edge(queue, ZC_EV_ZONE_BEGIN, location))
        location = 0;
    if (zc_unlikely(location == ZC_LOCATION_OVERFLOW))
        zc_put_text(queue, ZC_EV_ZONE_NAME, location, 0, label);
    zc_leave(queue);
    return location;
}

static inline struct zc_text zc_source_label(const struct zc_source *source)
{
    return source->name_size ? (struct zc_text){source->name, source->name_size}
                             : (struct zc_text){source->function, source->function_size};
}

/* Enters the queue, if the gate is clear and `size` bytes fit at *record. Or returns null. */
ZC_HOT struct zc_tail *zc_try_enter(size_t size, uint8_t **record)
{
    struct zc_tail *tail = zc_thread_tail;
    if (zc_unlikely(zc_gate_bits()))
        return NULL;
    zc_race_point("past the gate");
    if (!zc_tail_enter(tail))
        return NULL;
    if (zc_unlikely(!zc_tail_has_room(tail, size, record))) {
        zc_tail_leave(tail);
        return NULL;
    }
    if (!tail)
        __builtin_unreachable(); /* So that the caller's test costs nothing. */
    return tail;
}

/* Records an edge, if that takes nothing but a few stores. */
ZC_HOT bool zc_try_edge(enum zc_kind kind, uint32_t location)
{
    uint8_t *record;
    struct zc_tail *tail = zc_try_enter(ZC_EDGE_SIZE, &record);
    if (!tail)
        return false;
    zc_put_head(record, location, kind, zc_read_counter());
    zc_tail_publish(tail, record + ZC_EDGE_SIZE);
    zc_tail_leave(tail);
    return true;
}

void zc_end_slow(uint32_t location);

ZC_HOT void zc_emit_end(uint32_t location)
{
    if (!zc_try_edge(ZC_EV_ZONE_END, location))
        zc_end_slow(location);
}

/* The location of a site, which remembers it. The caller has entered its queue. */
uint32_t zc_site_location(struct zc_site *site);

/* What a zone is labelled with if its location found no room. */
static inline struct zc_text zc_overflow_label(uint32_t location, const char *name,
                                               const char *function)
{
    if (location != ZC_LOCATION_OVERFLOW)
        return zc_text_of(NULL);
    return zc_text_of(name && *name ? name : function);
}

#endif
