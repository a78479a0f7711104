#include "client/queue.h"

#include "client/clock.h"
#include "client/linux/system.h"
#include "client/unnoticed.h"
#include "protocol/memory.h"
#include "protocol/names.h"

#include <sched.h>

enum {
    CACHE_LINE = 64,

    /* Kept for ends, which cannot wait. So it is the next event, which can, that finds no room. */
    END_RESERVE = 1024,

    SWEEP_BATCH = 256
};

struct zc_tail zc_no_tail = {.busy = true};
struct zc_tail zc_muted_tail = {.busy = true};
_Thread_local struct zc_tail *zc_thread_tail __attribute__((tls_model("initial-exec"))) =
    &zc_no_tail;

static pthread_key_t exit_key;
static struct zc_queue *_Atomic newcomers;
static _Atomic uint64_t serials;
static _Atomic uint64_t drops;

/* Later destructors may still emit, so the queue stays until the drain finds the thread gone. */
static void note_exit(void *queue)
{
    /* Relaxed: the drain learns that the thread is gone from the kernel. */
    atomic_store_explicit(&((struct zc_queue *)queue)->exit_ticks, zc_ticks(),
                          memory_order_relaxed);
}

int zc_queues_init(void)
{
    static int result = -EAGAIN;
    if (result)
        result = -pthread_key_create(&exit_key, note_exit);
    return result;
}

static void write_to(struct zc_queue *queue, struct zc_chunk *chunk)
{
    queue->last = chunk;
    zc_tail_publish(&queue->tail, zc_chunk_start(chunk));
    /* Release: a thread that sees this limit sees the cursor that goes with it. */
    atomic_store_explicit(&queue->tail.limit, chunk->limit - END_RESERVE, memory_order_release);
}

static void move_home(struct zc_queue *queue)
{
    queue->first = &queue->own;
    queue->read = zc_chunk_start(&queue->own);
    write_to(queue, &queue->own);
}

struct zc_queue *zc_queue_attach(void)
{
    /* What follows may call malloc, and that may be instrumented. */
    zc_thread_tail = &zc_muted_tail;
    struct zc_queue *queue = zc_alloc(ZC_QUEUE_SIZE);
    if (queue) {
        queue->thread = zc_thread_id();
        queue->serial = atomic_fetch_add_explicit(&serials, 1, memory_order_relaxed) + 1;
        queue->own.limit = (uint8_t *)queue + ZC_QUEUE_SIZE;
        move_home(queue);
        pthread_setspecific(exit_key, queue);

        /* Release: the drain reads what has just been set up. */
        queue->next = atomic_load_explicit(&newcomers, memory_order_relaxed);
        while (!atomic_compare_exchange_weak_explicit(&newcomers, &queue->next, queue,
                                                      memory_order_release, memory_order_relaxed))
            continue;
    }
    atomic_signal_fence(memory_order_seq_cst);
    zc_thread_tail = queue ? &queue->tail : &zc_no_tail;
    return queue;
}

static bool try_lock(struct zc_queue *queue)
{
    return !atomic_flag_test_and_set_explicit(&queue->moving, memory_order_acquire);
}

static void unlock(struct zc_queue *queue)
{
    atomic_flag_clear_explicit(&queue->moving, memory_order_release);
}

static bool append_chunk(struct zc_queue *queue, uint8_t *end, bool is_end)
{
    struct zc_chunk *full = queue->last;
    bool borrowed = full != &queue->own;
    bool waits = borrowed && !is_end && zc_pool_is_backed_up();
    uint64_t wait_start = waits ? zc_ticks() : 0;
    if (waits && !zc_pool_wait())
        return false;
    struct zc_chunk *chunk = zc_pool_borrow(borrowed);
    if (!chunk)
        return false;

    full->end = end;
    full->next = chunk;
    if (borrowed)
        zc_pool_note_full();
    write_to(queue, chunk);
    if (waits) {
        uint8_t *zone = zc_chunk_start(chunk);
        zc_put_head(zone, ZC_LOCATION_WAITING, ZC_EV_ZONE_BEGIN, wait_start);
        zc_put_head(zone + ZC_EDGE_SIZE, ZC_LOCATION_WAITING, ZC_EV_ZONE_END, zc_ticks());
        zc_tail_publish(&queue->tail, zone + ZC_EDGE_SIZE + ZC_EDGE_SIZE);
    }
    return true;
}

static uint8_t *find_room(struct zc_queue *queue, size_t size, bool is_end)
{
    uint8_t *record = atomic_load_explicit(&queue->tail.cursor, memory_order_relaxed);
    if (queue->last->limit - record >= (ptrdiff_t)size + (is_end ? 0 : END_RESERVE))
        return record;
    return append_chunk(queue, record, is_end)
               ? atomic_load_explicit(&queue->tail.cursor, memory_order_relaxed)
               : NULL;
}

/* Whatever is recorded next belongs where the latest switch would have put it. */
static void remember_switch(struct zc_queue *queue, enum zc_kind kind, uint32_t fiber)
{
    queue->lost_switch = kind;
    queue->lost_fiber = fiber;
    atomic_store_explicit(&queue->tail.limit, NULL, memory_order_relaxed);
}

static uint8_t *make_up_switch(struct zc_queue *queue, uint8_t *record)
{
    const uint64_t moved = queue->lost_switch == ZC_EV_FIBER_ENTER;
    zc_put_head(record, queue->lost_fiber, queue->lost_switch, zc_ticks());
    record = zc_put64(zc_put32(record + ZC_EDGE_SIZE, 0), moved);
    zc_tail_publish(&queue->tail, record);
    atomic_store_explicit(&queue->tail.limit, queue->last->limit - END_RESERVE,
                          memory_order_relaxed);
    queue->lost_switch = 0;
    return record;
}

uint8_t *zc_queue_extend(struct zc_queue *queue, size_t size, enum zc_kind kind, uint32_t id)
{
    ZC_UNNOTICED;
    /* A sweep holds it for one system call. Sleeping lets that finish whatever our priority. */
    while (!try_lock(queue))
        nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);

    size += queue->lost_switch ? ZC_RECORD_SIZE : 0;
    uint8_t *record = find_room(queue, size, kind == ZC_EV_ZONE_END);
    if (!record)
        zc_count_drop();
    if (!record && (kind == ZC_EV_FIBER_ENTER || kind == ZC_EV_FIBER_LEAVE))
        remember_switch(queue, kind, id);
    if (record && queue->lost_switch)
        record = make_up_switch(queue, record);
    unlock(queue);
    return record;
}

void zc_count_drop(void)
{
    atomic_fetch_add_explicit(&drops, 1, memory_order_relaxed);
}

uint64_t zc_queues_take_drops(void)
{
    return atomic_exchange_explicit(&drops, 0, memory_order_relaxed);
}

void zc_queues_adopt(struct zc_queue **list)
{
    /* Reversed on the way, so that of those that are new the oldest comes first. */
    struct zc_queue *queue = atomic_exchange_explicit(&newcomers, NULL, memory_order_acquire);
    while (queue) {
        struct zc_queue *next = queue->next;
        queue->next = *list;
        *list = queue;
        queue = next;
    }
}

static void give_back(struct zc_queue *queue, struct zc_chunk *chunk, bool was_full)
{
    if (chunk != &queue->own)
        zc_pool_return(chunk, was_full);
}

void zc_queue_next_chunk(struct zc_queue *queue)
{
    struct zc_chunk *done = queue->first;
    queue->first = done->next;
    queue->read = zc_chunk_start(queue->first);
    queue->read_when_last_swept = NULL;

    /*
     * Writing takes each line out of the thread's cache. Left shared, it would hold up the thread's
     * next store to it, where a miss is prefetched: 15 ns an event, between cores on different
     * dies.
     */
    for (volatile uint8_t *line = zc_chunk_start(done); line < done->end; line += CACHE_LINE)
        *line = 0;
    give_back(queue, done, true);
}

/*
 * A thread sets `busy` and then reads the limit; we clear the limit and then read `busy`. With a
 * fence on every thread in between, either we see it writing, or it finds no room and asks for the
 * lock that we hold. So the fast path needs no fence of its own.
 */
static void take_back_chunks(struct zc_queue **locked, size_t count)
{
    if (count)
        zc_race_point("sweeping");
    bool fenced = count && zc_fence_all_threads();
    for (size_t i = 0; i < count; i++) {
        struct zc_queue *queue = locked[i];
        struct zc_chunk *chunk = queue->last;
        if (fenced && !atomic_load_explicit(&queue->tail.busy, memory_order_acquire) &&
            atomic_load_explicit(&queue->tail.cursor, memory_order_relaxed) == queue->read) {
            move_home(queue);
            give_back(queue, chunk, false);
        } else {
            atomic_store_explicit(&queue->tail.limit, chunk->limit - END_RESERVE,
                                  memory_order_release);
        }
        unlock(queue);
    }
}

void zc_queues_sweep(struct zc_queue *list)
{
    struct zc_queue *locked[SWEEP_BATCH];
    size_t count = 0;
    for (struct zc_queue *queue = list; queue; queue = queue->next) {
        bool quiet = queue->first != &queue->own && queue->read_when_last_swept &&
                     queue->read - queue->read_when_last_swept < ZC_QUEUE_SIZE;
        queue->read_when_last_swept = queue->read;
        if (!quiet || !try_lock(queue))
            continue;
        if (queue->lost_switch) {
            unlock(queue);
            continue;
        }
        atomic_store_explicit(&queue->tail.limit, NULL, memory_order_relaxed);
        locked[count++] = queue;
        if (count == SWEEP_BATCH) {
            take_back_chunks(locked, count);
            count = 0;
        }
    }
    take_back_chunks(locked, count);
}

void zc_queue_free(struct zc_queue *queue)
{
    give_back(queue, queue->first, false);
    zc_buffer_free(&queue->blob);
    zc_free(queue, ZC_QUEUE_SIZE);
}

void zc_queues_after_fork(void)
{
    zc_thread_tail = &zc_no_tail;
    atomic_store_explicit(&newcomers, NULL, memory_order_relaxed);
    atomic_store_explicit(&drops, 0, memory_order_relaxed);
    zc_pool_after_fork();
}
