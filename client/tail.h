/* The end of a queue at which its thread writes: no lock, shared atomic or system call. */
#ifndef ZC_CLIENT_TAIL_H
#define ZC_CLIENT_TAIL_H

#include "client/race.h"
#include "protocol/bytes.h"
#include "protocol/event.h"

#include <stdatomic.h>

/*
 * A record starts with id << 8 | kind (u32) and ticks (u64), and that is all of a zone's begin or
 * end. Any other has aux (u32) and value (u64) too, and a kind with text then its size (u32) and
 * that. The value of a fiber's enter is whether another thread ran the fiber last.
 */
enum {
    ZC_EDGE_SIZE = 12,
    ZC_RECORD_SIZE = ZC_EDGE_SIZE + 12,
    ZC_TEXT_RECORD_SIZE = ZC_RECORD_SIZE + 4
};

struct zc_tail {
    uint8_t *_Atomic cursor;
    uint8_t *_Atomic limit;
    _Atomic bool busy; /* An event is being written: one that interrupts it is dropped. */
};

/* Initial-exec is one load, and this is small enough for the room that dlopen() keeps for it. */
extern _Thread_local struct zc_tail *zc_thread_tail __attribute__((tls_model("initial-exec")));

/* Both are always busy. A thread starts with the first. With the second, its events are ignored. */
extern struct zc_tail zc_no_tail __attribute__((visibility("hidden")));
extern struct zc_tail zc_muted_tail __attribute__((visibility("hidden")));

/* Takes the queue for one event, unless this interrupts another. */
ZC_HOT bool zc_tail_enter(struct zc_tail *tail)
{
    /* Relaxed: only this thread writes the flag. The loop orders its own read with membarrier(). */
    if (zc_unlikely(atomic_load_explicit(&tail->busy, memory_order_relaxed)))
        return false;
    atomic_store_explicit(&tail->busy, true, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst);
    return true;
}

ZC_HOT void zc_tail_leave(struct zc_tail *tail)
{
    /* Release: whoever sees the queue free sees everything that was written to it. */
    atomic_store_explicit(&tail->busy, false, memory_order_release);
}

/* Whether `size` bytes fit at the cursor, which goes to *record. */
ZC_HOT bool zc_tail_has_room(struct zc_tail *tail, size_t size, uint8_t **record)
{
    /* Acquire: when the loop moves an idle queue, it stores the cursor first and the limit last. */
    uintptr_t limit = (uintptr_t)atomic_load_explicit(&tail->limit, memory_order_acquire);
    *record = atomic_load_explicit(&tail->cursor, memory_order_relaxed);
    return (uintptr_t)*record + size <= limit;
}

ZC_HOT void zc_tail_publish(struct zc_tail *tail, uint8_t *end)
{
    zc_race_point("publishing");
    /* Release: the loop reads the records that lie before the cursor. */
    atomic_store_explicit(&tail->cursor, end, memory_order_release);
}

ZC_HOT void zc_put_head(uint8_t *record, uint32_t id, enum zc_kind kind, uint64_t ticks)
{
    zc_put64(zc_put32(record, id << 8 | kind), ticks);
}

#endif
