#include "cli/report/pools.h"

#include "cli/command.h"

/*
 * A new peak copies nothing. An origin that has not changed since then still holds what it held at
 * the peak, and it notes that just before it next changes.
 */
struct origin {
    struct holding live;
    struct holding at_peak;
    uint64_t peaks; /* The pool's, when `at_peak` was noted. */
};

struct block {
    uint64_t size;
    struct origin *origin;
};

static void note_peak(const struct pool_stats *pool, struct origin *origin)
{
    if (origin->peaks != pool->peaks)
        origin->at_peak = origin->live;
    origin->peaks = pool->peaks;
}

static void release(struct pool_stats *pool, const struct block *block)
{
    note_peak(pool, block->origin);
    block->origin->live.bytes -= block->size;
    block->origin->live.blocks--;
    pool->live_bytes -= block->size;
}

static void release_all(struct pool_stats *pool)
{
    ZC_MAP_FOR_EACH (slot, &pool->live)
        release(pool, slot->object);
    zc_map_free(&pool->live);
}

static uint32_t origin_of(const struct zc_decoder *decoder, const struct zc_event *event)
{
    uint32_t stack = zc_alloc_stack(event);
    if (stack && stack < ORIGIN_IS_ZONE)
        return stack;
    const struct zc_track *track = decoder->follower.restoring ? NULL : decoder->state.track;
    return track && *track->stack.top ? ORIGIN_IS_ZONE | *track->stack.top : 0;
}

static void allocate(struct pools *pools, const struct zc_decoder *decoder,
                     const struct zc_event *event)
{
    struct pool_stats *pool = allocated(zc_map_get(&pools->stats, event->id, sizeof *pool));
    struct block *block = allocated(zc_map_get(&pool->live, event->value, sizeof *block));
    if (block->origin)
        release(pool, block);
    block->size = zc_alloc_size(event);
    block->origin =
        allocated(zc_map_get(&pool->origins, origin_of(decoder, event), sizeof *block->origin));

    note_peak(pool, block->origin);
    block->origin->live.bytes += block->size;
    block->origin->live.blocks++;
    pool->allocations += !decoder->follower.restoring;
    pool->live_bytes += block->size;
    if (pool->live_bytes > pool->peak_bytes) {
        pool->peak_bytes = pool->live_bytes;
        pool->peaks++;
    }
}

static void free_block(struct pool_stats *pool, uint64_t address)
{
    const struct block *block = zc_map_find(&pool->live, address);
    if (!block)
        return;
    pool->frees++;
    release(pool, block);
    zc_map_remove(&pool->live, address);
}

void pools_take(struct pools *pools, const struct zc_decoder *decoder, const struct zc_event *event)
{
    if (filter_has_ended(pools->filter, event->time))
        return;
    if (event->kind == ZC_EV_GAP) {
        ZC_MAP_FOR_EACH (slot, &pools->stats)
            release_all(slot->object);
        return;
    }
    if (decoder->unwinding)
        return;

    if (event->kind == ZC_EV_ALLOC) {
        if (filter_has_track(pools->filter) && filter_has_time(pools->filter, event->time))
            allocate(pools, decoder, event);
        return;
    }
    struct pool_stats *pool = zc_map_find(&pools->stats, event->id);
    if (pool && event->kind == ZC_EV_FREE) {
        free_block(pool, event->value);
    } else if (pool) {
        pool->frees += pool->live.count;
        release_all(pool);
    }
}

static void list(struct zc_map *holdings, uint64_t key, struct holding holding)
{
    if (holding.blocks)
        *(struct holding *)allocated(zc_map_get(holdings, key, sizeof holding)) = holding;
}

void pools_finish(struct pools *pools)
{
    ZC_MAP_FOR_EACH (named, &pools->stats) {
        const struct pool_stats *pool = named->object;
        ZC_MAP_FOR_EACH (slot, &pool->origins) {
            struct origin *origin = slot->object;
            note_peak(pool, origin);
            list(&pools->at_peak, named->key << 32 | slot->key, origin->at_peak);
            list(&pools->at_end, named->key << 32 | slot->key, origin->live);
        }
    }
}

void pools_free(struct pools *pools)
{
    ZC_MAP_FOR_EACH (slot, &pools->stats) {
        struct pool_stats *pool = slot->object;
        zc_map_free(&pool->live);
        zc_map_free(&pool->origins);
    }
    zc_map_free(&pools->stats);
    zc_map_free(&pools->at_peak);
    zc_map_free(&pools->at_end);
}
