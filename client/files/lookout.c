#include "client/files/lookout.h"

#include "client/gate.h"
#include "protocol/memory.h"

#include <stdatomic.h>

/* Later than any time, and still so when one is added to it. */
static const uint64_t NO_LIMIT = 1ULL << 62;

/* What is merely slow is better saved when it has ended. */
static const uint64_t HANG_NANOSECONDS = 5000000000;

/* A zone or a frame that has begun. */
struct open {
    uint64_t begin;
    uint64_t due; /* 0 for a frame set that has none open. */
    uint32_t id;
    bool is_marked; /* A frame that only the next mark ends. */
    bool has_hung;
};

/* Of a thread or a fiber. Zones that were open before we came are not on it, and end unseen. */
struct track {
    struct zc_buffer zones; /* Of struct open. */
    uint32_t fiber;         /* The name of the one that this thread is running. */
};

struct zc_lookout {
    const struct zc_capture *capture;
    const struct zc_limits *limits;
    bool watches_zones;

    struct zc_cursor cursor;
    uint64_t next_block;
    struct zc_map tracks; /* By a thread's id, or a fiber's name << 32. */
    struct zc_map frames; /* Of struct open, by the set's name. */
    uint32_t thread;
    struct track *track; /* The current one, or null. */

    uint64_t from;
    struct zc_overrun first; /* Its `end` is 0 while there is none. */

    uint64_t zone_limits[ZC_LOCATIONS_MAX]; /* 0 until it has been looked up. */
};

static uint64_t look_up(const struct zc_lookout *lookout, bool of_frames, struct zc_text name)
{
    const struct zc_limit *limit = zc_limits_find(lookout->limits, of_frames, name);
    if (!limit && !of_frames)
        limit = zc_limits_find(lookout->limits, false, zc_text_of(NULL));
    return limit ? limit->nanoseconds : NO_LIMIT;
}

static void note_overrun(struct zc_lookout *lookout, bool is_frame, const struct open *open,
                         uint64_t end)
{
    const struct zc_names *names = lookout->capture->names;
    if (end < lookout->from || (lookout->first.end && lookout->first.end <= end))
        return;
    struct zc_text name =
        is_frame ? zc_names_string(names, open->id) : zc_names_label(names, open->id);

    /* Its limit may have been removed meanwhile. */
    if (look_up(lookout, is_frame, name) != NO_LIMIT)
        lookout->first =
            (struct zc_overrun){is_frame, false, name, open->begin, end, open->due - open->begin};
}

/* ---- Frames --------------------------------------------------------------------------------- */

static void take_frame(struct zc_lookout *lookout, const struct zc_event *event)
{
    struct open *frame = zc_map_get(&lookout->frames, event->id, sizeof *frame);
    if (!frame)
        return;
    if (frame->due && event->time > frame->due && !event->aux)
        note_overrun(lookout, true, frame, event->time);
    uint64_t limit = look_up(lookout, true, zc_names_string(lookout->capture->names, event->id));
    *frame = (struct open){.begin = event->time,
                           .due = event->kind == ZC_EV_FRAME_END ? 0 : event->time + limit,
                           .id = event->id,
                           .is_marked = event->kind == ZC_EV_FRAME_MARK};
}

/* ---- Zones ---------------------------------------------------------------------------------- */

static struct track *track_of(struct zc_lookout *lookout, uint64_t key)
{
    return zc_map_get(&lookout->tracks, key, sizeof(struct track));
}

static void select_thread(struct zc_lookout *lookout, uint32_t id)
{
    struct track *thread = track_of(lookout, id);
    lookout->thread = id;
    lookout->track =
        thread && thread->fiber ? track_of(lookout, (uint64_t)thread->fiber << 32) : thread;
}

static void run_fiber(struct zc_lookout *lookout, uint32_t id, uint32_t fiber)
{
    struct track *thread = track_of(lookout, id);
    if (thread)
        thread->fiber = fiber;
    select_thread(lookout, id);
}

static void forget_thread(struct zc_lookout *lookout)
{
    struct track *thread = zc_map_find(&lookout->tracks, lookout->thread);
    if (thread) {
        zc_buffer_free(&thread->zones);
        zc_map_remove(&lookout->tracks, lookout->thread);
    }
    lookout->track = NULL;
}

static uint64_t look_up_zone(struct zc_lookout *lookout, uint32_t location)
{
    /* That a thread waited for us says nothing about the program. */
    if (location == ZC_LOCATION_WAITING)
        return NO_LIMIT;
    return lookout->zone_limits[location] =
               look_up(lookout, false, zc_names_label(lookout->capture->names, location));
}

ZC_HOT void begin_zone(struct zc_lookout *lookout, struct zc_buffer *zones,
                       const struct zc_event *event)
{
    /* Without memory for it, the zones around it must not be taken for it. */
    if (zc_unlikely(zones->capacity - zones->size < sizeof(struct open)) &&
        !zc_buffer_reserve(zones, sizeof(struct open))) {
        zones->size = 0;
        return;
    }
    uint32_t location = event->id < ZC_LOCATIONS_MAX ? event->id : ZC_LOCATION_OVERFLOW;
    uint64_t limit = lookout->zone_limits[location];
    if (zc_unlikely(!limit))
        limit = look_up_zone(lookout, location);
    *(struct open *)(zones->data + zones->size) =
        (struct open){.begin = event->time, .due = event->time + limit, .id = location};
    zones->size += sizeof(struct open);
}

ZC_HOT void end_zone(struct zc_lookout *lookout, struct zc_buffer *zones, uint64_t time)
{
    if (zc_unlikely(!zones->size))
        return;
    zones->size -= sizeof(struct open);
    const struct open *zone = (const struct open *)(zones->data + zones->size);
    if (zc_unlikely(time > zone->due))
        note_overrun(lookout, false, zone, time);
}

static void take_switch(struct zc_lookout *lookout, const struct zc_event *event)
{
    if (event->kind == ZC_EV_THREAD)
        select_thread(lookout, event->id);
    else if (event->kind == ZC_EV_THREAD_EXIT)
        forget_thread(lookout);
    else if (event->kind == ZC_EV_FIBER_ENTER)
        run_fiber(lookout, lookout->thread, event->id);
    else if (event->kind == ZC_EV_FIBER_LEAVE)
        run_fiber(lookout, lookout->thread, 0);
}

/* ---- Reading -------------------------------------------------------------------------------- */

static void read_block(struct zc_lookout *lookout, struct zc_reader reader)
{
    if (!lookout->watches_zones && !zc_reader_count_general(&reader))
        return;
    for (struct zc_event event; zc_read_event(&reader, &event);) {
        if (event.kind == ZC_EV_ZONE_BEGIN && lookout->track)
            begin_zone(lookout, &lookout->track->zones, &event);
        else if (event.kind == ZC_EV_ZONE_END && lookout->track)
            end_zone(lookout, &lookout->track->zones, event.time);
        else if (event.kind >= ZC_EV_FRAME_MARK && event.kind <= ZC_EV_FRAME_END)
            take_frame(lookout, &event);
        else if (lookout->watches_zones)
            take_switch(lookout, &event);
    }
}

static void forget_tracks(struct zc_lookout *lookout)
{
    ZC_MAP_FOR_EACH (slot, &lookout->tracks)
        zc_buffer_free(&((struct track *)slot->object)->zones);
    zc_map_free(&lookout->tracks);
    lookout->track = NULL;
}

/* The cursor must be at the log's end. */
static void learn_tracks(struct zc_lookout *lookout)
{
    const struct zc_state *state = &lookout->capture->log->state;
    forget_tracks(lookout);
    if (!lookout->watches_zones)
        return;
    ZC_MAP_FOR_EACH (slot, &state->threads) {
        const struct zc_thread *thread = slot->object;
        if (thread->fiber)
            run_fiber(lookout, thread->id, thread->fiber->name);
    }
    if (state->thread)
        select_thread(lookout, state->thread->id);
}

bool zc_lookout_run(struct zc_lookout *lookout, uint64_t from, struct zc_overrun *overrun)
{
    struct zc_log *log = lookout->capture->log;
    const uint8_t *blocks;
    lookout->from = from;
    lookout->first.end = 0;
    for (size_t size; (size = zc_log_peek(log, &lookout->cursor, &blocks));) {
        struct zc_block_header header;
        struct zc_reader reader;
        lookout->cursor.offset += zc_reader_open(&reader, &header, blocks, size);
        if (header.type == ZC_BLOCK_EVENTS && header.number == lookout->next_block) {
            read_block(lookout, reader);
            lookout->next_block++;
        }
    }

    /* Out of memory, the log took blocks away from under us. */
    if (lookout->next_block != log->writer.header.number) {
        lookout->next_block = log->writer.header.number;
        zc_map_free(&lookout->frames);
        learn_tracks(lookout);
    }
    *overrun = lookout->first;
    return overrun->end != 0;
}

static void check_for_hang(struct zc_lookout *lookout, bool is_frame, struct open *open)
{
    uint64_t now = lookout->capture->log->now;
    if (open->has_hung || !open->due || now < open->due + HANG_NANOSECONDS)
        return;
    open->has_hung = true;
    note_overrun(lookout, is_frame, open, now);
}

bool zc_lookout_find_hang(struct zc_lookout *lookout, struct zc_overrun *overrun)
{
    lookout->from = lookout->first.end = 0;
    ZC_MAP_FOR_EACH (slot, &lookout->tracks) {
        const struct zc_buffer *zones = &((struct track *)slot->object)->zones;
        for (size_t at = zones->size; at; at -= sizeof(struct open))
            check_for_hang(lookout, false, (struct open *)(zones->data + at) - 1);
    }
    uint64_t missed = atomic_load_explicit(&zc_last_missed_mark, memory_order_relaxed);
    ZC_MAP_FOR_EACH (slot, &lookout->frames) {
        struct open *frame = slot->object;
        if (!frame->is_marked || missed < frame->begin)
            check_for_hang(lookout, true, frame);
    }
    *overrun = lookout->first;
    overrun->is_hang = true;
    return overrun->end != 0;
}

void zc_lookout_refresh(struct zc_lookout *lookout)
{
    bool watched_zones = lookout->watches_zones;
    lookout->watches_zones = false;
    for (size_t i = 0; i < lookout->limits->count; i++)
        lookout->watches_zones |= !lookout->limits->all[i].of_frames;
    if (lookout->watches_zones != watched_zones)
        learn_tracks(lookout);
    size_t count = zc_min(zc_names_location_count(lookout->capture->names), ZC_LOCATIONS_MAX);
    memset(lookout->zone_limits, 0, zc_max(count, ZC_LOCATION_FIRST) * sizeof(uint64_t));
}

struct zc_lookout *zc_lookout_new(const struct zc_capture *capture, const struct zc_limits *limits)
{
    struct zc_lookout *lookout = zc_alloc(sizeof *lookout);
    if (!lookout)
        return NULL;
    lookout->capture = capture;
    lookout->limits = limits;
    zc_log_attach_at_end(capture->log, &lookout->cursor);
    lookout->cursor.pins = true;
    lookout->next_block = capture->log->writer.header.number;
    zc_lookout_refresh(lookout);
    return lookout;
}

void zc_lookout_free(struct zc_lookout *lookout)
{
    if (!lookout)
        return;
    zc_log_detach(lookout->capture->log, &lookout->cursor);
    forget_tracks(lookout);
    zc_map_free(&lookout->frames);
    zc_free(lookout, sizeof *lookout);
}
