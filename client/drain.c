/*
 * Most events need no order across threads, and are read in long runs. Plots, counters, frames,
 * async spans, flows, memory, locks, GPUs and the entry to a fiber that has moved do: each queue is
 * read up to its next such event, and a heap picks the earliest. By then, every queue has been read
 * past all that came before that event.
 *
 * A pass reads the clock (the horizon) and then takes a snapshot of every queue. If an event was
 * stamped before the horizon, all that happened before it on other threads is in the snapshots.
 * Later ones are left for the next pass. One that was stamped early but published late is clamped.
 */
#include "client/drain.h"

#include "client/crash.h"
#include "client/diagnose.h"
#include "client/emit.h"
#include "client/image.h"
#include "client/linux/system.h"
#include "client/memory.h"
#include "client/tracks/blobs.h"
#include "client/tracks/totals.h"
#include "protocol/checkpoint.h"

/* A queue, and the rank of the ordered event at which it has stopped. */
struct turn {
    uint64_t rank;
    struct zc_queue *queue;
};

static const uint64_t RANK_NONE = UINT64_MAX;

/* Ranks count from the horizon's side, so that the width of a tick count does not matter. */
static const uint64_t RANK_HORIZON = 1ULL << 62;

/* How far one core's counter may lead another's before we take a tick for nonsense. */
static const uint64_t SKEW_MAX = 1 << 24;

ZC_HOT bool is_ordered(enum zc_kind kind, const uint8_t *record)
{
    if (kind == ZC_EV_FIBER_ENTER)
        return zc_load64(record + ZC_EDGE_SIZE + 4);
    return kind >= ZC_EV_PLOT_INT && kind != ZC_EV_IMAGE_DATA && kind != ZC_EV_COMPLETE &&
           kind != ZC_EV_ZONE_BEGIN_WITH_STACK;
}

ZC_HOT bool needs_thread(enum zc_kind kind)
{
    return kind <= ZC_EV_INSTANT || (kind >= ZC_EV_ASYNC_BEGIN && kind <= ZC_EV_COMPLETE) ||
           (kind >= ZC_EV_ALLOC && kind <= ZC_EV_LOCK_MARK) || kind == ZC_EV_GPU_BEGIN ||
           kind == ZC_EV_GPU_END;
}

/* At equal times, giving something up goes before taking it. */
ZC_HOT uint64_t rank_of(enum zc_kind kind, uint64_t ticks, uint64_t horizon)
{
    bool takes = kind == ZC_EV_FIBER_ENTER || kind == ZC_EV_FRAME_START || kind == ZC_EV_ALLOC ||
                 kind == ZC_EV_LOCK_OBTAIN || kind == ZC_EV_LOCK_OBTAIN_SHARED;
    return RANK_HORIZON + 2 * (ticks - horizon) - !takes;
}

static __attribute__((noinline)) void switch_thread(struct zc_log *log, uint32_t thread)
{
    zc_log_add(log, (struct zc_event){.kind = ZC_EV_THREAD, .id = thread});
}

ZC_HOT void select_thread(struct zc_log *log, const struct zc_queue *queue)
{
    if (zc_unlikely(!log->state.thread || log->state.thread->id != queue->thread))
        switch_thread(log, queue->thread);
}

/* Takes edges while they need no repair and fit the short form. Returns where it stopped. */
static __attribute__((noinline)) const uint8_t *take_edges(struct zc_drain *drain,
                                                           const uint8_t *at, const uint8_t *end)
{
    struct zc_log *log = drain->log;
    struct zc_track *track = log->state.track;
    const struct zc_clock clock = drain->calibration.line;
    struct zc_pen pen = log->writer.pen;
    if (!track || pen.time != track->time)
        return at;

    const uint16_t *ops_end = log->writer.ops + ZC_BLOCK_OPS;
    end = at + zc_min((size_t)(end - at), ZC_EDGE_SIZE * (size_t)(ops_end - pen.op));
    struct zc_stack stack = track->stack;
    do {
        uint32_t head = zc_load32(at);
        uint32_t location = head >> 8;
        uint64_t time = zc_max(zc_clock_time(&clock, zc_load64(at + 4)), pen.time + 1);
        if (zc_unlikely((uint8_t)head > ZC_EV_ZONE_BEGIN || time - pen.time > ZC_EDGE_MAX_DELTA) ||
            !zc_stack_step(&stack, head & 1, location))
            break;
        zc_write_edge(&pen, time, head & 1, location);
        at += ZC_EDGE_SIZE;
    } while (at != end);

    if (pen.op != log->writer.pen.op) {
        log->events += (uint64_t)(pen.op - log->writer.pen.op);
        log->writer.pen = pen;
        track->stack.top = stack.top;
        track->time = pen.time;
        if (zc_unlikely(pen.op == ops_end))
            zc_log_seal(log);
    }
    return at;
}

/* A track is a thread that we invent, with an id above any that the kernel gives. */
static void add_track_edge(struct zc_log *log, struct zc_event edge)
{
    switch_thread(log, 1U << 30 | edge.aux);
    if (log->state.thread && !log->state.thread->name)
        zc_log_add(log, (struct zc_event){.kind = ZC_EV_THREAD_NAME, .id = edge.aux});
    zc_log_add(log, (struct zc_event){.kind = edge.kind == ZC_EV_TRACK_BEGIN ? ZC_EV_ZONE_BEGIN
                                                                             : ZC_EV_ZONE_END,
                                      .id = edge.id,
                                      .time = zc_min(edge.value, edge.time)});
}

/* In a queue, its ticks and its value are the program's own times for its end and its begin. */
static void add_complete(struct zc_drain *drain, struct zc_event span, uint64_t end)
{
    span.time = zc_min(end, drain->now.time);
    span.value = span.time - zc_min(span.value, span.time);
    zc_log_add(drain->log, span);
}

/* What limits one queue's turn. */
struct limits {
    uint64_t horizon;
    uint64_t ceiling; /* No real tick is higher. */
    uint64_t rank;    /* Ordered events above this have to wait. */
};

/*
 * Takes any one record and moves *at past it; or returns its rank, if it has to wait. With a
 * constant kind, all that does not concern that kind folds away.
 */
ZC_HOT uint64_t take_record(struct zc_drain *drain, struct zc_queue *queue, enum zc_kind kind,
                            const struct limits *limits, const uint8_t **at)
{
    const uint8_t *record = *at;
    struct zc_event event = {.kind = kind, .id = zc_load32(record) >> 8};
    if (!zc_is_annotation(kind)) {
        uint64_t ticks = zc_load64(record + 4);
        if (zc_unlikely(ticks > limits->ceiling))
            ticks = limits->horizon;
        if (is_ordered(kind, record) &&
            zc_unlikely(rank_of(kind, ticks, limits->horizon) > limits->rank))
            return rank_of(kind, ticks, limits->horizon);
        event.time = zc_clock_time(&drain->calibration.line, ticks);
    }
    if (kind == ZC_EV_COUNTER_SET || kind == ZC_EV_COUNTER_ADD) {
        *at += ZC_EDGE_SIZE + sizeof event.value;
        zc_totals_update_int(drain->log, event.id, kind == ZC_EV_COUNTER_ADD ? ZC_UPDATE_ADD_ : 0,
                             zc_load64(record + ZC_EDGE_SIZE), event.time);
        return RANK_NONE;
    }
    *at += kind > ZC_EV_ZONE_BEGIN ? ZC_RECORD_SIZE : ZC_EDGE_SIZE;
    if (kind > ZC_EV_ZONE_BEGIN) {
        event.aux = zc_load32(record + ZC_EDGE_SIZE);
        event.value = zc_load64(record + ZC_EDGE_SIZE + 4);
    }
    if (zc_has_text(kind)) {
        event.size = zc_load32(*at);
        event.text = (const char *)record + ZC_TEXT_RECORD_SIZE;
        *at = record + ZC_TEXT_RECORD_SIZE + event.size;
    }
    if (kind == ZC_EV_FIBER_ENTER)
        event.value = 0;
    if (kind == ZC_EV_ZONE_BEGIN_WITH_STACK)
        event.kind = ZC_EV_ZONE_BEGIN;

    if (needs_thread(event.kind))
        select_thread(drain->log, queue);
    if (kind == ZC_EV_IMAGE_DATA)
        zc_image_compress(drain->log, event);
    else if (kind == ZC_EV_COUNTER_INT)
        zc_totals_update(drain->log, event.id, event.aux, event.value, event.time);
    else if (kind == ZC_EV_COMPLETE)
        add_complete(drain, event, zc_load64(record + 4));
    else if (kind == ZC_EV_BLOB)
        zc_blob_collect(drain->log, &queue->blob, event);
    else if (kind == ZC_EV_TRACK_BEGIN || kind == ZC_EV_TRACK_END)
        add_track_edge(drain->log, event);
    else
        zc_log_add(drain->log, event);
    return RANK_NONE;
}

ZC_HOT void take_begin_with_arguments(struct zc_drain *drain, struct zc_queue *queue,
                                      const struct limits *limits, const uint8_t **at)
{
    uint32_t location = zc_load32(*at) >> 8;
    take_record(drain, queue, ZC_EV_ZONE_BEGIN, limits, at);
    struct zc_event arguments = {.kind = ZC_EV_ZONE_ARGUMENTS,
                                 .id = location,
                                 .size = zc_load16(*at),
                                 .text = (const char *)*at + sizeof(uint16_t)};
    *at += sizeof(uint16_t) + arguments.size;
    zc_log_add(drain->log, arguments);
}

/* Whether a run of edges starts here that is long enough to pay for take_edges(). */
ZC_HOT bool starts_run(const uint8_t *at, const uint8_t *end)
{
    const ptrdiff_t size = ZC_EDGE_SIZE;
    return end - at > 3 * size &&
           (at[0] | at[size] | at[2 * size] | at[3 * size]) <= ZC_EV_ZONE_BEGIN;
}

/* Reads up to `end`, or to an ordered event that has to wait. Returns that event's rank. */
ZC_HOT uint64_t take_span(struct zc_drain *drain, struct zc_queue *queue, const uint8_t *end,
                          const struct limits *limits)
{
    const uint8_t *at = queue->read;
    uint64_t rank = RANK_NONE;
    while (at != end && rank == RANK_NONE) {
        enum zc_kind kind = *at;
        switch (kind) {
#define TAKE(kind) rank = take_record(drain, queue, kind, limits, &at)
            ZC_FREQUENT_KINDS(TAKE);
            ZC_FREQUENT_TRACK_KINDS(TAKE);
            ZC_KIND_CASE(ZC_EV_COUNTER_SET, TAKE);
            ZC_KIND_CASE(ZC_EV_COUNTER_ADD, TAKE);
        case ZC_EV_ZONE_BEGIN_WITH_ARGUMENTS:
            take_begin_with_arguments(drain, queue, limits, &at);
            break;
        default:
            TAKE(kind);
        }

        /* An edge leaves the log's clock at its track's, which is where a run has to start. */
        if (kind <= ZC_EV_ZONE_BEGIN && starts_run(at, end))
            at = take_edges(drain, at, end);
    }
    drain->bytes += (size_t)(at - queue->read);
    queue->read = at;
    return rank;
}

/* The same, from chunk to chunk up to the snapshot. */
ZC_HOT uint64_t take_turn(struct zc_drain *drain, struct zc_queue *queue,
                          const struct limits *limits)
{
    for (;;) {
        uintptr_t snapshot = (uintptr_t)queue->snapshot;
        bool is_last = snapshot >= (uintptr_t)zc_chunk_start(queue->first) &&
                       snapshot <= (uintptr_t)queue->first->limit;
        uint64_t rank =
            take_span(drain, queue, is_last ? queue->snapshot : queue->first->end, limits);
        if (is_last || rank != RANK_NONE)
            return rank;
        zc_queue_next_chunk(queue);
    }
}

/* Moves the root of a heap down to its place. */
static void sift_down(struct turn *heap, size_t count)
{
    struct turn moved = heap[0];
    size_t i = 0;
    for (size_t child = 1; child < count; child = 2 * i + 1) {
        child += child + 1 < count && heap[child + 1].rank < heap[child].rank;
        if (moved.rank <= heap[child].rank)
            break;
        heap[i] = heap[child];
        i = child;
    }
    heap[i] = moved;
}

static void merge(struct zc_drain *drain, uint64_t horizon)
{
    struct turn *heap = (struct turn *)drain->heap.data;
    size_t count = drain->heap.size / sizeof *heap;
    while (count) {
        struct limits limits = {horizon, drain->now.ticks + SKEW_MAX, RANK_HORIZON};
        for (size_t child = 1; child <= 2 && child < count; child++)
            limits.rank = zc_min(limits.rank, heap[child].rank);
        heap[0].rank = take_turn(drain, heap[0].queue, &limits);
        if (heap[0].rank > RANK_HORIZON)
            heap[0] = heap[--count];
        sift_down(heap, count);
    }
}

static uint64_t exit_ticks(const struct zc_queue *queue)
{
    return atomic_load_explicit(&queue->exit_ticks, memory_order_relaxed);
}

/* Puts each queue that has something new on the heap. All ranks are 0, so that is in order. */
static void take_snapshots(struct zc_drain *drain)
{
    drain->heap.size = 0;
    zc_queues_adopt(&drain->queues);
    for (struct zc_queue *queue = drain->queues; queue; queue = queue->next) {
        queue->gone = exit_ticks(queue) && !zc_thread_exists(queue->thread) &&
                      !atomic_load_explicit(&queue->tail.busy, memory_order_acquire);
        zc_race_point("taking a snapshot");
        /* Acquire: the records before the cursor, and the links between their chunks. */
        queue->snapshot = atomic_load_explicit(&queue->tail.cursor, memory_order_acquire);
        if (queue->snapshot != queue->read)
            zc_buffer_append(&drain->heap, &(struct turn){0, queue}, sizeof(struct turn));
    }
}

static void retire_queues(struct zc_drain *drain)
{
    for (struct zc_queue **link = &drain->queues; *link;) {
        struct zc_queue *queue = *link;
        if (!queue->gone || queue->read != queue->snapshot) {
            link = &queue->next;
            continue;
        }
        uint64_t time = zc_clock_time(&drain->calibration.line, exit_ticks(queue));
        select_thread(drain->log, queue);
        zc_log_add(drain->log, (struct zc_event){.kind = ZC_EV_THREAD_EXIT,
                                                 .time = zc_min(time, drain->now.time)});
        *link = queue->next;
        zc_crash_unequip(queue);
        zc_queue_free(queue);
    }
}

size_t zc_drain_run(struct zc_drain *drain)
{
    zc_clock_fence();
    uint64_t horizon = zc_ticks();
    zc_clock_fence();
    zc_race_point("past the horizon");
    take_snapshots(drain);
    drain->now = zc_calibration_update(&drain->calibration);

    drain->bytes = 0;
    drain->log->state.drops += zc_queues_take_drops();
    drain->log->state.lacks_allocations =
        atomic_load_explicit(&zc_memory_traces_us, memory_order_relaxed);
    drain->log->state.incomplete |= zc_gate_has_refused();
    zc_totals_catch_up(drain->log, !(zc_gate_bits() & ZC_GATE_CLOSED));
    merge(drain, horizon);
    zc_pool_wake_waiters();
    retire_queues(drain);
    zc_log_set_time(drain->log, drain->now.time);
    return drain->bytes;
}

static void note_total(struct zc_drain *drain, enum zc_kind kind, uint64_t total, uint64_t *noted)
{
    if (total != *noted)
        zc_log_add(drain->log,
                   (struct zc_event){.kind = kind, .time = drain->log->now, .value = total});
    *noted = total;
}

void zc_drain_note_totals(struct zc_drain *drain, bool last)
{
    zc_totals_catch_up(drain->log, last || !(zc_gate_bits() & ZC_GATE_CLOSED));
    if (last)
        zc_crash_log(drain->log);
    if (zc_memory_has_run_out() && !drain->has_complained) {
        drain->has_complained = true;
        zc_diagnose("out of memory; the capture will lack some events or names");
    }
    zc_repair_expire(&drain->log->state, drain->log->now, last);
    note_total(drain, ZC_EV_DROPS, drain->log->state.drops, &drain->drops_noted);
    note_total(drain, ZC_EV_REPAIRS, drain->log->state.repairs, &drain->repairs_noted);
    zc_log_seal(drain->log);
}

static void carry_over(void *log, const struct zc_event *event)
{
    if (event->kind < ZC_EV_REPAIR)
        zc_log_add(log, *event);
}

void zc_drain_start(struct zc_drain *drain, struct zc_log *log)
{
    drain->log = log;
    drain->drops_noted = drain->repairs_noted = 0;
    zc_checkpoint_write(&drain->settled, log->now, (struct zc_sink){carry_over, log});
    zc_state_clear(&drain->settled);
}

void zc_drain_stop(struct zc_drain *drain)
{
    struct zc_state *state = &drain->log->state;
    zc_repair_forget(state);
    zc_repair_settle(state);
    drain->settled = *state;
    *state = (struct zc_state){0};
    drain->log = NULL;
}
