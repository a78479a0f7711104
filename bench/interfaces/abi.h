/* The probes through Tracy 0.13's C ABI, by the functions that its own C macros call. */
#ifndef BENCH_ABI_H
#define BENCH_ABI_H

#include <pthread.h>

/* By its path: only this header of ours may be seen beside the stock client. */
#include "../../include/tracy/client/TracyAbi.h"
#include "driver/script.h"

/* The stock client has these only in a special build, which is put in place at run time. */
#pragma weak ___tracy_fiber_enter
#pragma weak ___tracy_fiber_leave

static inline TracyCZoneCtx begin_zone_at(const struct place *place)
{
    uint64_t location = ___tracy_alloc_srcloc_name(place->line, place->file.bytes, place->file.size,
                                                   place->function.bytes, place->function.size,
                                                   place->name.bytes, place->name.size, 0);
    return ___tracy_emit_zone_begin_alloc(location, 1);
}

static inline void end_zone(const TracyCZoneCtx *zone)
{
    ___tracy_emit_zone_end(*zone);
}

typedef struct ___tracy_source_location_data probe_site;

#define SCOPED(zone) const TracyCZoneCtx zone __attribute__((cleanup(end_zone), unused))

#define ZONE_OF_DEPTH(zone, name, depth)                                                           \
    static const struct ___tracy_source_location_data zone##_location = {name, __func__, __FILE__, \
                                                                         __LINE__, 0};             \
    SCOPED(zone) = ___tracy_emit_zone_begin_callstack(&zone##_location, depth, 1)
#define PROBE_ZONE(zone, name) ZONE_OF_DEPTH(zone, name, 0)
#define PROBE_ZONE_STACK(zone, name) ZONE_OF_DEPTH(zone, name, STACK_DEPTH)
#define PROBE_ZONE_OF(zone, site) SCOPED(zone) = ___tracy_emit_zone_begin_callstack(site, 0, 1)
#define PROBE_ZONE_AT(zone, place) SCOPED(zone) = begin_zone_at(place)

#define probe_zone_text ___tracy_emit_zone_text
#define probe_message(text, size) ___tracy_emit_message(text, size, 0)
#define probe_plot ___tracy_emit_plot
#define probe_frame ___tracy_emit_frame_mark
#define probe_fiber_enter ___tracy_fiber_enter
#define probe_fiber_leave ___tracy_fiber_leave
#define probe_alloc(block, size) ___tracy_emit_memory_alloc_callstack(block, size, 0, 0)
#define probe_free(block) ___tracy_emit_memory_free_callstack(block, 0, 0)

struct probe_mutex {
    pthread_mutex_t native;
    TracyCLockCtx lock;
};

static inline void probe_mutex_init(struct probe_mutex *mutex)
{
    static const struct ___tracy_source_location_data location = {NULL, __func__, __FILE__,
                                                                  __LINE__, 0};
    pthread_mutex_init(&mutex->native, NULL);
    mutex->lock = ___tracy_announce_lockable_ctx(&location);
}

static inline void probe_lock(struct probe_mutex *mutex)
{
    ___tracy_before_lock_lockable_ctx(mutex->lock);
    pthread_mutex_lock(&mutex->native);
    ___tracy_after_lock_lockable_ctx(mutex->lock);
}

static inline void probe_unlock(struct probe_mutex *mutex)
{
    pthread_mutex_unlock(&mutex->native);
    ___tracy_after_unlock_lockable_ctx(mutex->lock);
}

#endif
