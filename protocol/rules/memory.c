/*
 * In a pool, time rises strictly, an address is allocated only while it is free, and freed only
 * while it is live. Checkpoints leave the live addresses out: there can be millions.
 */
#include "protocol/rules/rules.h"

/* A realloc() has had this long to report the free of an address that someone else got first. */
static const uint64_t LATE_FREE_MAX = 1000000000;

struct pool {
    struct zc_map live; /* A set of addresses. */
    uint64_t time;
    bool used;
};

/* Frees that an allocation has implied, and that the program has yet to report. */
struct late_free {
    uint64_t time;
    uint32_t pool;
    uint32_t allocator; /* The thread that took the address over. */
    uint32_t count;
};

static void take_over(struct zc_state *state, const struct zc_event *event)
{
    struct late_free *late = NULL;
    if (state->threads.count > 1)
        late = zc_map_get(&state->late_frees, event->value, sizeof *late);
    if (late)
        *late = (struct late_free){event->time, event->id, state->thread->id, late->count + 1};
    else
        zc_fault(state, ZC_FAULT_ALLOCATED_TWICE, event->id, event->time);
    ZC_IMPLY(state, .kind = ZC_EV_FREE, .id = event->id, .time = event->time,
             .value = event->value);
}

static bool allocate(struct zc_state *state, struct pool *pool, const struct zc_event *event)
{
    if (!state->trusts_addresses) {
        if (zc_unlikely(zc_map_find(&pool->live, event->value)))
            take_over(state, event);
        if (!zc_map_add(&pool->live, event->value, 0))
            return zc_drop(state);
    }
    pool->used = true;
    return true;
}

static bool is_late(struct zc_state *state, const struct zc_event *event, bool live)
{
    struct late_free *late = zc_map_find(&state->late_frees, event->value);
    if (!late || late->pool != event->id || (live && late->allocator == state->thread->id))
        return false;
    if (!--late->count)
        zc_map_remove(&state->late_frees, event->value);
    return true;
}

static bool release(struct zc_state *state, struct pool *pool, const struct zc_event *event)
{
    if (state->trusts_addresses)
        return pool->used;
    bool live = zc_map_find(&pool->live, event->value);
    if (zc_unlikely(state->late_frees.count) && is_late(state, event, live))
        return false;
    if (!live)
        return zc_fault_if_complete(state, ZC_FAULT_STRAY_FREE, event->id, event->time);
    zc_map_remove(&pool->live, event->value);
    return true;
}

static bool discard(struct zc_state *state, struct pool *pool, const struct zc_event *event)
{
    if (!state->spells_out_discards) {
        zc_map_free(&pool->live);
        return pool->used;
    }
    ZC_MAP_FOR_EACH (slot, &pool->live) {
        pool->time = zc_max(event->time, pool->time + 1);
        ZC_SEND(state->implied, .kind = ZC_EV_FREE, .id = event->id, .aux = event->aux,
                .time = pool->time, .value = slot->key);
    }
    zc_map_free(&pool->live);
    return false;
}

bool zc_memory_repair(struct zc_state *state, struct zc_event *event)
{
    struct pool *pool = state->thread ? zc_map_get(&state->pools, event->id, sizeof *pool) : NULL;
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
    const struct zc_map *map = &state->late_frees;
    for (const struct zc_map_slot *slot = zc_map_next(map, 0); slot;) {
        struct late_free late = *(const struct late_free *)slot->object;
        bool expired = last || late.time + LATE_FREE_MAX < now;
        if (expired) {
            zc_map_remove(&state->late_frees, slot->key);
            zc_fault_if_complete(state, ZC_FAULT_ALLOCATED_TWICE, late.pool, late.time);
        }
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
        zc_map_free(&((struct pool *)slot->object)->live);
    zc_map_free(&state->pools);
    zc_map_free(&state->late_frees);
}
