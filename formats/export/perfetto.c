/* Perfetto's protobuf format: tracks, and the events on them. */
#include "formats/export/perfetto.h"

#include "protocol/descriptor.h"
#include "protocol/memory.h"

#include <math.h>

enum {
    PACKET_TAG = 0x0a,
    STATE_CLEARED = 1,
    PRIORITY_VERBOSE = 2, /* Our severities go up from here in step. */
    PRIORITY_FATAL = 7
};

/* Bits of a term's `told`: the tables that have it. */
enum table {
    CATEGORIES = 1,
    EVENT_NAMES = 2,
    VALUE_NAMES = 4,
    STRINGS = 8
};

/* Rows have their numbers as uuids. */
static const uint64_t GLOBAL_TRACK = 1ULL << 32;

void zc_perfetto_pack(struct zc_perfetto *perfetto, Pf__Packet *packet)
{
    ZC_SET(*packet, sequence_id, ZC_PERFETTO_SEQUENCE);
    uint8_t *at = zc_put8(zc_spool_room(&perfetto->spool), PACKET_TAG);
    at = zc_put_varint(at, pf__packet__get_packed_size(packet));
    zc_spool_commit(&perfetto->spool, at + pf__packet__pack(packet, at));
}

/* ---- Interning ------------------------------------------------------------------------------ */

void zc_perfetto_intern(struct zc_perfetto *perfetto, Pf__Interned *interned)
{
    Pf__Packet packet = PF__PACKET__INIT;
    packet.interned = interned;
    ZC_SET(packet, sequence_flags, ZC_PERFETTO_NEEDS_STATE);
    zc_perfetto_pack(perfetto, &packet);
}

void zc_perfetto_intern_text(struct zc_perfetto *perfetto, size_t field, uint64_t iid,
                             struct zc_text text)
{
    Pf__Interned interned = PF__INTERNED__INIT;
    Pf__Text entry = PF__TEXT__INIT;
    ZC_SET(entry, iid, iid);
    ZC_SET(entry, text, zc_perfetto_bytes(text));
    *(Pf__Text **)((char *)&interned + field) = &entry;
    zc_perfetto_intern(perfetto, &interned);
}

ZC_HOT void tell_term(struct zc_perfetto *perfetto, struct zc_term *term, enum table table)
{
    static const size_t fields[] = {[CATEGORIES] = offsetof(Pf__Interned, category),
                                    [EVENT_NAMES] = offsetof(Pf__Interned, event_name),
                                    [VALUE_NAMES] = offsetof(Pf__Interned, annotation_name),
                                    [STRINGS] = offsetof(Pf__Interned, annotation_string)};
    if (!term || zc_likely(term->told & table))
        return;
    term->told |= table;
    zc_perfetto_intern_text(perfetto, fields[table], term->number, term->text);
}

static void tell_caption(struct zc_perfetto *perfetto, struct zc_caption *caption)
{
    caption->told = true;
    tell_term(perfetto, caption->name, EVENT_NAMES);
    tell_term(perfetto, caption->category, CATEGORIES);
    if (!caption->file)
        return;
    Pf__SourceLocation source = PF__SOURCE_LOCATION__INIT;
    ZC_SET(source, iid, caption->number);
    ZC_SET(source, file, zc_perfetto_bytes(caption->file->text));
    if (caption->function)
        ZC_SET(source, function, zc_perfetto_bytes(caption->function->text));
    ZC_SET(source, line, caption->line);
    Pf__Interned interned = PF__INTERNED__INIT;
    interned.source_location = &source;
    zc_perfetto_intern(perfetto, &interned);
}

/* ---- Tracks --------------------------------------------------------------------------------- */

static struct zc_text text_of(const struct zc_term *term)
{
    return term ? term->text : zc_text_of(NULL);
}

static void put_descriptor(struct zc_perfetto *perfetto, size_t size)
{
    Pf__Packet packet = PF__PACKET__INIT;
    ZC_SET(packet, track_descriptor, ((ProtobufCBinaryData){size, perfetto->track}));
    zc_perfetto_pack(perfetto, &packet);
}

static void put_track(struct zc_perfetto *perfetto, const struct zc_row *row, uint64_t uuid,
                      const struct zc_term *label)
{
    Pf__Track track = PF__TRACK__INIT;
    Pf__Process process = PF__PROCESS__INIT;
    Pf__Thread thread = PF__THREAD__INIT;
    ProtobufCBinaryData name = zc_perfetto_bytes(text_of(row->name));
    ZC_SET(track, uuid, uuid);
    if (row->kind == ZC_ROW_PROCESS) {
        track.process = &process;
        ZC_SET(process, pid, (int32_t)row->pid);
        if (row->name)
            ZC_SET(process, name, name);
        if (label)
            ZC_SET(process, label, zc_perfetto_bytes(label->text));
    } else if (row->kind == ZC_ROW_THREAD) {
        track.thread = &thread;
        ZC_SET(thread, pid, (int32_t)row->pid);
        ZC_SET(thread, tid, (int32_t)row->tid);
        if (row->name)
            ZC_SET(thread, name, name);
    } else {
        ZC_SET(track, name, name);
        if (row->parent)
            ZC_SET(track, parent_uuid, row->parent->number);
    }
    put_descriptor(perfetto, pf__track__pack(&track, perfetto->track));
}

static void describe(struct zc_timeline_writer *writer, struct zc_row *row)
{
    struct zc_perfetto *perfetto = (struct zc_perfetto *)writer;
    if (row->kind != ZC_ROW_COUNTER) {
        put_track(perfetto, row, row->number, NULL);
        return;
    }
    struct zc_track_descriptor counter = {.uuid = row->number,
                                          .parent_uuid = row->parent ? row->parent->number : 0,
                                          .name = text_of(row->name),
                                          .unit_name = text_of(row->unit_name),
                                          .category = text_of(row->category),
                                          .info = row->info};
    put_descriptor(perfetto,
                   zc_track_descriptor_write(&counter, perfetto->track, sizeof perfetto->track));
}

static void label(struct zc_timeline_writer *writer, struct zc_row *process, struct zc_term *text)
{
    put_track((struct zc_perfetto *)writer, process, process->number, text);
}

static uint64_t track_in_scope(struct zc_perfetto *perfetto, const struct zc_row *row,
                               enum zc_event_scope scope)
{
    if (scope == ZC_EVENT_OF_ALL) {
        struct zc_term name = {.text = zc_text_of("Global events")};
        if (!perfetto->has_global_track)
            put_track(perfetto, &(struct zc_row){ZC_ROW_LANE, .name = &name}, GLOBAL_TRACK, NULL);
        perfetto->has_global_track = true;
        return GLOBAL_TRACK;
    }
    while (scope == ZC_EVENT_OF_PROCESS && row->parent)
        row = row->parent;
    return row->number;
}

/* ---- Events --------------------------------------------------------------------------------- */

static Pf__Annotation annotation_of(const struct zc_value *value)
{
    Pf__Annotation annotation = PF__ANNOTATION__INIT;
    ZC_SET(annotation, name_iid, value->name->number);
    switch (value->type) {
    case ZC_ARGUMENT_BOOL:
        ZC_SET(annotation, bool_value, value->bits != 0);
        break;
    case ZC_ARGUMENT_INT32:
    case ZC_ARGUMENT_INT64:
        ZC_SET(annotation, int_value, (int64_t)value->bits);
        break;
    case ZC_ARGUMENT_DOUBLE:
        ZC_SET(annotation, double_value, zc_double_of(value->bits));
        break;
    case ZC_ARGUMENT_NULL:
    case ZC_ARGUMENT_STRING:
        if (value->term)
            ZC_SET(annotation, string_value_iid, value->term->number);
        else
            ZC_SET(annotation, string_value, zc_perfetto_bytes(zc_perfetto_string(value)));
        break;
    case ZC_ARGUMENT_POINTER:
        ZC_SET(annotation, pointer_value, value->bits);
        break;
    default:
        ZC_SET(annotation, uint_value, value->bits);
    }
    return annotation;
}

static void fill_slice(struct zc_perfetto *perfetto, Pf__TrackEvent *message,
                       const struct zc_perfetto_event *event)
{
    const struct zc_caption *caption = event->caption;
    if (caption && caption->category)
        ZC_SET(*message, category_iid, caption->category->number);
    if (caption && caption->file)
        ZC_SET(*message, source_location_iid, caption->number);
    if (event->name.data)
        ZC_SET(*message, name, zc_perfetto_bytes(event->name));
    else if (caption)
        ZC_SET(*message, name_iid, caption->name->number);
    for (size_t i = 0; i < event->value_count; i++) {
        perfetto->annotations[i] = annotation_of(&event->values[i]);
        perfetto->annotation_list[i] = &perfetto->annotations[i];
    }
    message->annotations = perfetto->annotation_list;
    message->n_annotations = event->value_count;
    message->flow_ids = (uint64_t *)event->leaving.ids;
    message->n_flow_ids = event->leaving.count;
    message->terminating_flow_ids = (uint64_t *)event->reaching.ids;
    message->n_terminating_flow_ids = event->reaching.count;
}

static void pack_event(struct zc_perfetto *perfetto, const struct zc_perfetto_event *event,
                       const struct zc_mark *mark)
{
    Pf__Packet packet = PF__PACKET__INIT;
    Pf__TrackEvent message = PF__TRACK_EVENT__INIT;
    packet.track_event = &message;
    ZC_SET(packet, timestamp, event->time);
    if (event->caption || event->value_count)
        ZC_SET(packet, sequence_flags, ZC_PERFETTO_NEEDS_STATE);
    ZC_SET(message, track_uuid, event->track);
    if (event->type != PF__TRACK_EVENT__TYPE__COUNTER)
        fill_slice(perfetto, &message, event);
    else if (event->values->type == ZC_ARGUMENT_DOUBLE)
        ZC_SET(message, double_counter_value, zc_double_of(event->values->bits));
    else
        ZC_SET(message, counter_value, (int64_t)event->values->bits);

    Pf__LegacyEvent snapshot = PF__LEGACY_EVENT__INIT;
    if (mark->phase == ZC_PHASE_OBJECT) {
        message.legacy_event = &snapshot;
        ZC_SET(snapshot, phase, 'O');
        ZC_SET(snapshot, unscoped_id, mark->extra);
    } else {
        ZC_SET(message, type, event->type);
    }

    Pf__LogMessage log = PF__LOG_MESSAGE__INIT;
    Pf__Interned interned = PF__INTERNED__INIT;
    Pf__Text body = PF__TEXT__INIT;
    if (event->priority) {
        message.log_message = &log;
        ZC_SET(log, body_iid, perfetto->last_iid);
        ZC_SET(log, priority, event->priority);
        packet.interned = &interned;
        interned.log_body = &body;
        ZC_SET(body, iid, perfetto->last_iid);
        ZC_SET(body, text, zc_perfetto_bytes(event->name));
    }
    zc_perfetto_pack(perfetto, &packet);
}

ZC_HOT void put_event(struct zc_perfetto *perfetto, const struct zc_perfetto_event *event,
                      const struct zc_mark *mark)
{
    if (zc_unlikely(perfetto->packer_only || mark->phase == ZC_PHASE_OBJECT))
        pack_event(perfetto, event, mark);
    else
        zc_perfetto_put_event(perfetto, event);
}

static void write_counter(struct zc_perfetto *perfetto, const struct zc_mark *mark)
{
    struct zc_row *row = mark->row;
    struct zc_value value = *mark->values;
    if (row->info.flags & ZC_COUNTER_IS_INCREMENTAL) {
        /* Readers add up doubles, so this does too. They could never leave a sum that is none. */
        double step = zc_value_number(&value) - row->told_total;
        if (!isfinite(step))
            return;
        row->told_total += step;
        bool is_whole =
            value.type == ZC_ARGUMENT_INT64 && fabs(step) < 0x1p62 && step == rint(step);
        value.type = is_whole ? ZC_ARGUMENT_INT64 : ZC_ARGUMENT_DOUBLE;
        value.bits = is_whole ? (uint64_t)(int64_t)step : zc_bits_of(step);
    }
    put_event(perfetto,
              &(struct zc_perfetto_event){.type = PF__TRACK_EVENT__TYPE__COUNTER,
                                          .time = mark->time,
                                          .track = row->number,
                                          .values = &value,
                                          .value_count = 1},
              mark);
}

static void write_mark(struct zc_timeline_writer *writer, const struct zc_mark *mark)
{
    struct zc_perfetto *perfetto = (struct zc_perfetto *)writer;
    if (mark->phase == ZC_PHASE_COUNTER) {
        write_counter(perfetto, mark);
        return;
    }
    if (zc_unlikely(!mark->caption->told))
        tell_caption(perfetto, mark->caption);
    for (size_t i = 0; i < mark->value_count; i++) {
        tell_term(perfetto, mark->values[i].name, VALUE_NAMES);
        tell_term(perfetto, mark->values[i].term, STRINGS);
    }

    struct zc_perfetto_event event = {.type = PF__TRACK_EVENT__TYPE__INSTANT,
                                      .time = mark->time,
                                      .track = mark->row->number,
                                      .caption = mark->caption,
                                      .name = mark->name,
                                      .values = mark->values,
                                      .value_count = mark->value_count,
                                      .leaving = mark->leaving,
                                      .reaching = mark->reaching};
    if (mark->phase == ZC_PHASE_BEGIN || mark->phase == ZC_PHASE_COMPLETE) {
        event.type = PF__TRACK_EVENT__TYPE__BEGIN;
    } else if (mark->phase == ZC_PHASE_END) {
        event.type = PF__TRACK_EVENT__TYPE__END;
        event.caption = NULL;
        event.name.data = NULL;
    } else if (mark->phase == ZC_PHASE_INSTANT) {
        event.track = track_in_scope(perfetto, mark->row, (enum zc_event_scope)mark->extra);
    } else if (mark->phase == ZC_PHASE_MESSAGE && mark->row->kind == ZC_ROW_THREAD) {
        /* Perfetto's log takes lines only from threads. */
        event.priority = (uint32_t)zc_min(PRIORITY_VERBOSE + mark->extra, PRIORITY_FATAL);
        perfetto->last_iid++;
    }
    put_event(perfetto, &event, mark);
    if (mark->phase == ZC_PHASE_COMPLETE)
        put_event(perfetto,
                  &(struct zc_perfetto_event){PF__TRACK_EVENT__TYPE__END, .time = mark->extra,
                                              .track = event.track},
                  mark);
}

static void close_writer(struct zc_timeline_writer *writer)
{
    struct zc_perfetto *perfetto = (struct zc_perfetto *)writer;
    zc_spool_flush(&perfetto->spool);
    zc_map_free(&perfetto->interned);
    zc_free(perfetto, sizeof *perfetto);
}

struct zc_timeline_writer *zc_perfetto_open(struct zc_outlet out, bool packer_only)
{
    struct zc_perfetto *perfetto = zc_alloc(sizeof *perfetto);
    if (!perfetto)
        return NULL;
    perfetto->writer = (struct zc_timeline_writer){.has_tracks = true,
                                                   .describe = describe,
                                                   .label = label,
                                                   .mark = write_mark,
                                                   .close = close_writer,
                                                   .sample = zc_perfetto_sample,
                                                   .handover = zc_perfetto_handover};
    perfetto->packer_only = packer_only;
    perfetto->spool.out = out;

    Pf__Packet first = PF__PACKET__INIT;
    ZC_SET(first, sequence_flags, STATE_CLEARED);
    ZC_SET(first, first_on_sequence, true);
    zc_perfetto_pack(perfetto, &first);
    return &perfetto->writer;
}
