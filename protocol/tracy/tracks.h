/*
 * The nearest thing that the viewer can draw, for what its protocol lacks. A counter is a plot, a
 * zone's arguments are its text, async and complete spans are zones on lanes, and the rest are
 * messages. The frequent ones are inline, as in records.h.
 */
#ifndef ZC_PROTOCOL_TRACY_TRACKS_H
#define ZC_PROTOCOL_TRACY_TRACKS_H

#include "protocol/counter.h"
#include "protocol/tracy/records.h"

/* The viewer's name for a counter's plot is this plus its handle. */
static const uint64_t ZC_TRACY_COUNTER = 2ULL << 32;

enum {
    ZC_TRACY_PLOT_LABEL_MAX = 8 * ZC_LABEL_MAX
};

/* What the plot or the counter with that key is called. It may use `label`. */
struct zc_text zc_tracy_plot_label(const struct zc_tracy *tracy, uint64_t key,
                                   uint8_t label[ZC_TRACY_PLOT_LABEL_MAX]);

/* Takes any of these events that has passed repair, but for counters. */
void zc_tracy_track_event(struct zc_tracy *tracy, const struct zc_event *event);

/* Adds text to the innermost zone of the viewer's thread. */
void zc_tracy_arguments(struct zc_tracy *tracy, struct zc_text packed);

void zc_tracy_free_tracks(struct zc_tracy *tracy);

/* How a counter's totals are sent, once its plot has been configured. */
enum {
    ZC_TRACY_UNSCALED = 1,
    ZC_TRACY_SCALED
};

uint8_t zc_tracy_configure_counter(struct zc_tracy *tracy, uint32_t counter);

/* It needs no repair first. */
ZC_HOT void zc_tracy_counter(struct zc_tracy *tracy, const struct zc_event *event)
{
    uint8_t *scale = &tracy->counter_scales[event->id % ZC_STRINGS_MAX];
    if (zc_unlikely(!*scale))
        *scale = zc_tracy_configure_counter(tracy, event->id);

    uint64_t bits = event->value;
    bool is_whole = event->kind == ZC_EV_COUNTER_INT && zc_likely(*scale == ZC_TRACY_UNSCALED);
    if (!is_whole) {
        double value = zc_plot_value(event);
        if (*scale == ZC_TRACY_SCALED)
            value *= (double)zc_counter_info(tracy->capture->names, event->id).multiplier;

        /* The viewer would discard it without advancing its clock. */
        if (!isfinite(value))
            return;
        bits = zc_load64(&value);
    }
    uint8_t *at = zc_tracy_record(tracy, tracy->wire.at,
                                  is_whole ? ZC_T_PLOT_DATA_INT : ZC_T_PLOT_DATA_DOUBLE);
    at = zc_put64(at, ZC_TRACY_COUNTER + event->id);
    at = zc_put64(at, zc_tracy_tick(tracy, zc_max(event->time, tracy->checkpoint_time)));
    zc_wire_advance(&tracy->wire, zc_put64(at, bits));
}

ZC_HOT void zc_tracy_begin_on(struct zc_tracy *tracy, struct zc_lane *lane, uint32_t location,
                              uint64_t time)
{
    lane->shown = time = zc_max(time, lane->shown);
    uint8_t *at = zc_tracy_thread(tracy, tracy->wire.at, lane->thread);
    zc_wire_advance(&tracy->wire, zc_tracy_zone_begin(
                                      tracy, at, &(struct zc_event){.id = location, .time = time}));
}

/* Gives the lane's zone the event's arguments, and ends it. */
ZC_HOT void zc_tracy_end_on(struct zc_tracy *tracy, struct zc_lanes *set, uint32_t lane,
                            const struct zc_event *event)
{
    zc_wire_advance(&tracy->wire,
                    zc_tracy_thread(tracy, tracy->wire.at, zc_lane(set, lane)->thread));
    if (event->size)
        zc_tracy_arguments(tracy, (struct zc_text){event->text, event->size});
    uint64_t *shown = &zc_lane(set, lane)->shown;
    *shown = zc_max(event->time, *shown + 1);
    zc_wire_advance(&tracy->wire, zc_tracy_edge(tracy, tracy->wire.at, ZC_T_ZONE_END, *shown));
    zc_lanes_release(set, lane, event->time);
}

/* For an event of a span that found no lane. */
void zc_tracy_crowded_out(struct zc_tracy *tracy, struct zc_event event);

/* A begin or an end. A span's `mark` is its lane. */
ZC_HOT void zc_tracy_async(struct zc_tracy *tracy, const struct zc_event *event)
{
    struct zc_lanes *set = &tracy->async_lanes;
    struct zc_span *span = tracy->state.span;
    if (event->kind == ZC_EV_ASYNC_BEGIN)
        span->mark = zc_lanes_take(tracy, set, ZC_STRING_ASYNC, event->time);
    if (zc_unlikely(!span->mark)) {
        zc_tracy_crowded_out(tracy, *event);
        return;
    }
    if (event->kind == ZC_EV_ASYNC_END) {
        zc_tracy_end_on(tracy, set, span->mark, event);
        return;
    }

    zc_tracy_begin_on(tracy, zc_lane(set, span->mark), event->id, event->time);
    if (!zc_is_chosen_id(event->value) &&
        zc_texts_admit(&tracy->texts,
                       &(struct zc_event){.kind = ZC_EV_ZONE_VALUE, .value = event->value}))
        zc_wire_advance(
            &tracy->wire,
            zc_put64(zc_tracy_record(tracy, tracy->wire.at, ZC_T_ZONE_VALUE), event->value));
    if (event->size)
        zc_tracy_arguments(tracy, (struct zc_text){event->text, event->size});
}

#endif
