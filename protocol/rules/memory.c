/*
 * In a pool, time rises strictly, an address is allocated only while it is free, and freed only
 * while it is live. Checkpoints leave the live addresses out: there can be millions.
 *
 * With several threads, two events about one address can come in the wrong order through no fault
 * of the program's. A realloc() reports its free after another thread may have been given the
 * block. And a free can be stamped before its allocation, since the counter is read without a
 * fence.
 */
#include "protocol/rules/rules.h"

/* Both are in nanoseconds. After these, it was a mistake after all. */
static const uint64_t LATE_FREE_MAX = 1000000000;
static const uint64_t EARLY_FREE_MAX = 100000;

/* An address that has had more allocations than frees, or fewer, than it can have had. */
struct misordered {
    struct zc_event event; /* The latest of those allocations, or that free. */
    uint32_t thread;
    uint32_t count;
};

static void blame(struct zc_state *state, const struct zc_event *event)
{
    if (event->kind == ZC_EV_ALLOC)
        zc_fault_if_complete(state, ZC_FAULT_ALLOCATED_TWICE, event->id, event->time);
    else if (!state->lacks_allocations)
        zc_fault_if_complete(state, ZC_FAULT_STRAY_FREE, event->id, event->time);
}

static void give_up(struct zc_state *state, uint64_t address)
{
    struct zc_event event = ((struct misordered *)zc_map_find(&state->misordered, address))->event;
    zc_map_remove(&state->misordered, address);
    blame(state, &event);
}

/* Waits for the event that would put this one right, or calls it a mistake at once. */
static void suspect(struct zc_state *state, const struct zc_event *event)
{
    struct misordered *entry = zc_map_find(&state->misordered, event->value);
    if (entry && (entry->event.kind != event->kind || entry->event.id != event->id))
        give_up(state, event->value);

    /* Where beginnings may be missing, a free is far more often stray than early. */
    bool hopeless = state->threads.count <= 1 || (event->kind == ZC_EV_FREE && state->incomplete);
    entry = hopeless ? NULL : zc_map_get(&state->misordered, event->value, sizeof *entry);
    if (!entry) {
        blame(state, event);
        return;
    }
    *entry = (struct misordered){*event, state->thread->id, entry->count + 1};
    entry->event.size = 0;
}

/* The entry for the other kind of event at this address, or null. */
static struct misordered *counterpart(const struct zc_state *state, const struct zc_event *event)
{
    struct misordered *entry = zc_map_find(&state->misordered, event->value);
    return entry && entry->event.kind != event->kind && entry->event.id == event->id ? entry : NULL;
}

static void settle(struct zc_state *state, struct misordered *entry)
{
    if (!--entry->count)
        zc_map_remove(&state->misordered, entry->event.value);
}

/* Sends an event that needs no more repair. */
static void send(struct zc_state *state, struct zc_pool *pool, struct zc_event event)
{
    pool->time = event.time = zc_max(event.time, pool->time + 1);
    state->implied.take(state->implied.context, &event);
}

static void send_with_early_free(struct zc_state *state, struct zc_pool *pool,
                                 const struct zc_event *allocation, struct misordered *entry)
{
    struct misordered early = *entry;
    uint32_t allocator = state->thread->id;
    settle(state, entry);
    send(state, pool, *allocation);
    ZC_IMPLY(state, .kind = ZC_EV_THREAD, .id = early.thread);
    if (!state->thread)
        ZC_IMPLY(state, .kind = ZC_EV_THREAD, .id = allocator);
    send(state, pool, early.event);
    ZC_IMPLY(state, .kind = ZC_EV_THREAD, .id = allocator);
}

static bool allocate(struct zc_state *state, struct zc_pool *pool, const struct zc_event *event)
{
    pool->used = true;
    if (state->trusts_addresses)
        return true;

    struct misordered *early = counterpart(state, event);
    if (zc_map_find(&pool->live, event->value)) {
        suspect(state, event);
        send(state, pool,
             (struct zc_event){
                 .kind = ZC_EV_FREE, .id = event->id, .time = event->time, .value = event->value});
        return true;
    }
    if (early && early->thread != state->thread->id &&
        event->time < early->event.time + EARLY_FREE_MAX) {
        send_with_early_free(state, pool, event, early);
        return false;
    }
    return zc_map_add(&pool->live, event->value, 0) || zc_drop(state);
}

static bool release(struct zc_state *state, struct zc_pool *pool, const struct zc_event *event)
{
    if (state->trusts_addresses)
        return pool->used;

    bool live = zc_map_find(&pool->live, event->value);
    struct misordered *taken_over = counterpart(state, event);
    if (taken_over && !(live && taken_over->thread == state->thread->id)) {
        settle(state, taken_over);
        return false;
    }
    if (live)
        zc_map_remove(&pool->live, event->value);
    else
        suspect(state, event);
    return live;
}

static bool discard(struct zc_state *state, struct zc_pool *pool, const struct zc_event *event)
{
    if (!state->spells_out_discards) {
        zc_map_free(&pool->live);
        return pool->used;
    }
    ZC_MAP_FOR_EACH (slot, &pool->live)
        send(state, pool,
             (struct zc_event){.kind = ZC_EV_FREE,
                               .id = event->id,
                               .aux = event->aux,
                               .time = event->time,
                               .value = slot->key});
    zc_map_free(&pool->live);
    return false;
}

bool zc_memory_repair(struct zc_state *state, struct zc_event *event)
{
    struct zc_pool *pool =
        state->thread ? zc_map_get(&state->pools, event->id, sizeof *pool) : NULL;
    if (zc_unlikely(!pool))
        return zc_drop(state);
    bool keep;
    if (event->kind == ZC_EV_DISCARD)
        keep = discard(state, pool, event);
    else if (event->kind == ZC_EV_ALLOC)
        keep = event->value && allocate(state, pool, event);
    else
        keep = event->value && release(state, pool, event);
    if (keep)
        pool->time = event->time = zc_max(event->time, pool->time + 1);
    return keep;
}

void zc_repair_expire(struct zc_state *state, uint64_t now, bool last)
{
    /* Removal moves a later entry into the slot, so that slot is looked at again. */
    const struct zc_map *map = &state->misordered;
    for (const struct zc_map_slot *slot = zc_map_next(map, 0); slot;) {
        bool expired =
            last || ((const struct misordered *)slot->object)->event.time + LATE_FREE_MAX < now;
        if (expired)
            give_up(state, slot->key);
        slot = zc_map_next(map, (size_t)(slot - map->slots) + !expired);
    }
}

void zc_memory_discard_all(struct zc_state *state)
{
    /* A discard needs a thread, and the last one to be current may have exited. */
    const struct zc_map_slot *anyone = zc_map_next(&state->threads, 0);
    if (state->pools.count && !state->thread)
        ZC_IMPLY(state, .kind = ZC_EV_THREAD, .id = anyone ? (uint32_t)anyone->key : 1);
    ZC_MAP_FOR_EACH (slot, &state->pools)
        ZC_IMPLY(state, .kind = ZC_EV_DISCARD, .id = (uint32_t)slot->key);
}

void zc_memory_clear(struct zc_state *state)
{
    ZC_MAP_FOR_EACH (slot, &state->pools)
        zc_map_free(&((struct zc_pool *)slot->object)->live);
    zc_map_free(&state->pools);
    zc_map_free(&state->misordered);
}
