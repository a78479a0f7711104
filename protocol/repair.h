/*
 * Repair turns any sequence of events into one that keeps these rules, and tracks its state:
 *
 *   - Track events have a current thread. Zones nest, and only the innermost is annotated or ended.
 *   - A fiber runs on one thread at a time, and only a thread that runs one leaves it.
 *   - A frame set takes marks, or starts and ends in turn, but not both.
 *   - Time rises strictly from edge to edge and message to message of a track, so no zone is empty,
 *     and never falls within a plot or a frame set.
 *
 * A valid sequence passes unchanged, so a reader can run repair to learn the state.
 */
#ifndef ZC_PROTOCOL_REPAIR_H
#define ZC_PROTOCOL_REPAIR_H

#include "protocol/state.h"

/* What zc_repair() cannot settle inline. */
bool zc_repair_rest(struct zc_state *state, struct zc_event *event);

/* Moves the time of an edge or a message past the track's previous one. */
ZC_HOT void zc_track_advance(struct zc_track *track, struct zc_event *event)
{
    track->time = event->time = zc_max(event->time, track->time + 1);
}

/*
 * Mends `event` in place, and returns whether it belongs in the stream. Whatever must come before
 * it goes to state->implied first. An end or annotation that passes has its zone's location as
 * `id`.
 */
ZC_HOT bool zc_repair(struct zc_state *state, struct zc_event *event)
{
    struct zc_track *track = state->track;
    struct zc_plot *plot;
    switch (event->kind) {
    case ZC_EV_ZONE_TEXT:
    case ZC_EV_ZONE_NAME:
    case ZC_EV_ZONE_COLOR:
    case ZC_EV_ZONE_VALUE:
        if (!track || !*track->stack.top || (event->id && event->id != *track->stack.top))
            break;
        event->id = *track->stack.top;
        return true;
    case ZC_EV_MESSAGE:
        if (!track)
            break;
        zc_track_advance(track, event);
        return true;
    case ZC_EV_PLOT_INT:
    case ZC_EV_PLOT_FLOAT:
    case ZC_EV_PLOT_DOUBLE:
        plot = zc_map_get(&state->plots, event->id, sizeof *plot);
        if (!plot)
            break;
        plot->time = event->time = zc_max(event->time, plot->time);
        return true;
    default:
        break;
    }

    /* On a copy, so that the caller's event can stay in registers. */
    struct zc_event copy = *event;
    bool keep = zc_repair_rest(state, &copy);
    event->id = copy.id;
    event->time = copy.time;
    return keep;
}

/* Repairs an event and, if it belongs in the stream, sends it to state->implied. */
void zc_repair_imply(struct zc_state *state, struct zc_event event);

/* Ends every open zone, fiber run and frame: at `time`, or just after its last event if later. */
void zc_repair_unwind(struct zc_state *state, uint64_t time);

#endif
