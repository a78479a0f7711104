/*
 * The open spans are in a table of their own, since a zc_map has one object for a key, and
 * allocates it. Probing is linear, so spans of one number lie in the order in which they began.
 */
#include "protocol/rules/spans.h"

#include "protocol/memory.h"
#include "protocol/rules/rules.h"

enum {
    FIRST_SLOTS = 256
};

static size_t next_slot(const struct zc_spans *spans, size_t i)
{
    return (i + 1) & spans->mask;
}

/* A walk that starts here meets the spans of a number in their order. There must be a table. */
static size_t first_free_slot(const struct zc_spans *spans)
{
    size_t i = 0;
    while (spans->slots[i].location)
        i++;
    return i;
}

static struct zc_span *free_slot_for(const struct zc_spans *spans, uint64_t number)
{
    size_t i = zc_spans_home(spans, number);
    while (spans->slots[i].location)
        i = next_slot(spans, i);
    return &spans->slots[i];
}

static void free_table(const struct zc_spans *spans)
{
    zc_free(spans->slots, (spans->mask + 1) * sizeof *spans->slots);
}

static bool make_room(struct zc_spans *spans)
{
    if (2 * spans->count < spans->mask)
        return true;
    const struct zc_spans old = *spans;
    size_t capacity = zc_max(2 * (old.mask + 1), FIRST_SLOTS);
    struct zc_span *slots = zc_alloc(capacity * sizeof *slots);
    if (!slots)
        return false;
    spans->slots = slots;
    spans->mask = capacity - 1;
    if (!old.slots)
        return true;
    for (size_t i = first_free_slot(&old), left = old.count; left; i = next_slot(&old, i)) {
        if (old.slots[i].location) {
            *free_slot_for(spans, old.slots[i].number) = old.slots[i];
            left--;
        }
    }
    free_table(&old);
    return true;
}

/* Later spans whose probe passed over the hole move back into it. */
static void close_hole(struct zc_spans *spans, size_t hole)
{
    size_t mask = spans->mask;
    for (size_t i = next_slot(spans, hole); spans->slots[i].location; i = next_slot(spans, i)) {
        if (((i - zc_spans_home(spans, spans->slots[i].number)) & mask) >= ((i - hole) & mask)) {
            spans->slots[hole] = spans->slots[i];
            spans->slots[i].location = 0;
            hole = i;
        }
    }
}

/* What there is of an event's number. */
struct namesakes {
    size_t count;
    struct zc_span *latest;
    struct zc_span *latest_here; /* At the event's location. */
    struct zc_span *restored;    /* The one that the event begins again, after a gap. */
};

static struct namesakes find(const struct zc_spans *spans, const struct zc_event *event)
{
    struct namesakes found = {0};
    for (size_t i = zc_spans_home(spans, event->value); spans->slots && spans->slots[i].location;
         i = next_slot(spans, i)) {
        struct zc_span *span = &spans->slots[i];
        if (span->number != event->value)
            continue;
        found.count++;
        found.latest = span;
        if (span->location != event->id)
            continue;
        found.latest_here = span;
        if (span->in_doubt && span->begin == event->time && !found.restored)
            found.restored = span;
    }
    return found;
}

/* Ends this very span, which need not be the latest of its kind, on the current thread. */
static void imply_end(struct zc_state *state, struct zc_span *span, uint64_t time)
{
    struct zc_event end = {.kind = ZC_EV_ASYNC_END, .time = time, .value = span->number};
    zc_span_close(state, span, &end);
    close_hole(&state->spans, (size_t)(span - state->spans.slots));
    state->implied.take(state->implied.context, &end);
}

/* It goes through repair, so that a reader of the result ends the same span. */
static void make_way(struct zc_state *state, const struct zc_span *span, uint64_t time)
{
    zc_fault(state, ZC_FAULT_TOO_MANY_SPANS, span->location, time);
    ZC_IMPLY(state, .kind = ZC_EV_ASYNC_END, .id = span->location, .value = span->number,
             .time = time);
}

static bool begin(struct zc_state *state, const struct zc_event *event)
{
    struct zc_spans *spans = &state->spans;
    struct namesakes found = find(spans, event);
    if (found.restored) {
        found.restored->in_doubt = false;
        return false;
    }
    if (!event->id)
        return zc_drop(state);

    if (found.count == ZC_SPANS_OF_A_NUMBER_MAX) {
        make_way(state, found.latest, event->time);
    } else if (spans->count == ZC_SPANS_MAX - 1) {
        size_t i = zc_spans_home(spans, event->value);
        while (!spans->slots[i].location)
            i = next_slot(spans, i);
        make_way(state, &spans->slots[i], event->time);
    }
    if (!make_room(spans))
        return zc_drop(state);
    zc_span_open(state, free_slot_for(spans, event->value), event);
    return true;
}

bool zc_spans_repair(struct zc_state *state, struct zc_event *event)
{
    if (!state->thread)
        return zc_drop(state);
    if (event->kind == ZC_EV_ASYNC_BEGIN)
        return begin(state, event);

    /* Other formats give an instant a name of its own, and nothing but the number to go by. */
    struct namesakes found = find(&state->spans, event);
    struct zc_span *span = found.latest_here;
    if (!span && (!event->id || event->kind == ZC_EV_ASYNC_INSTANT))
        span = found.latest;
    if (!span)
        return zc_fault_if_complete(state, ZC_FAULT_STRAY_ASYNC, event->id, event->time);

    if (event->kind == ZC_EV_ASYNC_END) {
        zc_span_close(state, span, event);
        close_hole(&state->spans, (size_t)(span - state->spans.slots));
        return true;
    }
    if (!event->aux && event->id != span->location)
        event->aux = event->id;
    event->id = span->location;
    span->time = event->time = zc_max(event->time, span->time);
    state->span = span;
    return true;
}

void zc_spans_checkpoint(const struct zc_state *state, struct zc_sink sink)
{
    const struct zc_spans *spans = &state->spans;
    size_t left = zc_min(spans->count, ZC_SPANS_RESTORED_MAX);
    uint32_t thread = 0;
    for (size_t i = left ? first_free_slot(spans) : 0; left; i = next_slot(spans, i)) {
        const struct zc_span *span = &spans->slots[i];
        if (!span->location)
            continue;
        if (span->thread != thread)
            ZC_SEND(sink, .kind = ZC_EV_THREAD, .id = thread = span->thread);
        ZC_SEND(sink, .kind = ZC_EV_ASYNC_BEGIN, .id = span->location, .time = span->begin,
                .value = span->number);
        left--;
    }
}

/* Backwards, so that the latest of a number goes first, and no span moves past the walk. */
static void end_spans(struct zc_state *state, bool all, uint64_t time)
{
    struct zc_spans *spans = &state->spans;
    size_t start = spans->count ? first_free_slot(spans) : 0;
    for (size_t step = 1; spans->count && step <= spans->mask; step++) {
        struct zc_span *span = &spans->slots[(start - step) & spans->mask];
        if (!span->location || !(all || span->in_doubt))
            continue;
        ZC_IMPLY(state, .kind = ZC_EV_THREAD, .id = span->thread);
        if (state->thread)
            imply_end(state, span, time);
    }
    spans->in_doubt = false;
}

void zc_spans_unwind(struct zc_state *state, uint64_t time)
{
    end_spans(state, true, time);
}

void zc_spans_doubt(struct zc_state *state)
{
    struct zc_spans *spans = &state->spans;
    for (size_t i = 0; spans->count && i <= spans->mask; i++) {
        if (spans->slots[i].location)
            spans->slots[i].in_doubt = spans->in_doubt = true;
    }
}

void zc_repair_settle(struct zc_state *state)
{
    if (!state->spans.in_doubt)
        return;
    uint32_t current = state->thread ? state->thread->id : 0;
    end_spans(state, false, state->spans.time);
    ZC_IMPLY(state, .kind = ZC_EV_THREAD, .id = current);
}

void zc_spans_clear(struct zc_state *state)
{
    free_table(&state->spans);
}
