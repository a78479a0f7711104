#include "cli/report/pools.h"

#include "cli/command.h"

static void forget_blocks(struct pool_stats *pool)
{
    zc_map_free(&pool->live);
    pool->live_bytes = 0;
}

static void forget_all_blocks(struct zc_map *pools)
{
    ZC_MAP_FOR_EACH (slot, pools)
        forget_blocks(slot->object);
}

/* Giving a size of 0 and then removing it is how a block is freed. */
static void set_size(struct pool_stats *pool, uint64_t address, uint64_t size)
{
    uint64_t *known = allocated(zc_map_get(&pool->live, address, sizeof *known));
    pool->live_bytes += size - *known;
    pool->peak_bytes = zc_max(pool->peak_bytes, pool->live_bytes);
    *known = size;
}

void pools_take(struct zc_map *pools, const struct zc_decoder *decoder,
                const struct zc_event *event)
{
    if (event->kind == ZC_EV_GAP) {
        forget_all_blocks(pools);
        return;
    }
    if (decoder->unwinding)
        return;

    struct pool_stats *pool = allocated(zc_map_get(pools, event->id, sizeof *pool));
    if (event->kind == ZC_EV_ALLOC) {
        pool->allocations += !decoder->follower.restoring;
        set_size(pool, event->value, zc_alloc_size(event));
    } else if (event->kind == ZC_EV_FREE) {
        pool->frees++;
        set_size(pool, event->value, 0);
        zc_map_remove(&pool->live, event->value);
    } else {
        pool->frees += pool->live.count;
        forget_blocks(pool);
    }
}

void pools_free(struct zc_map *pools)
{
    forget_all_blocks(pools);
    zc_map_free(pools);
}
