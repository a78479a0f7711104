/* Loads assets into a cache, on fibers. Shows those, a memory pool and call stacks. */
#include "game.h"

#include <stdlib.h>
#include <string.h>
#include <zonecast/mutex.h>

enum {
    LOADERS = 2,
    ASSET_MAX = 1 << 19,
    CACHE_SLOTS = 12
};

struct asset {
    size_t size;
    uint8_t data[];
};

/* A coroutine that takes one step a frame, on whichever worker is free. */
static struct loader {
    const char *fiber;
    uint32_t seed;
    struct asset *asset; /* Null between two loads. */
    zc_zone loading;     /* It stays open from the first step to the last. */
} loaders[LOADERS] = {{.fiber = "loader A", .seed = 1}, {.fiber = "loader B", .seed = 2}};

static struct zc_mutex cache_lock = ZC_MUTEX_INIT("asset cache");
static struct asset *cache[CACHE_SLOTS];

static struct asset *new_asset(size_t size)
{
    struct asset *asset = malloc(sizeof *asset + size);
    if (!asset)
        abort();
    asset->size = size;
    zc_memory_alloc_in("Assets", asset, sizeof *asset + size, zc_callstack_capture(8));
    return asset;
}

static void evict(struct asset **slot)
{
    zc_memory_free_in("Assets", *slot, (zc_callstack){0});
    free(*slot);
    *slot = NULL;
}

static void read_asset(struct loader *loader)
{
    ZC_ZONE_COLOR("read", AMBER);
    struct asset *asset = new_asset(ASSET_MAX / 4 + next_random(&loader->seed) % ASSET_MAX);
    for (size_t i = 0; i < asset->size; i++)
        asset->data[i] = (uint8_t)(next_random(&loader->seed) % 251);
    loader->asset = asset;
}

/* It holds the lock for longer than it needs to, which the viewer shows. */
static void decode_asset(struct loader *loader)
{
    ZC_ZONE_COLOR("decode", ROSE);
    struct asset *asset = loader->asset;
    zc_mutex_lock(&cache_lock);
    for (size_t i = 1; i < asset->size; i++)
        asset->data[i] = (uint8_t)((asset->data[i] + asset->data[i - 1]) % 251);

    struct asset **slot = &cache[next_random(&loader->seed) % CACHE_SLOTS];
    evict(slot);
    *slot = asset;
    zc_mutex_unlock(&cache_lock);
    loader->asset = NULL;
}

static void resume_loader(int index)
{
    static const char *const names[] = {"forest.mesh", "feathers.tex", "storm.ogg", "cliffs.mesh"};
    struct loader *loader = &loaders[index];
    zc_fiber_enter(loader->fiber);
    if (!loader->asset) {
        const char *name = names[next_random(&loader->seed) % 4];
        loader->loading = ZC_ZONE_BEGIN_COLOR("load asset", VIOLET);
        zc_zone_text(loader->loading, name, strlen(name));
        read_asset(loader);
    } else {
        decode_asset(loader);
        zc_zone_end(loader->loading);
    }
    zc_fiber_leave();
}

void assets_stream(void)
{
    for (int i = 0; i < LOADERS; i++)
        jobs_submit(resume_loader, i);
}

/* The workers must be idle. */
void assets_unload(void)
{
    ZC_ZONE_CALLSTACK("unload assets", 8);
    for (int i = 0; i < LOADERS; i++) {
        if (loaders[i].asset)
            resume_loader(i);
    }
    for (int i = 0; i < CACHE_SLOTS; i++)
        evict(&cache[i]);
}
