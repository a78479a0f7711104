/*
 * What a stream of events has left open or set up: threads, zones, frames, locks and the rest.
 *
 * repair.h keeps it, event by event. checkpoint.h turns it back into events.
 */
#ifndef ZC_PROTOCOL_STATE_H
#define ZC_PROTOCOL_STATE_H

#include "protocol/buffer.h"
#include "protocol/event.h"
#include "protocol/map.h"

enum {
    ZC_DEPTH_MAX = 16383
};

/* The locations of a track's open zones. A tight loop works on a copy. */
struct zc_stack {
    uint32_t *top;   /* The innermost; or the base, which holds 0. */
    uint32_t *limit; /* The last slot. */
    uint32_t *base;
};

/* The timeline of a thread or a fiber. */
struct zc_track {
    struct zc_stack stack;
    uint64_t time; /* Of its latest event. */
};

struct zc_thread {
    struct zc_track track;
    struct zc_fiber *fiber; /* The one that it is running. */
    uint32_t id;
    uint32_t name;
    uint32_t process; /* Its pid, or 0 for the capture's own. */
    bool displaced;   /* Another thread took its fiber over, so its leave is late and no mistake. */
};

struct zc_fiber {
    struct zc_track track;
    uint32_t name;
    uint32_t group;
    uint32_t thread; /* The last to run it. */
    bool running;
};

struct zc_plot {
    uint64_t time;
    uint64_t style; /* The value and colour of its ZC_EV_PLOT_CONFIG. */
    uint32_t color;
    bool configured;
};

enum zc_frame_phase {
    ZC_FRAMES_UNUSED,
    ZC_FRAMES_CONTINUOUS,
    ZC_FRAMES_BETWEEN,
    ZC_FRAMES_OPEN,
    ZC_FRAMES_OPEN_UNRECORDED
};

struct zc_frame_set {
    uint64_t time;
    uint64_t marks;
    enum zc_frame_phase phase;
};

/* A counter's latest event. */
struct zc_total {
    uint64_t time;
    uint64_t value;
    enum zc_kind kind;
    uint32_t mark; /* 0 at first, and then the reader's to use. */
};

/* An open async span. */
struct zc_span {
    uint64_t number;
    uint64_t begin;
    uint64_t time;     /* Of its latest event. */
    uint32_t location; /* 0 in a free slot. */
    uint32_t thread;   /* The one that began it. */
    uint32_t mark;     /* 0 at first, and then the reader's to use. */
    bool in_doubt;     /* It may have ended in a gap. */
};

struct zc_spans {
    struct zc_span *slots;
    size_t mask;
    size_t count;
    uint64_t time; /* Of the latest end. */
    bool in_doubt;
    struct zc_span ended;
};

struct zc_blob {
    uint64_t size; /* Of its parts so far. */
    uint64_t left;
    uint32_t name;
    bool is_cut;
};

struct zc_state {
    struct zc_thread *thread; /* The current one, or null. */
    struct zc_track *track;   /* Its own, or its fiber's. */
    struct zc_span *span;     /* During an async event, the span that it is of. */

    struct zc_map threads; /* By id. */
    struct zc_map fibers;  /* By name, as are the next two. */
    struct zc_map plots;
    struct zc_map frame_sets;
    struct zc_map counters; /* Each a struct zc_total, by handle. */
    struct zc_map faults;   /* Those that have been named, each as its ZC_EV_REPAIR. */

    /* These belong to the files in rules/. */
    struct zc_map pools;
    struct zc_map misordered;
    struct zc_map locks;
    struct zc_map gpus;
    struct zc_map sections;
    struct zc_map lasting;
    struct zc_buffer lasting_order;
    struct zc_spans spans;
    struct zc_blob blob; /* The latest. */

    struct zc_sink implied; /* Takes the events that repair adds. */
    bool quiet;             /* Mend without counting or saying so. */
    bool incomplete;        /* Events have been missed, so an end may rightly lack its beginning. */
    bool lacks_allocations; /* The same, for frees alone. */
    bool trusts_addresses;  /* Keep no live addresses: the input is repaired, or stray frees are
                               harmless. */
    bool spells_out_discards; /* Turn a discard into a free for each live address. */
    uint64_t repairs;
    uint64_t drops;
};

/* All zeros, with `implied` set, is an empty state. This frees a state and leaves it so. */
void zc_state_clear(struct zc_state *state);

/* These find or create, and return null if out of memory. */
struct zc_thread *zc_state_thread(struct zc_state *state, uint32_t id);
struct zc_fiber *zc_state_fiber(struct zc_state *state, uint32_t name);

/* The latest app info, section category, parameter or CPU with that id; or null. */
const struct zc_event *zc_state_lasting(const struct zc_state *state, enum zc_kind kind,
                                        uint32_t id);

/* Gives the names of the app infos in order, and then 0. *place starts at 0. */
uint32_t zc_state_next_app_info(const struct zc_state *state, size_t *place);

void zc_state_forget_thread(struct zc_state *state, struct zc_thread *thread);

/* Makes room for one more zone. Fails at ZC_DEPTH_MAX, or if out of memory. */
bool zc_stack_grow(struct zc_stack *stack);

ZC_HOT size_t zc_stack_depth(const struct zc_stack *stack)
{
    return (size_t)(stack->top - stack->base);
}

/*
 * Pushes or pops, unless the stack has to grow first. An end must have a zone to end. It has no
 * branch on `begin`, which real programs make unpredictable.
 */
ZC_HOT bool zc_stack_apply(struct zc_stack *stack, size_t begin, uint32_t location)
{
    if (zc_unlikely(stack->top == stack->limit))
        return false;
    stack->top[1] = location;
    stack->top += 2 * (ptrdiff_t)begin - 1;
    return true;
}

/* The same for an edge that may need repair: then it fails, and changes nothing. */
ZC_HOT bool zc_stack_step(struct zc_stack *stack, size_t begin, uint32_t location)
{
    uint32_t mismatch = (*stack->top ^ location) & ((uint32_t)begin - 1);
    return !zc_unlikely(mismatch || !location) && zc_stack_apply(stack, begin, location);
}

#endif
