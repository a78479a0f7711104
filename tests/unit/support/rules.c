#include "tests/unit/support/rules.h"

#include "protocol/bytes.h"
#include "tests/unit/support/require.h"

struct track {
    struct bytes zones; /* Their locations, as uint32_t. */
    uint64_t time;
    struct track *fiber; /* For a thread: the one that it runs. */
    bool running;        /* For a fiber. */
};

struct frame_set {
    uint64_t time;
    bool marked;
    bool started;
    bool open;
};

/* The open async spans of one number, oldest first. */
struct span {
    uint64_t time;
    uint64_t location;
};

static uint32_t innermost(const struct track *track)
{
    return track->zones.size ? zc_load32(track->zones.data + track->zones.size - 4) : 0;
}

static const char *take_track_event(struct rules *rules, struct track *track,
                                    const struct zc_event *event)
{
    bool begins = event->kind == ZC_EV_ZONE_BEGIN;
    bool is_message = event->kind == ZC_EV_MESSAGE || event->kind == ZC_EV_CRASH;
    if (!is_message && !event->id)
        return "a zone has a location";
    if (!is_message && !begins && event->id != innermost(track))
        return "only the innermost zone is annotated or ended";
    if (!is_message && !begins && event->kind != ZC_EV_ZONE_END)
        return NULL;
    if (event->time <= track->time)
        return "time rises strictly along a track";

    track->time = event->time;
    if (begins) {
        bytes_append(&track->zones, &event->id, sizeof event->id);
        rules->open++;
    } else if (!is_message) {
        track->zones.size -= sizeof event->id;
        rules->open--;
    }
    return NULL;
}

static const char *take_switch(struct rules *rules, struct track *thread, struct track *fiber,
                               uint64_t time)
{
    struct track *from = thread->fiber ? thread->fiber : thread;
    struct track *to = fiber ? fiber : thread;
    if (!fiber && !thread->fiber)
        return "only a thread that runs a fiber leaves it";
    if (fiber && fiber->running && fiber != thread->fiber)
        return "a fiber runs on one thread at a time";
    if (time < from->time || time < to->time)
        return "a switch is not before the last event of either track";

    rules->open += (fiber != NULL) - (thread->fiber != NULL);
    from->time = to->time = time;
    from->running = false;
    to->running = true;
    thread->fiber = fiber;
    return NULL;
}

static const char *take_exit(struct rules *rules, struct track *thread)
{
    if (thread->fiber || thread->zones.size)
        return "a thread exits with nothing open";
    thread->time = 0;
    rules->thread = 0;
    return NULL;
}

static const char *take_async(struct rules *rules, const struct zc_event *event)
{
    struct bytes *open = table_get(&rules->spans, event->value, sizeof *open);
    if (!event->id)
        return "an async span has a location";
    if (event->kind == ZC_EV_ASYNC_BEGIN) {
        bytes_append(open, &(struct span){event->time, event->id}, sizeof(struct span));
        rules->open++;
        return NULL;
    }

    /* After a gap, it may be an older one that has ended. */
    struct span *spans = (struct span *)open->data;
    size_t count = open->size / sizeof *spans;
    size_t i = count;
    while (i && (spans[i - 1].location != event->id ||
                 (rules->has_gap && event->time < spans[i - 1].time)))
        i--;
    if (!i)
        return "an async event is of an open span";
    if (event->time < spans[i - 1].time)
        return "time never falls within an async span";
    if (event->kind == ZC_EV_ASYNC_END) {
        memmove(&spans[i - 1], &spans[i], (count - i) * sizeof *spans);
        open->size -= sizeof *spans;
        rules->open--;
    } else if (!rules->has_gap) {
        spans[i - 1].time = event->time;
    }
    return NULL;
}

static const char *take_moment(struct track *track, const struct zc_event *event)
{
    if (event->time < track->time)
        return "an instant or a flow's event is not before the last event of its track";
    track->time = event->time;
    return NULL;
}

static const char *take_thread_event(struct rules *rules, const struct zc_event *event)
{
    if (!rules->thread)
        return "track events have a current thread";
    struct track *thread = table_get(&rules->threads, rules->thread, sizeof *thread);
    switch (event->kind) {
    case ZC_EV_THREAD_NAME:
        return NULL;
    case ZC_EV_THREAD_EXIT:
        return take_exit(rules, thread);
    case ZC_EV_FIBER_ENTER:
        return take_switch(rules, thread, table_get(&rules->fibers, event->id, sizeof *thread),
                           event->time);
    case ZC_EV_FIBER_LEAVE:
        return take_switch(rules, thread, NULL, event->time);
    case ZC_EV_INSTANT:
    case ZC_EV_FLOW_BEGIN ... ZC_EV_FLOW_END:
        return take_moment(thread->fiber ? thread->fiber : thread, event);
    case ZC_EV_ASYNC_BEGIN ... ZC_EV_ASYNC_END:
        return take_async(rules, event);
    case ZC_EV_COMPLETE:
        return event->id && event->value < event->time
                   ? NULL
                   : "a complete span has a location, and begins after time 0";
    default:
        return take_track_event(rules, thread->fiber ? thread->fiber : thread, event);
    }
}

static const char *take_frame(struct rules *rules, const struct zc_event *event)
{
    struct frame_set *set = table_get(&rules->frame_sets, event->id, sizeof *set);
    bool marks = event->kind == ZC_EV_FRAME_MARK;
    bool starts = event->kind == ZC_EV_FRAME_START;
    if (marks ? set->started : set->marked || !event->id)
        return "a frame set takes marks, or starts and ends, but not both";
    if (!marks && starts == set->open)
        return "starts and ends come in turn";
    if (starts && event->aux)
        return "a frame that started in a pause is omitted";
    if (event->time < set->time)
        return "time never falls within a frame set";

    rules->open += starts - set->open;
    *set = (struct frame_set){event->time, marks, !marks, starts};
    return NULL;
}

static const char *take_point(struct table *series, const struct zc_event *event)
{
    uint64_t *time = table_get(series, event->id, sizeof *time);
    if (event->time < *time)
        return "time never falls within a plot or a counter";
    *time = event->time;
    return NULL;
}

const char *rules_take(struct rules *rules, const struct zc_event *event)
{
    switch (event->kind) {
    case ZC_EV_THREAD:
        if (!event->id)
            return "a thread's id is not 0";
        rules->thread = event->id;
        return NULL;
    case ZC_EV_ZONE_END ... ZC_EV_CRASH:
    case ZC_EV_THREAD_NAME ... ZC_EV_INSTANT:
    case ZC_EV_ASYNC_BEGIN ... ZC_EV_COMPLETE:
        return take_thread_event(rules, event);
    case ZC_EV_PLOT_INT ... ZC_EV_PLOT_DOUBLE:
        return take_point(&rules->plots, event);
    case ZC_EV_COUNTER_INT ... ZC_EV_COUNTER_DOUBLE:
        return take_point(&rules->counters, event);
    case ZC_EV_FRAME_MARK ... ZC_EV_FRAME_END:
        return take_frame(rules, event);
    case ZC_EV_ALLOC ... ZC_EV_DISCARD:
    case ZC_EV_LOCK_WAIT ... ZC_EV_LOCK_DESTROY:
    case ZC_EV_GPU_BEGIN ... ZC_EV_GPU_SYNC:
    case ZC_EV_SECTION_BEGIN ... ZC_EV_SECTION_END:
        return rules_take_resource(rules, event);
    case ZC_EV_GAP:
        rules->has_gap = true;
        return NULL;
    case ZC_EV_REPAIR:
        return event->aux < ZC_FAULTS ? NULL : "a repair names a known fault";
    case ZC_EV_BLOB:
        return event->aux != ZC_BLOB_CUT ? NULL : "the rest of a blob that was cut is omitted";
    case ZC_EV_OBJECT ... ZC_EV_HARDWARE_SAMPLE:
    case ZC_EV_PLOT_CONFIG:
    case ZC_EV_APP_INFO:
    case ZC_EV_IMAGE_DATA ... ZC_EV_IMAGE:
    case ZC_EV_CPU_LOAD:
    case ZC_EV_SECTION_CATEGORY ... ZC_EV_SAMPLING:
    case ZC_EV_REPAIRS ... ZC_EV_CHECKPOINT:
        return NULL;
    default:
        return "an event is of a known kind, and is not a definition";
    }
}

static void take_or_abort(void *rules, const struct zc_event *event)
{
    REQUIRE_KEPT(rules_take(rules, event));
}

struct zc_sink rules_sink(struct rules *rules)
{
    return (struct zc_sink){take_or_abort, rules};
}

static void release_track(void *track)
{
    bytes_free(&((struct track *)track)->zones);
}

static void release_spans(void *spans)
{
    bytes_free(spans);
}

void rules_free(struct rules *rules)
{
    table_free(&rules->threads, release_track);
    table_free(&rules->fibers, release_track);
    table_free(&rules->plots, NULL);
    table_free(&rules->counters, NULL);
    table_free(&rules->spans, release_spans);
    table_free(&rules->frame_sets, NULL);
    rules_free_resources(rules);
}
