/* The common cases of locks.c, inline. */
#ifndef ZC_PROTOCOL_RULES_LOCKS_H
#define ZC_PROTOCOL_RULES_LOCKS_H

#include "protocol/state.h"

struct zc_lock_state {
    uint64_t time;
    uint32_t location;
    uint32_t name;
    uint32_t owner;
    uint32_t holds;
    uint32_t waiter;        /* The one thread that waits to own it, while there are no users. */
    struct zc_buffer users; /* The threads that have any other part in it. */
};

/* Applies an exclusive wait, obtain or release on a lock that has no users. Fails on any other. */
ZC_HOT bool zc_locks_inline(struct zc_state *state, struct zc_event *event)
{
    struct zc_lock_state *lock = zc_map_find(&state->locks, event->value);
    if (!lock || lock->users.size || !state->thread || lock->location != event->id)
        return false;
    uint32_t thread = state->thread->id;
    if (event->kind == ZC_EV_LOCK_WAIT) {
        if (lock->waiter)
            return false;
        lock->waiter = thread;
    } else if (event->kind == ZC_EV_LOCK_OBTAIN) {
        if (lock->holds)
            return false;
        lock->waiter = lock->waiter == thread ? 0 : lock->waiter;
        lock->owner = thread;
        lock->holds = 1;
    } else {
        if (!lock->holds)
            return false;
        lock->holds--;
    }
    lock->time = event->time = zc_max(event->time, lock->time);
    return true;
}

#endif
