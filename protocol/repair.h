/*
 * Repair turns any sequence of events into one that keeps these rules, and tracks its state:
 *
 *   - Track events have a current thread. Zones nest, and only the innermost is annotated or ended.
 *   - A fiber runs on one thread at a time, and only a thread that runs one leaves it.
 *   - A frame set takes marks, or starts and ends in turn, but not both.
 *   - Time rises strictly from edge to edge and message to message of a track, so no zone is empty,
 *     and never falls within a plot, a counter or a frame set.
 *   - An instant or a flow's event is no earlier than the last event of its track.
 *   - A complete span begins after time 0.
 *   - A fiber switch is no earlier than the last event of either track.
 *   - Selecting the current thread, an app info and the notice of a repair are not repeated.
 *
 * The files in rules/ add those of memory, locks, GPUs, sections, async spans and blobs.
 * A valid sequence passes unchanged, so a reader can run repair to learn the state.
 */
#ifndef ZC_PROTOCOL_REPAIR_H
#define ZC_PROTOCOL_REPAIR_H

#include "protocol/rules/locks.h"
#include "protocol/rules/memory.h"
#include "protocol/rules/spans.h"
#include "protocol/state.h"

/* What zc_repair() cannot settle inline. */
bool zc_repair_rest(struct zc_state *state, struct zc_event *event);

/* Moves the time of an edge or a message past the track's previous one. */
ZC_HOT void zc_track_advance(struct zc_track *track, struct zc_event *event)
{
    track->time = event->time = zc_max(event->time, track->time + 1);
}

/* Moves the current thread to `fiber`, or to its own track. Both tracks reach the event's time. */
ZC_HOT void zc_switch_track(struct zc_state *state, struct zc_fiber *fiber, struct zc_event *event)
{
    struct zc_thread *thread = state->thread;
    struct zc_track *to = fiber ? &fiber->track : &thread->track;
    event->time = zc_max(event->time, zc_max(state->track->time, to->time));
    state->track->time = to->time = event->time;
    state->track = to;

    if (thread->fiber)
        thread->fiber->running = false;
    thread->fiber = fiber;
    thread->displaced = false;
    if (fiber) {
        fiber->running = true;
        fiber->thread = thread->id;
        fiber->group = event->aux;
    }
}

ZC_HOT void zc_mark_frame(struct zc_frame_set *set, struct zc_event *event)
{
    set->time = event->time = zc_max(event->time, set->time);
    set->phase = ZC_FRAMES_CONTINUOUS;
    set->marks++;
}

ZC_HOT bool zc_note_total(struct zc_state *state, struct zc_event *event)
{
    struct zc_total *total = zc_map_get(&state->counters, event->id, sizeof *total);
    if (!total)
        return false;
    total->time = event->time = zc_max(event->time, total->time);
    total->value = event->value;
    total->kind = event->kind;
    return true;
}

/* Applies a frequent kind of event that is in order and needs no memory. Fails on any other. */
ZC_HOT bool zc_repair_inline(struct zc_state *state, struct zc_event *event)
{
    struct zc_track *track = state->track;
    switch (event->kind) {
    case ZC_EV_ZONE_END:
    case ZC_EV_ZONE_BEGIN: {
        if (!track)
            return false;
        uint32_t zone =
            event->id || event->kind == ZC_EV_ZONE_BEGIN ? event->id : *track->stack.top;
        if (!zc_stack_step(&track->stack, event->kind, zone))
            return false;
        event->id = zone;
        zc_track_advance(track, event);
        return true;
    }
    case ZC_EV_ZONE_TEXT ... ZC_EV_ZONE_VALUE:
    case ZC_EV_ZONE_ARGUMENTS:
        if (!track || !*track->stack.top || (event->id && event->id != *track->stack.top))
            return false;
        event->id = *track->stack.top;
        return true;
    case ZC_EV_MESSAGE:
    case ZC_EV_CRASH:
        if (track)
            zc_track_advance(track, event);
        return track != NULL;
    case ZC_EV_FIBER_ENTER: {
        struct zc_fiber *fiber = zc_map_find(&state->fibers, event->id);
        if (!track || !fiber || fiber->running)
            return false;
        zc_switch_track(state, fiber, event);
        return true;
    }
    case ZC_EV_FIBER_LEAVE:
        if (!track || !state->thread->fiber)
            return false;
        zc_switch_track(state, NULL, event);
        return true;
    case ZC_EV_PLOT_INT ... ZC_EV_PLOT_DOUBLE: {
        struct zc_plot *plot = zc_map_get(&state->plots, event->id, sizeof *plot);
        if (plot)
            plot->time = event->time = zc_max(event->time, plot->time);
        return plot != NULL;
    }
    case ZC_EV_COUNTER_INT:
    case ZC_EV_COUNTER_DOUBLE:
        return zc_note_total(state, event);
    case ZC_EV_ASYNC_BEGIN:
    case ZC_EV_ASYNC_END:
        return zc_spans_inline(state, event);
    case ZC_EV_FRAME_MARK: {
        struct zc_frame_set *set = zc_map_find(&state->frame_sets, event->id);
        if (!set || set->phase != ZC_FRAMES_CONTINUOUS)
            return false;
        zc_mark_frame(set, event);
        return true;
    }
    case ZC_EV_ALLOC:
    case ZC_EV_FREE:
        return zc_memory_inline(state, event);
    case ZC_EV_LOCK_WAIT ... ZC_EV_LOCK_RELEASE:
        return zc_locks_inline(state, event);
    default:
        return false;
    }
}

/*
 * Mends `event` in place, and returns whether it belongs in the stream. Whatever must come before
 * it goes to state->implied first. An end or annotation that passes has its zone's location as
 * `id`.
 */
ZC_HOT bool zc_repair(struct zc_state *state, struct zc_event *event)
{
    if (zc_likely(zc_repair_inline(state, event)))
        return true;

    /* On a copy, so that the caller's event can stay in registers. */
    struct zc_event copy = *event;
    bool keep = zc_repair_rest(state, &copy);
    event->id = copy.id;
    event->time = copy.time;
    if (event->kind == ZC_EV_ASYNC_INSTANT)
        event->aux = copy.aux;
    return keep;
}

/* Repairs an event and, if it belongs in the stream, sends it to state->implied. */
void zc_repair_imply(struct zc_state *state, struct zc_event event);

/* Ends each open zone, fiber run, frame, hold, section and span: at `time`, or its last event. */
void zc_repair_unwind(struct zc_state *state, uint64_t time);

/*
 * For a gap: unwinds, and also ends what may stay open at the end, GPU zones and allocations. Only
 * async spans stay open, until zc_repair_settle() ends those that no checkpoint has begun again.
 */
void zc_repair_forget(struct zc_state *state);
void zc_repair_settle(struct zc_state *state);

/* Names the mistakes that it has given up hope for by `now`; or all of them, at the `last`. */
void zc_repair_expire(struct zc_state *state, uint64_t now, bool last);

#endif
