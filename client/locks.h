/*
 * Lock events, for each interface to inline. A lock is a token, its number << 16 | its location,
 * and takes no memory. Token 0 is no lock.
 */
#ifndef ZC_CLIENT_LOCKS_H
#define ZC_CLIENT_LOCKS_H

#include "client/emit.h"

enum {
    ZC_LOCK_HOMES = 4096
};

/* Which queue last obtained some of the locks: the lock's number << 32 | the queue's serial. */
extern _Atomic uint64_t zc_lock_homes[ZC_LOCK_HOMES];

/* Returns 0 if the profiler is stopped. */
uint64_t zc_new_lock(const struct zc_place *place, bool shareable);

void zc_emit_lock_mark(uint64_t token, const struct zc_place *place);
void zc_emit_lock_name(uint64_t token, struct zc_text name);
void zc_lock_name_text(struct zc_lock *lock, struct zc_text name);

/* Whether a lock event is to be recorded: in a pause, only to finish what was begun. */
ZC_HOT bool zc_wants_lock_event(enum zc_kind kind)
{
    if (zc_likely(!(zc_gate_bits() & ZC_GATE_CLOSED)) || kind == ZC_EV_LOCK_DESTROY)
        return true;
    struct zc_tail *tail = zc_thread_tail;
    if (tail == &zc_no_tail || tail == &zc_muted_tail)
        return false;
    struct zc_queue *queue = (struct zc_queue *)tail;
    if (kind == ZC_EV_LOCK_OBTAIN || kind == ZC_EV_LOCK_OBTAIN_SHARED) {
        /* Its release cannot be told from that of a recorded hold, so both have to pass. */
        queue->locks_held += !queue->awaits_lock && queue->locks_held;
        return queue->awaits_lock;
    }
    return kind != ZC_EV_LOCK_WAIT && kind != ZC_EV_LOCK_WAIT_SHARED && queue->locks_held;
}

/* An obtain after another thread's must have the later time, and the counter can be read ahead. */
ZC_HOT void zc_order_obtain(const struct zc_queue *queue, uint64_t number)
{
    /* Relaxed: the lock itself orders the previous holder's store before this load. */
    _Atomic uint64_t *home = &zc_lock_homes[number / 2 % ZC_LOCK_HOMES];
    uint64_t here = number << 32 | (uint32_t)queue->serial;
    if (atomic_load_explicit(home, memory_order_relaxed) != here) {
        atomic_store_explicit(home, here, memory_order_relaxed);
        zc_clock_fence();
    }
}

ZC_HOT void zc_emit_lock(enum zc_kind kind, uint64_t token)
{
    struct zc_queue *queue = token && zc_wants_lock_event(kind) ? zc_enter(kind) : NULL;
    if (!queue)
        return;
    queue->awaits_lock = kind == ZC_EV_LOCK_WAIT || kind == ZC_EV_LOCK_WAIT_SHARED;
    if (kind == ZC_EV_LOCK_OBTAIN || kind == ZC_EV_LOCK_OBTAIN_SHARED) {
        queue->locks_held++;
        zc_order_obtain(queue, token >> 16);
    } else if (kind == ZC_EV_LOCK_RELEASE || kind == ZC_EV_LOCK_RELEASE_SHARED) {
        queue->locks_held -= queue->locks_held > 0;
    } else if (kind == ZC_EV_LOCK_DESTROY) {
        zc_clock_fence();
    }
    zc_put_value(queue, kind, (uint16_t)token, 0, token >> 16);
    zc_leave(queue);
}

#endif
