/* The events that carry arguments. */
#include "client/tracks/probes.h"
#include "protocol/arguments.h"

_Static_assert(ZC_ARG_BLOB == (int)ZC_ARGUMENT_BLOB && ZC_SCOPE_GLOBAL == (int)ZC_EVENT_OF_ALL,
               "types and scopes are stored as they are");

enum {
    ARGUMENT_MAX = 12, /* The most that one takes, without its text. */
    FEW_ARGUMENTS = 8,
    SHORT_TEXT_MAX = 64,
    IDS_AT_ONCE = 1024
};

/* ---- Arguments ------------------------------------------------------------------------------ */

struct arguments {
    const struct zc_arg *list;
    size_t count;
    uint32_t label; /* Of a probe whose location found no room; it goes first, as "name". */
};

ZC_HOT bool has_text(const struct zc_arg *arg)
{
    return zc_argument_has_text((enum zc_argument_type)arg->type);
}

/* Enough for them, or ZC_TEXT_MAX. */
ZC_HOT size_t room_for(struct arguments arguments)
{
    size_t size = zc_unlikely(arguments.label) ? ZC_TEXT_MAX : 0;
    for (size_t i = 0; i < arguments.count; i++)
        size += ARGUMENT_MAX +
                (has_text(&arguments.list[i]) ? zc_min(arguments.list[i].value, ZC_TEXT_MAX) : 0);
    return zc_min(size, ZC_TEXT_MAX);
}

/* Each text leaves `reserve` bytes, so that a long one does not crowd out the numbers after it. */
static __attribute__((noinline)) uint8_t *pack_text(uint8_t *at, size_t room, size_t reserve,
                                                    struct zc_argument *argument)
{
    const size_t head = zc_argument_size(argument->type);
    const size_t shortest_cut = 8;
    struct zc_text text = argument->text;
    size_t limit = room - head - zc_min(reserve, room - head);
    if (text.size > limit && (argument->type == ZC_ARGUMENT_BLOB || limit < shortest_cut))
        text.size = argument->type == ZC_ARGUMENT_BLOB ? limit : 0;
    size_t size = zc_text_copy(at + head, text, limit);
    zc_put16(zc_put32(at, argument->name << 8 | argument->type), (uint16_t)size);
    return at + head + size;
}

static __attribute__((noinline)) uint8_t *pack_label(uint8_t *at, uint32_t label)
{
    struct zc_argument argument = {ZC_ARGUMENT_STRING, zc_intern_name("name", 0), 0,
                                   zc_names_string(zc_intern_init(), label)};
    return pack_text(at, ZC_TEXT_MAX / 2, 0, &argument);
}

/* Returns the end of what it wrote, which is `room` bytes at most. */
ZC_HOT uint8_t *pack(uint8_t *at, size_t room, struct arguments arguments)
{
    const uint8_t *end = at + room;
    if (zc_unlikely(arguments.label))
        at = pack_label(at, arguments.label);
    for (size_t i = 0; i < arguments.count && end - at >= ARGUMENT_MAX; i++) {
        const struct zc_arg *arg = &arguments.list[i];
        uint32_t name = zc_intern_constant(arg->name);
        enum zc_argument_type type = (unsigned)arg->type < ZC_ARGUMENT_TYPES
                                         ? (enum zc_argument_type)arg->type
                                         : ZC_ARGUMENT_NULL;
        if (zc_argument_has_text(type)) {
            struct zc_argument argument = {type, name, 0, {arg->data, arg->data ? arg->value : 0}};
            at = pack_text(at, (size_t)(end - at), ARGUMENT_MAX * (arguments.count - i - 1),
                           &argument);
        } else {
            zc_put64(zc_put32(at, name << 8 | type), arg->value);
            at += zc_argument_size(type);
        }
    }
    return at;
}

/* Writes all of a record but its head, and returns its end. */
ZC_HOT uint8_t *put_body(uint8_t *record, size_t room, uint32_t aux, uint64_t value,
                         struct arguments arguments)
{
    uint8_t *text = record + ZC_TEXT_RECORD_SIZE;
    uint8_t *end = pack(text, room, arguments);
    zc_put32(zc_put64(zc_put32(record + ZC_EDGE_SIZE, aux), value), (uint32_t)(end - text));
    return end;
}

/* Records an event and leaves the queue. */
static bool put_and_leave(struct zc_queue *queue, struct zc_event event, struct arguments arguments)
{
    size_t room = room_for(arguments);
    uint8_t *record = zc_start_record(queue, event.kind, event.id, ZC_TEXT_RECORD_SIZE + room);
    if (record)
        zc_tail_publish(&queue->tail, put_body(record, room, event.aux, event.value, arguments));
    zc_leave(queue);
    return record != NULL;
}

/* The same for one without arguments, if that takes nothing but a few stores. */
ZC_HOT void put_bare(struct zc_tail *tail, uint8_t *record, enum zc_kind kind, zc_async span)
{
    zc_put_head(record, span.location, kind, zc_read_counter());
    zc_tail_publish(tail, put_body(record, 0, 0, span.id, (struct arguments){0}));
    zc_tail_leave(tail);
}

ZC_HOT struct zc_queue *enter(zc_probe probe, enum zc_kind kind)
{
    return zc_is_on_(probe.off_) ? zc_enter(kind) : NULL;
}

#define ARGUMENTS(probe) ((struct arguments){args, count, (probe).label_})
#define EVENT(...) ((struct zc_event){__VA_ARGS__})

/* ---- Zones ---------------------------------------------------------------------------------- */

void zc_zone_args(zc_zone zone, const struct zc_arg *args, size_t count)
{
    struct zc_queue *queue = zone.location && count ? zc_enter(ZC_EV_ZONE_ARGUMENTS) : NULL;
    if (queue)
        put_and_leave(queue, EVENT(.kind = ZC_EV_ZONE_ARGUMENTS, .id = zone.location),
                      (struct arguments){args, count, 0});
}

static __attribute__((noinline)) zc_zone begin_zone_slow(zc_probe probe, const struct zc_arg *args,
                                                         size_t count)
{
    struct zc_queue *queue = zc_enter(ZC_EV_ZONE_BEGIN);
    if (!queue)
        return (zc_zone){0};
    zc_zone zone = {zc_begin_and_leave(queue, probe.location, 0,
                                       zc_names_string(zc_intern_init(), probe.label_))};
    zc_zone_args(zone, args, count);
    return zone;
}

/* The usual case of pack(): known types, and short texts. Returns null for any other. */
ZC_HOT uint8_t *try_pack(uint8_t *at, const struct zc_arg *arg, size_t count)
{
    for (const struct zc_arg *end = arg + count; arg != end; arg++) {
        enum zc_argument_type type = (enum zc_argument_type)arg->type;
        uint32_t name = zc_intern_constant(arg->name);
        if (zc_unlikely((unsigned)type >= ZC_ARGUMENT_TYPES))
            return NULL;
        zc_put64(zc_put32(at, name << 8 | type), arg->value);
        at += zc_argument_size(type);
        if (zc_argument_has_text(type)) {
            if (zc_unlikely(arg->value > SHORT_TEXT_MAX || !arg->data))
                return NULL;
            at = zc_copy_short(at, arg->data, arg->value);
        }
    }
    return at;
}

zc_zone zc_probe_zone(zc_probe probe, const struct zc_arg *args, size_t count)
{
    if (!zc_is_on_(probe.off_))
        return (zc_zone){0};
    const size_t head = ZC_EDGE_SIZE + sizeof(uint16_t);
    uint8_t *record;
    struct zc_tail *tail =
        probe.label_ || count > FEW_ARGUMENTS
            ? NULL
            : zc_try_enter(head + count * (ARGUMENT_MAX + SHORT_TEXT_MAX), &record);
    if (!tail)
        return begin_zone_slow(probe, args, count);
    zc_put_head(record, probe.location, count ? ZC_EV_ZONE_BEGIN_WITH_ARGUMENTS : ZC_EV_ZONE_BEGIN,
                zc_read_counter());
    uint8_t *end = try_pack(record + head, args, count);
    if (end) {
        zc_put16(record + ZC_EDGE_SIZE, (uint16_t)(end - record - head));
        zc_tail_publish(tail, count ? end : record + ZC_EDGE_SIZE);
    }
    zc_tail_leave(tail);
    return end ? (zc_zone){probe.location} : begin_zone_slow(probe, args, count);
}

/* ---- Instants, complete spans and flows ----------------------------------------------------- */

void zc_probe_instant(enum zc_scope scope, zc_probe probe, const struct zc_arg *args, size_t count)
{
    struct zc_queue *queue = enter(probe, ZC_EV_INSTANT);
    uint32_t aux = (unsigned)scope <= ZC_SCOPE_GLOBAL ? scope : ZC_SCOPE_THREAD;
    if (queue)
        put_and_leave(queue, EVENT(.kind = ZC_EV_INSTANT, .id = probe.location, .aux = aux),
                      ARGUMENTS(probe));
}

uint64_t zc_now(void)
{
    return zc_nanoseconds(CLOCK_MONOTONIC);
}

void zc_probe_complete(uint64_t begin, uint64_t end, zc_probe probe, const struct zc_arg *args,
                       size_t count)
{
    struct zc_queue *queue = enter(probe, ZC_EV_COMPLETE);
    if (!queue)
        return;
    struct arguments arguments = ARGUMENTS(probe);
    size_t room = room_for(arguments);
    uint8_t *record =
        zc_start_record(queue, ZC_EV_COMPLETE, probe.location, ZC_TEXT_RECORD_SIZE + room);
    if (record) {
        zc_put_head(record, probe.location, ZC_EV_COMPLETE, end);
        zc_tail_publish(&queue->tail, put_body(record, room, 0, begin, arguments));
    }
    zc_leave(queue);
}

void zc_probe_flow(enum zc_flow_phase phase, uint64_t id, zc_probe probe, const struct zc_arg *args,
                   size_t count)
{
    struct zc_queue *queue = enter(probe, ZC_EV_FLOW_BEGIN);
    if (!queue)
        return;
    if (phase != ZC_FLOW_BEGINS)
        zc_clock_step(); /* The flow was handed over from another thread, most likely. */
    put_and_leave(queue,
                  EVENT(.kind = ZC_EV_FLOW_BEGIN + zc_min(phase, ZC_FLOW_ENDS),
                        .id = probe.location, .value = id),
                  ARGUMENTS(probe));
}

/* ---- Async spans ---------------------------------------------------------------------------- */

static uint64_t take_ids(uint64_t count)
{
    /* Relaxed: it publishes nothing. */
    static _Atomic uint64_t next = ZC_FIRST_CHOSEN_ID;
    return atomic_fetch_add_explicit(&next, count, memory_order_relaxed);
}

uint64_t zc_new_id(void)
{
    return take_ids(1);
}

ZC_HOT zc_async new_span(struct zc_queue *queue, uint64_t id, zc_probe probe)
{
    if (!id && zc_unlikely(queue->next_id == queue->ids_end)) {
        queue->next_id = take_ids(IDS_AT_ONCE);
        queue->ids_end = queue->next_id + IDS_AT_ONCE;
    }
    return (zc_async){id ? id : queue->next_id++, probe.location, (uint32_t)queue->serial};
}

static __attribute__((noinline)) zc_async begin_span_slow(uint64_t id, zc_probe probe,
                                                          const struct zc_arg *args, size_t count)
{
    struct zc_queue *queue = zc_enter(ZC_EV_ASYNC_BEGIN);
    if (!queue)
        return zc_no_async();
    zc_async span = new_span(queue, id, probe);
    bool recorded = put_and_leave(
        queue, EVENT(.kind = ZC_EV_ASYNC_BEGIN, .id = span.location, .value = span.id),
        ARGUMENTS(probe));
    return recorded ? span : zc_no_async();
}

zc_async zc_probe_async(uint64_t id, zc_probe probe, const struct zc_arg *args, size_t count)
{
    if (!zc_is_on_(probe.off_))
        return zc_no_async();
    uint8_t *record;
    struct zc_tail *tail =
        count || probe.label_ ? NULL : zc_try_enter(ZC_TEXT_RECORD_SIZE, &record);
    if (!tail)
        return begin_span_slow(id, probe, args, count);
    zc_async span = new_span((struct zc_queue *)tail, id, probe);
    put_bare(tail, record, ZC_EV_ASYNC_BEGIN, span);
    return span;
}

/* After a hand-over, the time must be later than the begin's, and a plain read can run ahead. */
ZC_HOT void follow(const struct zc_queue *queue, zc_async span)
{
    if (span.home_ != (uint32_t)queue->serial)
        zc_clock_step();
}

void zc_probe_async_instant(zc_async span, zc_probe probe, const struct zc_arg *args, size_t count)
{
    struct zc_queue *queue = span.location ? enter(probe, ZC_EV_ASYNC_INSTANT) : NULL;
    if (!queue)
        return;
    follow(queue, span);
    put_and_leave(queue,
                  EVENT(.kind = ZC_EV_ASYNC_INSTANT, .id = span.location, .aux = probe.location,
                        .value = span.id),
                  ARGUMENTS(probe));
}

static __attribute__((noinline)) void end_span_slow(zc_async span, const struct zc_arg *args,
                                                    size_t count)
{
    struct zc_queue *queue = zc_enter(ZC_EV_ASYNC_END);
    if (!queue)
        return;
    follow(queue, span);
    put_and_leave(queue, EVENT(.kind = ZC_EV_ASYNC_END, .id = span.location, .value = span.id),
                  (struct arguments){args, count, 0});
}

void zc_async_end(zc_async span, const struct zc_arg *args, size_t count)
{
    if (!span.location)
        return;
    uint8_t *record;
    struct zc_tail *tail = count ? NULL : zc_try_enter(ZC_TEXT_RECORD_SIZE, &record);
    if (!tail) {
        end_span_slow(span, args, count);
        return;
    }
    follow((struct zc_queue *)tail, span);
    put_bare(tail, record, ZC_EV_ASYNC_END, span);
}
