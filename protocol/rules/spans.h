/*
 * Async spans. A span is known by its location and its number. If several such are open, the latest
 * is meant. Its events may be on any thread, and their times rise.
 */
#ifndef ZC_PROTOCOL_RULES_SPANS_H
#define ZC_PROTOCOL_RULES_SPANS_H

#include "protocol/state.h"

enum {
    /* Past either of these, a begin ends some other span. */
    ZC_SPANS_MAX = 1 << 20,
    ZC_SPANS_OF_A_NUMBER_MAX = 1024,

    /* A checkpoint reopens no more, so that forgotten spans cannot make the log slow. */
    ZC_SPANS_RESTORED_MAX = 1 << 14
};

ZC_HOT size_t zc_spans_home(const struct zc_spans *spans, uint64_t number)
{
    return (size_t)(number * 0x9e3779b97f4a7c15U >> 32) & spans->mask;
}

ZC_HOT void zc_span_open(struct zc_state *state, struct zc_span *slot, const struct zc_event *event)
{
    *slot = (struct zc_span){.number = event->value,
                             .begin = event->time,
                             .time = event->time,
                             .location = event->id,
                             .thread = state->thread->id};
    state->spans.count++;
    state->span = slot;
}

/* Leaves a hole, which the caller must close if the next slot is in use. */
ZC_HOT void zc_span_close(struct zc_state *state, struct zc_span *slot, struct zc_event *event)
{
    struct zc_spans *spans = &state->spans;
    event->id = slot->location;
    event->time = zc_max(event->time, slot->time);
    spans->time = event->time;
    spans->ended = *slot;
    spans->count--;
    slot->location = 0;
    state->span = &spans->ended;
}

/* Begins or ends a span that has its part of the table to itself. Fails on any other. */
ZC_HOT bool zc_spans_inline(struct zc_state *state, struct zc_event *event)
{
    struct zc_spans *spans = &state->spans;
    if (!state->thread || !event->id || 2 * spans->count >= spans->mask)
        return false;
    size_t home = zc_spans_home(spans, event->value);
    struct zc_span *slot = &spans->slots[home];
    if (event->kind == ZC_EV_ASYNC_BEGIN) {
        if (slot->location)
            return false;
        zc_span_open(state, slot, event);
        return true;
    }
    if (slot->location != event->id || slot->number != event->value ||
        spans->slots[(home + 1) & spans->mask].location)
        return false;
    zc_span_close(state, slot, event);
    return true;
}

#endif
