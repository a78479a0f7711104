/*
 * Fit: the log, made valid for one viewer. Running repair again mends whatever a late start, a gap
 * or the measures below leave broken.
 */
#include "protocol/describe.h"
#include "protocol/memory.h"
#include "protocol/tracy/edges.h"
#include "protocol/tracy/records.h"
#include "protocol/tracy/subjects.h"
#include "protocol/tracy/tracks.h"

static const uint64_t HOUR = 3600 * 1000000000ULL;

/* The viewer's times overflow at 2^47 ns, which is a few minutes more. */
static const uint64_t SESSION_MAX = 39 * HOUR;

static uint32_t fit_thread(struct zc_tracy *tracy, uint32_t id)
{
    if (!zc_map_find(&tracy->thread_names, id) && !zc_tracy_has_room_for_track(tracy))
        id = ZC_TRACY_THREAD_OVERFLOW;
    zc_tracy_get(tracy, &tracy->thread_names, id, sizeof(uint32_t));
    return id;
}

ZC_HOT uint32_t fit_fiber(const struct zc_tracy *tracy, uint32_t name)
{
    return zc_tracy_has_room_for_track(tracy) || zc_map_find(&tracy->state.fibers, name)
               ? name
               : ZC_STRING_TRACKS;
}

static void note_thread_name(struct zc_tracy *tracy, uint32_t name)
{
    uint32_t *seen = zc_map_find(&tracy->thread_names, tracy->state.thread->id);
    if (seen)
        *seen = name;
}

ZC_HOT void note_frame_set(struct zc_tracy *tracy, uint32_t name)
{
    if (name && zc_unlikely(!zc_map_find(&tracy->frame_names, name)) &&
        zc_tracy_get(tracy, &tracy->frame_names, name, sizeof(bool)))
        tracy->frame_names_unasked++;
}

/* What zonecast has to say becomes a message, on the track that it is about if there is one. */
static void send_notice(struct zc_tracy *tracy, struct zc_event event)
{
    char line[ZC_DESCRIPTION_MAX];
    struct zc_text text = zc_describe(line, &event, tracy->capture->names);
    struct zc_event message = {
        .id = event.kind == ZC_EV_GAP && event.aux ? ZC_TRACY_SEVERITY_INFO
                                                   : ZC_TRACY_SEVERITY_WARNING,
        .time = event.time,
        .text = text.data,
        .size = (uint32_t)text.size,
    };
    bool on_track =
        event.kind == ZC_EV_REPAIR && event.aux <= ZC_FAULT_STRAY_LEAVE && tracy->state.thread;
    uint8_t *at = zc_tracy_thread(tracy, tracy->wire.at,
                                  on_track ? tracy->state.thread->id : ZC_TRACY_THREAD_NOTICES);
    zc_wire_advance(&tracy->wire, zc_tracy_message(tracy, at, &message, true));
}

ZC_HOT void send_to_subject(struct zc_tracy *tracy, struct zc_event event)
{
    switch (event.kind) {
    case ZC_EV_LOCK_WAIT ... ZC_EV_LOCK_DESTROY:
        zc_tracy_lock(tracy, &event);
        break;
    case ZC_EV_CHECKPOINT: /* It follows a gap, and takes the locks that are still held. */
        zc_tracy_release_locks(tracy, 0);
        tracy->checkpoint_time = event.time;
        zc_tracy_settle_schedule(tracy, tracy->schedule.clock);
        break;
    case ZC_EV_SAMPLE ... ZC_EV_HARDWARE_SAMPLE:
        zc_tracy_schedule(tracy, &event);
        break;
    case ZC_EV_GPU_BEGIN ... ZC_EV_GPU_SYNC:
        zc_tracy_gpu(tracy, &event);
        break;
    case ZC_EV_IMAGE_DATA:
    case ZC_EV_IMAGE:
        zc_tracy_image(tracy, &event);
        break;
    case ZC_EV_SECTION_BEGIN:
    case ZC_EV_SECTION_END:
    case ZC_EV_SECTION_CATEGORY:
        zc_tracy_section(tracy, &event);
        break;
    case ZC_EV_CPU_LOAD:
    case ZC_EV_PARAMETER:
    case ZC_EV_CPU:
        zc_tracy_panel(tracy, &event);
        break;
    case ZC_EV_INSTANT:
    case ZC_EV_ASYNC_INSTANT:
    case ZC_EV_FLOW_BEGIN ... ZC_EV_OBJECT:
        zc_tracy_track_event(tracy, &event);
        break;
    default:
        break;
    }
}

/* Sends an event that has passed repair. */
ZC_HOT void send(struct zc_tracy *tracy, const struct zc_event *event)
{
    uint8_t *at = tracy->wire.at;
    switch (event->kind) {
    case ZC_EV_ZONE_END ... ZC_EV_CRASH:
    case ZC_EV_FIBER_ENTER:
    case ZC_EV_FIBER_LEAVE:
        at = zc_tracy_thread(tracy, at, tracy->state.thread->id);
        zc_wire_advance(&tracy->wire, zc_tracy_thread_event(tracy, at, event));
        return;
    case ZC_EV_THREAD_NAME:
        note_thread_name(tracy, event->id);
        return;
    case ZC_EV_REPAIR:
    case ZC_EV_DROPS:
    case ZC_EV_GAP:
        send_notice(tracy, *event);
        return;
    case ZC_EV_ALLOC ... ZC_EV_DISCARD:
        zc_wire_advance(&tracy->wire, zc_tracy_memory(tracy, at, event));
        return;
    case ZC_EV_ZONE_ARGUMENTS:
        zc_wire_advance(&tracy->wire, zc_tracy_thread(tracy, at, tracy->state.thread->id));
        zc_tracy_arguments(tracy, (struct zc_text){event->text, event->size});
        return;
    case ZC_EV_COUNTER_INT:
    case ZC_EV_COUNTER_DOUBLE:
        zc_tracy_counter(tracy, event);
        return;
    case ZC_EV_ASYNC_BEGIN:
    case ZC_EV_ASYNC_END:
        zc_tracy_async(tracy, event);
        return;
    case ZC_EV_INSTANT:
    case ZC_EV_ASYNC_INSTANT:
    case ZC_EV_FLOW_BEGIN ... ZC_EV_OBJECT:
    case ZC_EV_LOCK_WAIT ... ZC_EV_CPU:
    case ZC_EV_SAMPLE ... ZC_EV_HARDWARE_SAMPLE:
    case ZC_EV_CHECKPOINT:
        send_to_subject(tracy, *event);
        return;
    case ZC_EV_FRAME_MARK:
    case ZC_EV_FRAME_START:
        tracy->frame_marks += !event->id;
        note_frame_set(tracy, event->id);
        break;
    default:
        break;
    }
    zc_wire_advance(&tracy->wire, zc_tracy_shared_event(tracy, at, event));
}

static void send_implied(void *tracy, const struct zc_event *event)
{
    send(tracy, event);
}

/* Series need only the log's order, and leave nothing open. Locks keep their own. */
ZC_HOT bool skips_repair(enum zc_kind kind)
{
    return (kind >= ZC_EV_PLOT_INT && kind <= ZC_EV_FRAME_MARK) || kind == ZC_EV_COUNTER_INT ||
           kind == ZC_EV_COUNTER_DOUBLE || (kind >= ZC_EV_LOCK_WAIT && kind <= ZC_EV_LOCK_DESTROY);
}

/* Passes on the reader's next event. Returns false if it is later than the viewer can show. */
ZC_HOT bool fit(struct zc_tracy *tracy, struct zc_reader *reader, enum zc_kind kind)
{
    struct zc_event event;
    if (!zc_read_kind(reader, kind, &event))
        return true;
    if (zc_unlikely(event.time - tracy->origin > SESSION_MAX)) {
        if (event.time > tracy->origin)
            return false;

        /* A GPU's times count from this one, however long ago it was. */
        if (kind < ZC_EV_GPU_NEW || kind > ZC_EV_GPU_SYNC)
            event.time = tracy->origin;
    }
    if (kind == ZC_EV_THREAD || kind == ZC_EV_SAMPLE || kind == ZC_EV_WAIT_STACK)
        event.id = fit_thread(tracy, event.id);
    if (kind == ZC_EV_FIBER_ENTER)
        event.id = fit_fiber(tracy, event.id);
    if (kind >= ZC_EV_ZONE_TEXT && kind <= ZC_EV_MESSAGE && kind != ZC_EV_ZONE_COLOR &&
        !zc_texts_admit(&tracy->texts, &event)) {
        static const char instead[] = "zonecast: this viewer has room for no more texts";
        event.kind = kind == ZC_EV_ZONE_VALUE ? ZC_EV_ZONE_TEXT : kind;
        event.text = instead;
        event.size = sizeof instead - 1;
    }

    /* The viewer keeps a thread's track for good, and a later thread may get the same id. */
    if (skips_repair(kind) || (kind != ZC_EV_THREAD_EXIT && zc_repair(&tracy->state, &event)))
        send(tracy, &event);

    /* A thread that found no memory would lose its releases, and leave the viewer's locks held. */
    if (kind == ZC_EV_THREAD && event.id && !tracy->state.thread)
        tracy->wire.out->failed = true;
    return true;
}

static __attribute__((noinline)) bool fit_any(struct zc_tracy *tracy, struct zc_reader *reader,
                                              enum zc_kind kind)
{
    return fit(tracy, reader, kind);
}

/* These kinds have a loop of their own, since inline they would crowd the registers of the next. */
static __attribute__((noinline)) bool fit_others(struct zc_tracy *tracy, struct zc_reader *from,
                                                 enum zc_kind first)
{
    struct zc_reader reader = *from;
    bool fits = true;
    enum zc_kind kind = first;
    do {
        switch (kind) {
#define FIT(kind) fits = fit(tracy, &reader, kind)
            ZC_FREQUENT_TRACK_KINDS(FIT);
        default:
            *from = reader;
            return kind != first || fit_any(tracy, from, kind);
        }
    } while (fits && zc_peek_kind(&reader, &kind));
    *from = reader;
    return fits;
}

/* Calls are given a copy of the reader, so that the loop's own can stay in registers. */
static bool read_block(struct zc_tracy *tracy, struct zc_reader reader)
{
    bool fits = true;
    enum zc_kind kind;
    while (fits && zc_peek_kind(&reader, &kind)) {
        struct zc_reader copy;
        switch (kind) {
            ZC_FREQUENT_KINDS(FIT);
        default:
            copy = reader;
            fits = fit_others(tracy, &copy, kind);
            reader = copy;
        }
        if (tracy->wire.direct && fits) {
            copy = reader;
            zc_tracy_send_direct(tracy, &copy);
            reader = copy;
        }
    }
    return fits;
}

static size_t say(struct zc_speaker *speaker, const uint8_t *blocks, size_t size)
{
    struct zc_tracy *tracy = (struct zc_tracy *)speaker;
    struct zc_block_header header;
    struct zc_reader reader;
    size_t taken = zc_reader_open(&reader, &header, blocks, size);
    speaker->exhausted = header.time > tracy->origin + SESSION_MAX;
    if (!speaker->exhausted && zc_follow(&tracy->follower, &tracy->state, &header)) {
        zc_tracy_choose_compression(tracy, &reader);
        speaker->exhausted = !read_block(tracy, reader);
    }
    return taken;
}

static bool end(struct zc_speaker *speaker, uint64_t time)
{
    struct zc_tracy *tracy = (struct zc_tracy *)speaker;
    time = zc_min(time, tracy->origin + SESSION_MAX);
    zc_repair_unwind(&tracy->state, time);
    zc_tracy_release_locks(tracy, time);
    zc_tracy_settle_schedule(tracy, time);

    /* These are the one kind of answer that the viewer does not wait for before it leaves. */
    if (tracy->frame_names_unasked)
        return false;
    zc_wire_advance(&tracy->wire, zc_tracy_record(tracy, tracy->wire.at, ZC_T_TERMINATE));
    return true;
}

static void flush(struct zc_speaker *speaker)
{
    zc_tracy_invite_edits((struct zc_tracy *)speaker);

    /* What comes next may be answers, which compress well. */
    struct zc_wire *wire = &((struct zc_tracy *)speaker)->wire;
    zc_wire_set_direct(wire, false);
    zc_wire_flush(wire);
}

static void free_tracy(struct zc_speaker *speaker)
{
    struct zc_tracy *tracy = (struct zc_tracy *)speaker;
    zc_state_clear(&tracy->state);
    zc_map_free(&tracy->thread_names);
    zc_map_free(&tracy->frame_names);
    zc_tracy_free_locks(tracy);
    zc_map_free(&tracy->gpus);
    zc_buffer_free(&tracy->image);
    zc_map_free(&tracy->sections);
    zc_buffer_free(&tracy->section_lanes.lanes);
    zc_tracy_free_tracks(tracy);
    zc_map_free(&tracy->told);
    zc_map_free(&tracy->schedule.threads);
    zc_texts_free(&tracy->texts);
    zc_tracy_symbols_free(tracy);
    zc_free(tracy, sizeof *tracy);
}

struct zc_speaker *zc_tracy_open(const struct zc_capture *capture, struct zc_buffer *out,
                                 const struct zc_dialect *dialect, const uint8_t *checkpoint,
                                 size_t size)
{
    struct zc_block_header header;
    struct zc_reader reader;
    struct zc_event start = {0};
    zc_reader_open(&reader, &header, checkpoint, size);
    zc_read_event(&reader, &start);

    struct zc_tracy *tracy = zc_alloc(sizeof *tracy);
    if (!tracy)
        return NULL;
    tracy->speaker = (struct zc_speaker){say, zc_tracy_answer, end, flush, free_tracy, false, NULL};
    tracy->capture = capture;
    tracy->dialect = *dialect;
    tracy->state.implied = (struct zc_sink){send_implied, tracy};
    tracy->state.quiet = true;
    tracy->state.trusts_addresses = zc_dialect_has(dialect, ZC_T_MEM_DISCARD);
    tracy->state.spells_out_discards = !tracy->state.trusts_addresses;
    zc_tracy_symbols_open(tracy);
    zc_wire_init(&tracy->wire, out, dialect->ids[ZC_T_KEEP_ALIVE]);

    /* Viewers of a young program agree on time zero. Those of an old one get their full hours. */
    bool late = header.number > 0;
    tracy->origin = zc_max(capture->process.start, start.time - zc_min(start.time, HOUR));
    tracy->first_frame = zc_max(tracy->origin + 1, late ? start.time : 0);

    /* The viewer opens on its first frame. With no marks to end that, it can hold all there is. */
    if (!late && !zc_map_find(&capture->log->state.frame_sets, 0))
        tracy->first_frame =
            zc_max(tracy->first_frame, zc_min(capture->log->now, tracy->origin + HOUR));
    tracy->first_frame_number = late ? start.value + 1 : 0;
    zc_tracy_welcome(tracy, late, start.value, tracy->first_frame);
    return &tracy->speaker;
}
