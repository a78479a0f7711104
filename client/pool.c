#include "client/pool.h"

#include "client/bell.h"
#include "client/clock.h"
#include "client/gate.h"
#include "client/linux/system.h"
#include "client/race.h"
#include "protocol/memory.h"

#include <pthread.h>

enum {
    BACKLOG_MAX = (32 << 20) / ZC_CHUNK_SIZE,
    BACKLOG_WAKE = (1 << 20) / ZC_CHUNK_SIZE,
    PATIENCE_NS = 500000000,
    NAP_MS = 10
};

/*
 * The free chunks are a stack. Only popping takes the lock, which rules out ABA; so the loop never
 * waits for a thread, not even one that is stopping the profiler from a signal handler.
 *
 * The other atomics are relaxed: they are counts, and publish nothing.
 */
static struct pool {
    pthread_mutex_t pop_lock; /* Nothing else is taken under it. */
    struct zc_chunk *_Atomic free;
    _Atomic uint32_t free_count;
    uint32_t free_low; /* Under the lock: the least that count has been since the last trim. */

    _Atomic uint32_t backlog;
    _Atomic uint32_t waiters;
    _Atomic uint32_t drained; /* Rises with each full chunk returned, or other progress. */
    _Atomic bool out_of_patience;
} pool = {.pop_lock = PTHREAD_MUTEX_INITIALIZER};

/* Under the lock. Acquire: the loop has finished with the chunk, and has set its link. */
static struct zc_chunk *pop(void)
{
    struct zc_chunk *chunk = atomic_load_explicit(&pool.free, memory_order_acquire);
    while (chunk &&
           !atomic_compare_exchange_weak_explicit(&pool.free, &chunk, chunk->next,
                                                  memory_order_acquire, memory_order_acquire))
        continue;
    if (chunk)
        pool.free_low = (uint32_t)zc_min(
            pool.free_low,
            atomic_fetch_sub_explicit(&pool.free_count, 1, memory_order_relaxed) - 1);
    return chunk;
}

struct zc_chunk *zc_pool_borrow(bool busy)
{
    pthread_mutex_lock(&pool.pop_lock);
    zc_race_point("borrowing");
    struct zc_chunk *chunk = pop();
    pthread_mutex_unlock(&pool.pop_lock);
    if (chunk)
        return chunk;
    chunk = zc_alloc(ZC_CHUNK_SIZE);
    if (!chunk)
        return NULL;
    if (busy)
        zc_memory_populate(chunk, ZC_CHUNK_SIZE);
    chunk->limit = (uint8_t *)chunk + ZC_CHUNK_SIZE;
    return chunk;
}

void zc_pool_note_full(void)
{
    if ((atomic_fetch_add_explicit(&pool.backlog, 1, memory_order_relaxed) + 1) % BACKLOG_WAKE == 0)
        zc_bell_ring();
}

void zc_pool_return(struct zc_chunk *chunk, bool was_full)
{
    atomic_fetch_add_explicit(&pool.free_count, 1, memory_order_relaxed);
    chunk->next = atomic_load_explicit(&pool.free, memory_order_relaxed);
    while (!atomic_compare_exchange_weak_explicit(&pool.free, &chunk->next, chunk,
                                                  memory_order_release, memory_order_relaxed))
        continue;
    if (was_full) {
        atomic_fetch_sub_explicit(&pool.backlog, 1, memory_order_relaxed);
        zc_pool_note_progress();
    }
}

void zc_pool_note_progress(void)
{
    atomic_fetch_add_explicit(&pool.drained, 1, memory_order_relaxed);
    atomic_store_explicit(&pool.out_of_patience, false, memory_order_relaxed);
}

bool zc_pool_is_backed_up(void)
{
    return atomic_load_explicit(&pool.backlog, memory_order_relaxed) >= BACKLOG_MAX;
}

bool zc_pool_wait(void)
{
    /* Counted in naps, not by the clock, so that a debugger's stop does not use it up. */
    int patience = PATIENCE_NS;
    uint32_t drained = atomic_load_explicit(&pool.drained, memory_order_relaxed);
    while (zc_pool_is_backed_up()) {
        if (patience <= 0)
            atomic_store_explicit(&pool.out_of_patience, true, memory_order_relaxed);
        if (atomic_load_explicit(&pool.out_of_patience, memory_order_relaxed) ||
            (zc_gate_bits() & ZC_GATE_STOPPED))
            return false;

        zc_race_point("waiting");

        /* A wake-up that slips past the count costs one nap. */
        uint64_t start = zc_nanoseconds(CLOCK_MONOTONIC);
        atomic_fetch_add_explicit(&pool.waiters, 1, memory_order_relaxed);
        zc_wait_on(&pool.drained, drained, NAP_MS);
        atomic_fetch_sub_explicit(&pool.waiters, 1, memory_order_relaxed);
        patience -= (int)zc_min(zc_nanoseconds(CLOCK_MONOTONIC) - start, NAP_MS * 1000000ULL);

        uint32_t drained_now = atomic_load_explicit(&pool.drained, memory_order_relaxed);
        if (drained_now != drained)
            patience = PATIENCE_NS;
        drained = drained_now;
    }
    return true;
}

void zc_pool_wake_waiters(void)
{
    if (atomic_load_explicit(&pool.waiters, memory_order_relaxed))
        zc_wake_waiters(&pool.drained);
}

void zc_pool_trim(void)
{
    if (pthread_mutex_trylock(&pool.pop_lock) != 0)
        return;
    struct zc_chunk *unneeded = NULL;
    struct zc_chunk *chunk;
    for (uint32_t count = pool.free_low; count && (chunk = pop()); count--) {
        chunk->next = unneeded;
        unneeded = chunk;
    }
    pool.free_low = atomic_load_explicit(&pool.free_count, memory_order_relaxed);
    pthread_mutex_unlock(&pool.pop_lock);
    for (struct zc_chunk *next; unneeded; unneeded = next) {
        next = unneeded->next;
        zc_free(unneeded, ZC_CHUNK_SIZE);
    }
}

void zc_pool_after_fork(void)
{
    pool = (struct pool){.pop_lock = PTHREAD_MUTEX_INITIALIZER};
}
