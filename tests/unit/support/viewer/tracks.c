/* Threads and fibers, and their zones and messages. */
#include "tests/unit/support/viewer/subject.h"

#include <string.h>

enum {
    TRACKS_MAX = 65535,
    ALLOCATED_LOCATIONS_MAX = 32767
};

enum {
    WITH_STACK = 16 /* Beside a field's size, in a form. */
};

enum annotation {
    TEXT,
    NAME,
    COLOR,
    VALUE
};

struct track {
    size_t depth;
    uint64_t time; /* Of its latest edge. */
    struct track *fiber;
};

static struct track *get_track(struct viewer *viewer, enum query type, uint64_t key)
{
    struct table *table = type == QUERY_FIBER ? &viewer->fibers : &viewer->threads;
    struct track *track = table_get(table, key, sizeof *track);
    ask_once(viewer, type, key);
    demand(viewer, viewer->threads.count + viewer->fibers.count <= TRACKS_MAX,
           "there are at most 65535 threads and fibers");
    return track;
}

void use_thread(struct viewer *viewer, uint64_t id)
{
    get_track(viewer, QUERY_THREAD, id);
}

static struct track *current_track(struct viewer *viewer)
{
    struct track *thread = get_track(viewer, QUERY_THREAD, viewer->thread);
    return thread->fiber ? thread->fiber : thread;
}

/* Takes the thread's stack if the form has one. Returns the rest of the form. */
static int take_stack(struct viewer *viewer, int form)
{
    if (form & WITH_STACK)
        empty_slot(viewer, SLOT_THREAD_STACK);
    return form & ~WITH_STACK;
}

static void read_context(struct viewer *viewer, int form)
{
    (void)form;
    viewer->thread = (uint32_t)read_field(viewer, 4);
    viewer->clocks[CLOCK_THREAD] = 0;
    transcribe(viewer, "on %" PRIu32, viewer->thread);
}

/* ---- Zones ---------------------------------------------------------------------------------- */

static uint64_t read_packed_time(struct viewer *viewer, int size)
{
    uint64_t delta = read_field(viewer, (size_t)size);
    if (size == 4)
        delta += 65536;
    if (size == 8 && viewer->protocol == 82 && (int64_t)delta >= 0)
        delta += 4295032832;
    return time_of_delta(viewer, CLOCK_THREAD, delta);
}

static void take_edge(struct viewer *viewer, bool begins, uint64_t time, uint64_t location)
{
    struct track *track = current_track(viewer);
    demand(viewer, time >= track->time, "the edges of a track are in order of time");
    if (!demand(viewer, begins || track->depth, "an end has an open zone"))
        return;
    track->time = time;
    track->depth += begins ? 1 : -1;
    viewer->open_zones += begins ? 1 : -1;
    viewer->edges = digest_edge(viewer->edges, time, location);
    viewer->zones += !begins;
    viewer->zone_time += begins ? -time : time;
}

static void read_begin(struct viewer *viewer, int form)
{
    uint64_t time = read_packed_time(viewer, take_stack(viewer, form));
    uint64_t location = read_field(viewer, 8);
    use_location(viewer, location);
    take_edge(viewer, true, time, location);
    transcribe(viewer, "%" PRIu64 " begin %" PRIu64, time, location);
}

static void read_end(struct viewer *viewer, int time_size)
{
    uint64_t time = read_packed_time(viewer, time_size);
    take_edge(viewer, false, time, 0);
    transcribe(viewer, "%" PRIu64 " end", time);
}

static void read_location_payload(struct viewer *viewer, int form)
{
    (void)form;
    read_field(viewer, 8);
    fill_slot(viewer, SLOT_LOCATION, read_field(viewer, 2));
}

const struct bytes *use_allocated_location(struct viewer *viewer)
{
    const struct bytes *payload = empty_slot(viewer, SLOT_LOCATION);
    table_get(&viewer->allocated_locations, hash_bytes(payload->data, payload->size), 0);
    demand(viewer, viewer->allocated_locations.count <= ALLOCATED_LOCATIONS_MAX,
           "there are at most 32767 allocated locations");
    return payload;
}

static void read_allocated_begin(struct viewer *viewer, int form)
{
    take_stack(viewer, form);
    uint64_t time = time_of_delta(viewer, CLOCK_THREAD, read_field(viewer, 8));
    const struct bytes *payload = use_allocated_location(viewer);
    take_edge(viewer, true, time, 0);

    uint32_t color_and_line[2];
    const char *parts[3];
    size_t at = sizeof color_and_line;
    for (int i = 0; i < 3; at += strlen(parts[i++]) + 1) {
        if (!demand(viewer, at <= payload->size, "a location's payload has all its parts"))
            return;
        parts[i] = (const char *)payload->data + at;
    }
    memcpy(color_and_line, payload->data, sizeof color_and_line);
    transcribe(viewer, "%" PRIu64 " begin \"%s\" in %s at %s:%" PRIu32 " #%06" PRIx32, time,
               parts[2], parts[0], parts[1], color_and_line[1], color_and_line[0]);
}

static void read_annotation(struct viewer *viewer, int what)
{
    demand(viewer, current_track(viewer)->depth, "an annotation has an open zone");
    if (what == COLOR) {
        transcribe(viewer, "color #%06" PRIx64, read_field(viewer, 3));
    } else if (what == VALUE) {
        transcribe(viewer, "value %" PRIu64, read_field(viewer, 8));
    } else {
        const struct bytes *text = empty_slot(viewer, SLOT_STRING);
        transcribe(viewer, "%s \"%s\"", what == TEXT ? "text" : "name", text->data);
    }
}

/* ---- Messages and fibers -------------------------------------------------------------------- */

static void read_message(struct viewer *viewer, int form)
{
    uint64_t time = time_of_tick(viewer, read_field(viewer, 8));
    uint64_t color = read_field(viewer, (size_t)take_stack(viewer, form));
    uint64_t meta = viewer->protocol == 82 ? read_field(viewer, 1) : 0x20;
    demand(viewer, meta >> 4 <= 5 && (meta & 15) <= 1, "severity and source are within range");
    current_track(viewer);
    transcribe(viewer, "%" PRIu64 " message %02" PRIx64 " #%06" PRIx64 " \"%s\"", time, meta, color,
               empty_slot(viewer, SLOT_STRING)->data);
}

/* The Crash record lets the viewer leave with zones open. The model is stricter, and waits. */
static void read_crash(struct viewer *viewer, int is_report)
{
    if (!is_report)
        return;
    uint64_t time = time_of_tick(viewer, read_field(viewer, 8));
    uint64_t text = read_field(viewer, 8);
    take_stack(viewer, viewer->slots[SLOT_THREAD_STACK].full ? WITH_STACK : 0);
    current_track(viewer);
    ask_once(viewer, QUERY_STRING, text);
    transcribe(viewer, "%" PRIu64 " crash %" PRIu64, time, text);
}

static void read_app_info(struct viewer *viewer, int form)
{
    (void)form;
    time_of_tick(viewer, read_field(viewer, 8));
    transcribe(viewer, "info \"%s\"", empty_slot(viewer, SLOT_STRING)->data);
}

static void read_switch(struct viewer *viewer, int enters)
{
    uint64_t time = time_of_delta(viewer, CLOCK_THREAD, read_field(viewer, 8));
    uint64_t fiber = enters ? read_field(viewer, 8) : 0;
    uint64_t id = read_field(viewer, 4);
    struct track *thread = get_track(viewer, QUERY_THREAD, id);
    demand(viewer, id == viewer->thread, "a switch is sent under its thread's context");
    demand(viewer, enters || thread->fiber, "only a thread in a fiber leaves it");
    thread->fiber = enters ? get_track(viewer, QUERY_FIBER, fiber) : NULL;
    if (enters)
        transcribe(viewer, "%" PRIu64 " enter %" PRIu64 " of group %" PRIu64, time, fiber,
                   read_field(viewer, 4));
    else
        transcribe(viewer, "%" PRIu64 " leave", time);
}

static const struct record records[] = {
    {{15, 15, 15, 19}, read_begin, 8},                /* ZoneBegin */
    {{NO, NO, NO, 20}, read_begin, 4},                /* ZoneBegin32 */
    {{NO, NO, NO, 21}, read_begin, 2},                /* ZoneBegin16 */
    {{16, 16, 16, 22}, read_begin, 8 | WITH_STACK},   /* ZoneBeginCallstack */
    {{NO, NO, NO, 23}, read_begin, 4 | WITH_STACK},   /* ZoneBeginCallstack32 */
    {{NO, NO, NO, 24}, read_begin, 2 | WITH_STACK},   /* ZoneBeginCallstack16 */
    {{17, 17, 17, 25}, read_end, 8},                  /* ZoneEnd */
    {{NO, NO, NO, 26}, read_end, 4},                  /* ZoneEnd32 */
    {{NO, NO, NO, 27}, read_end, 2},                  /* ZoneEnd16 */
    {{59, 61, 62, 75}, read_context, 0},              /* ThreadContext */
    {{103, 105, 107, 122}, read_location_payload, 0}, /* SourceLocationPayload */
    {{7, 7, 7, 7}, read_allocated_begin, 0},          /* ZoneBeginAllocSrcLoc */
    {{8, 8, 8, 8}, read_allocated_begin, WITH_STACK}, /* ZoneBeginAllocSrcLocCallstack */
    {{0, 0, 0, 0}, read_annotation, TEXT},            /* ZoneText */
    {{1, 1, 1, 1}, read_annotation, NAME},            /* ZoneName */
    {{65, 67, 68, 81}, read_annotation, COLOR},       /* ZoneColor */
    {{66, 68, 69, 82}, read_annotation, VALUE},       /* ZoneValue */
    {{2, 2, 2, 2}, read_message, 0},                  /* Message */
    {{3, 3, 3, 3}, read_message, 3},                  /* MessageColor */
    {{4, 4, 4, 4}, read_message, WITH_STACK},         /* MessageCallstack */
    {{5, 5, 5, 5}, read_message, 3 | WITH_STACK},     /* MessageColorCallstack */
    {{6, 6, 6, 6}, read_app_info, 0},                 /* MessageAppInfo */
    {{63, 65, 66, 79}, read_crash, true},             /* CrashReport */
    {{62, 64, 65, 78}, read_crash, false},            /* Crash */
    {{55, 57, 58, 68}, read_switch, true},            /* FiberEnter */
    {{56, 58, 59, 69}, read_switch, false},           /* FiberLeave */
    {.read = NULL},
};

static void release(struct viewer *viewer)
{
    table_free(&viewer->threads, NULL);
    table_free(&viewer->fibers, NULL);
    table_free(&viewer->allocated_locations, NULL);
}

const struct subject tracks_subject = {records, release};
