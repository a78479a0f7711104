/* The frequent packets, without protobuf-c. The fields are trace.proto's, in order of number. */
#include "formats/export/perfetto.h"

enum wire_type {
    VARINT,
    FIXED64,
    SIZED
};

ZC_HOT uint8_t *put_tag(uint8_t *at, unsigned field, enum wire_type type)
{
    return zc_put_varint(at, field << 3 | type);
}

ZC_HOT uint8_t *put_number(uint8_t *at, unsigned field, uint64_t value)
{
    return zc_put_varint(put_tag(at, field, VARINT), value);
}

ZC_HOT uint8_t *put_text(uint8_t *at, unsigned field, struct zc_text text)
{
    return zc_copy(zc_put_varint(put_tag(at, field, SIZED), text.size), text.data, text.size);
}

/* Returns where the message starts. One byte before that is kept for its size. */
ZC_HOT uint8_t *open_message(uint8_t *at, unsigned field)
{
    return put_tag(at, field, SIZED) + 1;
}

static uint8_t *close_long_message(uint8_t *start, size_t size)
{
    uint8_t head[10];
    size_t head_size = (size_t)(zc_put_varint(head, size) - head);
    memmove(start - 1 + head_size, start, size);
    return zc_put(start - 1, head, head_size) + size;
}

ZC_HOT uint8_t *close_message(uint8_t *start, uint8_t *end)
{
    size_t size = (size_t)(end - start);
    if (zc_unlikely(size >= 0x80))
        return close_long_message(start, size);
    start[-1] = (uint8_t)size;
    return end;
}

static uint8_t *put_annotation(uint8_t *at, const struct zc_value *value)
{
    uint8_t *start = open_message(at, 4);
    at = put_number(start, 1, value->name->number);
    switch (value->type) {
    case ZC_ARGUMENT_BOOL:
        at = put_number(at, 2, value->bits != 0);
        break;
    case ZC_ARGUMENT_INT32:
    case ZC_ARGUMENT_INT64:
        at = put_number(at, 4, value->bits);
        break;
    case ZC_ARGUMENT_DOUBLE:
        at = zc_put64(put_tag(at, 5, FIXED64), value->bits);
        break;
    case ZC_ARGUMENT_NULL:
    case ZC_ARGUMENT_STRING:
        at = value->term ? put_number(at, 17, value->term->number)
                         : put_text(at, 6, zc_perfetto_string(value));
        break;
    case ZC_ARGUMENT_POINTER:
        at = put_number(at, 7, value->bits);
        break;
    default:
        at = put_number(at, 3, value->bits);
    }
    return close_message(start, at);
}

ZC_HOT uint8_t *put_slice(uint8_t *at, const struct zc_perfetto_event *event, uint64_t log_iid)
{
    const struct zc_caption *caption = event->caption;
    if (caption && caption->category)
        at = put_number(at, 3, caption->category->number);
    for (size_t i = 0; i < event->value_count; i++)
        at = put_annotation(at, &event->values[i]);
    at = put_number(at, 9, event->type);
    if (caption && !event->name.data)
        at = put_number(at, 10, caption->name->number);
    at = put_number(at, 11, event->track);
    if (event->priority) {
        uint8_t *log = open_message(at, 21);
        at = close_message(log, put_number(put_number(log, 2, log_iid), 3, event->priority));
    }
    if (event->name.data)
        at = put_text(at, 23, event->name);
    if (caption && caption->file)
        at = put_number(at, 34, caption->number);
    for (size_t i = 0; i < event->leaving.count; i++)
        at = zc_put64(put_tag(at, 47, FIXED64), event->leaving.ids[i]);
    for (size_t i = 0; i < event->reaching.count; i++)
        at = zc_put64(put_tag(at, 48, FIXED64), event->reaching.ids[i]);
    return at;
}

ZC_HOT uint8_t *put_count(uint8_t *at, const struct zc_perfetto_event *event)
{
    at = put_number(put_number(at, 9, event->type), 11, event->track);
    return event->values->type == ZC_ARGUMENT_DOUBLE
               ? zc_put64(put_tag(at, 44, FIXED64), event->values->bits)
               : put_number(at, 30, event->values->bits);
}

void zc_perfetto_put_event(struct zc_perfetto *perfetto, const struct zc_perfetto_event *event)
{
    uint8_t *packet = open_message(zc_spool_room(&perfetto->spool), 1);
    uint8_t *at = put_number(put_number(packet, 8, event->time), 10, ZC_PERFETTO_SEQUENCE);
    uint8_t *start = open_message(at, 11);
    at = close_message(start, event->type == PF__TRACK_EVENT__TYPE__COUNTER
                                  ? put_count(start, event)
                                  : put_slice(start, event, perfetto->last_iid));
    if (event->priority) {
        uint8_t *interned = open_message(at, 12);
        uint8_t *body = open_message(interned, 20);
        at = put_text(put_number(body, 1, perfetto->last_iid), 2, event->name);
        at = close_message(interned, close_message(body, at));
    }
    if (event->caption || event->value_count)
        at = put_number(at, 13, ZC_PERFETTO_NEEDS_STATE);
    zc_spool_commit(&perfetto->spool, close_message(packet, at));
}

void zc_perfetto_put_sample(struct zc_perfetto *perfetto, uint64_t time,
                            const Pf__PerfSample *sample)
{
    uint8_t *packet = open_message(zc_spool_room(&perfetto->spool), 1);
    uint8_t *at = put_number(put_number(packet, 8, time), 10, ZC_PERFETTO_SEQUENCE);
    uint8_t *start = open_message(put_number(at, 13, ZC_PERFETTO_NEEDS_STATE), 66);
    at = put_number(put_number(put_number(start, 1, sample->cpu), 2, sample->pid), 3, sample->tid);
    at = put_number(put_number(at, 4, sample->callstack_iid), 5, sample->cpu_mode);
    zc_spool_commit(&perfetto->spool, close_message(packet, close_message(start, at)));
}

/* Both kinds of event give a thread as three fields in a row. */
static uint8_t *put_task(uint8_t *at, unsigned field, ProtobufCBinaryData name, int64_t id,
                         int64_t priority)
{
    at = put_text(at, field, (struct zc_text){(const char *)name.data, name.len});
    return put_number(put_number(at, field + 1, (uint64_t)id), field + 2, (uint64_t)priority);
}

void zc_perfetto_put_scheduling(struct zc_perfetto *perfetto, const Pf__SchedBundle *bundle)
{
    const Pf__SchedSwitch *change = bundle->event->sched_switch;
    const Pf__SchedWaking *waking = bundle->event->sched_waking;
    uint8_t *packet = open_message(zc_spool_room(&perfetto->spool), 1);
    uint8_t *events = open_message(packet, 1);
    uint8_t *event = open_message(put_number(events, 1, bundle->cpu), 2);
    uint8_t *at = put_number(put_number(event, 1, bundle->event->timestamp), 2, bundle->event->pid);
    uint8_t *body = change ? open_message(at, 4) : open_message(at, 20);
    if (change) {
        at = put_task(body, 1, change->prev_comm, change->prev_pid, change->prev_prio);
        at = put_number(at, 4, (uint64_t)change->prev_state);
        at = put_task(at, 5, change->next_comm, change->next_pid, change->next_prio);
    } else {
        at = put_task(body, 1, waking->comm, waking->pid, waking->prio);
        at = put_number(at, 5, (uint64_t)waking->target_cpu);
    }
    at = close_message(events, close_message(event, close_message(body, at)));
    at = put_number(at, 10, ZC_PERFETTO_SEQUENCE);
    zc_spool_commit(&perfetto->spool, close_message(packet, at));
}
