/* The common cases of memory.c, inline. */
#ifndef ZC_PROTOCOL_RULES_MEMORY_H
#define ZC_PROTOCOL_RULES_MEMORY_H

#include "protocol/state.h"

struct zc_pool {
    struct zc_map live; /* A set of addresses. */
    uint64_t time;
    bool used;
};

/* Applies an allocation or a free that is in order and needs no memory. Fails on any other. */
ZC_HOT bool zc_memory_inline(struct zc_state *state, struct zc_event *event)
{
    struct zc_pool *pool = zc_map_find(&state->pools, event->id);
    if (!pool || !pool->used || !state->thread || !event->value)
        return false;
    if (!state->trusts_addresses) {
        if (zc_unlikely(state->misordered.count) && zc_map_find(&state->misordered, event->value))
            return false;
        if (!(event->kind == ZC_EV_ALLOC ? zc_set_try_add(&pool->live, event->value)
                                         : zc_set_try_remove(&pool->live, event->value)))
            return false;
    }
    pool->time = event->time = zc_max(event->time, pool->time + 1);
    return true;
}

#endif
