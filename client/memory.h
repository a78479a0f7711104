/* Memory events, for each interface to inline. */
#ifndef ZC_CLIENT_MEMORY_H
#define ZC_CLIENT_MEMORY_H

#include "client/emit.h"

/* Whether an allocation has ever been recorded. Until then, a free during a pause is of no use. */
extern _Atomic bool zc_memory_recorded;

/* Whether our own threads' allocations come here. The host may free one, through the loader say.
 * Relaxed: it only silences a notice. */
extern _Atomic bool zc_memory_traces_us;

/* A null pool is the default one. `size` is for ZC_EV_ALLOC. */
ZC_HOT void zc_emit_memory(enum zc_kind kind, const char *pool, const void *address, uint64_t size,
                           struct zc_stack_request request)
{
    /* Relaxed: whatever hands the block to the thread that frees it orders the flag as well. */
    bool recorded = atomic_load_explicit(&zc_memory_recorded, memory_order_relaxed);
    if ((!address && kind != ZC_EV_DISCARD) || (!recorded && (zc_gate_bits() & ZC_GATE_CLOSED)))
        return;
    struct zc_queue *queue = zc_enter(kind);
    if (!queue) {
        if (kind == ZC_EV_ALLOC && zc_thread_tail == &zc_muted_tail)
            atomic_store_explicit(&zc_memory_traces_us, true, memory_order_relaxed);
        return;
    }
    if (zc_unlikely(!recorded))
        atomic_store_explicit(&zc_memory_recorded, true, memory_order_relaxed);

    uint32_t name = pool ? zc_intern_constant(pool) : 0;
    struct zc_alloc_extra extra = {zc_requested_stack(request), (uint32_t)(size >> 32)};

    if (kind == ZC_EV_ALLOC)
        zc_put_full(queue, kind, name, (uint32_t)size, (uintptr_t)address,
                    (struct zc_text){(const char *)&extra,
                                     extra.stack || extra.size_high ? sizeof extra : 0});
    else
        zc_put_value(queue, kind, name, extra.stack, (uintptr_t)address);
    zc_leave(queue);
}

#endif
