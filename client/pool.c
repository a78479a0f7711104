#include "client/pool.h"

#include "client/clock.h"
#include "client/gate.h"
#include "client/linux/system.h"
#include "protocol/memory.h"

#include <pthread.h>

enum {
    BACKLOG_MAX = (32 << 20) / ZC_CHUNK_SIZE,
    BACKLOG_WAKE = (1 << 20) / ZC_CHUNK_SIZE,
    PATIENCE_MS = 500
};

/* The atomics are relaxed throughout: they are counts, and the chunks are passed under the lock. */
static struct pool {
    pthread_mutex_t lock; /* Nothing else is taken under it. */
    struct zc_chunk *free;
    size_t free_count;
    size_t free_low; /* The least that count has been since the last trim. */

    _Atomic uint32_t backlog;
    _Atomic uint32_t waiters;
    _Atomic uint32_t drained; /* Full chunks returned so far. */
    _Atomic bool out_of_patience;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER};

static struct zc_chunk *pop(void)
{
    pthread_mutex_lock(&pool.lock);
    struct zc_chunk *chunk = pool.free;
    if (chunk) {
        pool.free = chunk->next;
        pool.free_low = zc_min(pool.free_low, --pool.free_count);
    }
    pthread_mutex_unlock(&pool.lock);
    return chunk;
}

struct zc_chunk *zc_pool_borrow(bool busy)
{
    struct zc_chunk *chunk = pop();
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
    pthread_mutex_lock(&pool.lock);
    chunk->next = pool.free;
    pool.free = chunk;
    pool.free_count++;
    pthread_mutex_unlock(&pool.lock);
    if (was_full) {
        atomic_fetch_sub_explicit(&pool.backlog, 1, memory_order_relaxed);
        atomic_fetch_add_explicit(&pool.drained, 1, memory_order_relaxed);
        atomic_store_explicit(&pool.out_of_patience, false, memory_order_relaxed);
    }
}

bool zc_pool_is_backed_up(void)
{
    return atomic_load_explicit(&pool.backlog, memory_order_relaxed) >= BACKLOG_MAX;
}

bool zc_pool_wait(void)
{
    /* Counted in naps, not by the clock, so that a debugger's stop does not use it up. */
    const int nap_ms = 10;
    int patience = PATIENCE_MS;
    uint32_t drained = atomic_load_explicit(&pool.drained, memory_order_relaxed);
    while (zc_pool_is_backed_up()) {
        if (patience <= 0)
            atomic_store_explicit(&pool.out_of_patience, true, memory_order_relaxed);
        if (atomic_load_explicit(&pool.out_of_patience, memory_order_relaxed) ||
            (zc_gate_bits() & ZC_GATE_STOPPED))
            return false;

        /* A wake-up that slips past the count costs one nap. */
        uint64_t start = zc_nanoseconds(CLOCK_MONOTONIC);
        atomic_fetch_add_explicit(&pool.waiters, 1, memory_order_relaxed);
        zc_wait_on(&pool.drained, drained, nap_ms);
        atomic_fetch_sub_explicit(&pool.waiters, 1, memory_order_relaxed);
        patience -= (int)zc_min((zc_nanoseconds(CLOCK_MONOTONIC) - start) / 1000000, nap_ms);

        uint32_t drained_now = atomic_load_explicit(&pool.drained, memory_order_relaxed);
        if (drained_now != drained)
            patience = PATIENCE_MS;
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
    pthread_mutex_lock(&pool.lock);
    size_t unneeded = pool.free_low;
    pthread_mutex_unlock(&pool.lock);
    while (unneeded--)
        zc_free(pop(), ZC_CHUNK_SIZE);
    pthread_mutex_lock(&pool.lock);
    pool.free_low = pool.free_count;
    pthread_mutex_unlock(&pool.lock);
}

void zc_pool_after_fork(void)
{
    pool = (struct pool){.lock = PTHREAD_MUTEX_INITIALIZER};
}
