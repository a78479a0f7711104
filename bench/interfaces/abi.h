/* The probes through Tracy 0.13's C ABI, by the functions that its own C macros call. */
#ifndef BENCH_ABI_H
#define BENCH_ABI_H

#include <pthread.h>

#include "driver/script.h"

struct abi_location {
    const char *name;
    const char *function;
    const char *file;
    uint32_t line;
    uint32_t color;
};

struct abi_zone {
    uint32_t id;
    int32_t active;
};

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are Tracy's. */
struct abi_zone ___tracy_emit_zone_begin_callstack(const struct abi_location *location,
                                                   int32_t depth, int32_t active);
uint64_t ___tracy_alloc_srcloc_name(uint32_t line, const char *file, size_t file_size,
                                    const char *function, size_t function_size, const char *name,
                                    size_t name_size, uint32_t color);
struct abi_zone ___tracy_emit_zone_begin_alloc(uint64_t location, int32_t active);
void ___tracy_emit_zone_end(struct abi_zone zone);
void ___tracy_emit_zone_text(struct abi_zone zone, const char *text, size_t size);
void ___tracy_emit_message(const char *text, size_t size, int32_t depth);
void ___tracy_emit_plot(const char *name, double value);
void ___tracy_emit_frame_mark(const char *name);
void ___tracy_emit_memory_alloc_callstack(const void *block, size_t size, int32_t depth,
                                          int32_t secure);
void ___tracy_emit_memory_free_callstack(const void *block, int32_t depth, int32_t secure);
struct abi_lock *___tracy_announce_lockable_ctx(const struct abi_location *location);
int32_t ___tracy_before_lock_lockable_ctx(struct abi_lock *lock);
void ___tracy_after_lock_lockable_ctx(struct abi_lock *lock);
void ___tracy_after_unlock_lockable_ctx(struct abi_lock *lock);

/* Weak: the stock client has them only in a special build, which is put in place at run time. */
__attribute__((weak)) void ___tracy_fiber_enter(const char *name);
__attribute__((weak)) void ___tracy_fiber_leave(void);
/* NOLINTEND(bugprone-reserved-identifier) */

static inline struct abi_zone begin_zone_at(const struct place *place)
{
    uint64_t location = ___tracy_alloc_srcloc_name(place->line, place->file.bytes, place->file.size,
                                                   place->function.bytes, place->function.size,
                                                   place->name.bytes, place->name.size, 0);
    return ___tracy_emit_zone_begin_alloc(location, 1);
}

static inline void end_zone(const struct abi_zone *zone)
{
    ___tracy_emit_zone_end(*zone);
}

#define SCOPED(zone) const struct abi_zone zone __attribute__((cleanup(end_zone), unused))

#define ZONE_OF_DEPTH(zone, name, depth)                                                        \
    static const struct abi_location zone##_location = {name, __func__, __FILE__, __LINE__, 0}; \
    SCOPED(zone) = ___tracy_emit_zone_begin_callstack(&zone##_location, depth, 1)
#define PROBE_ZONE(zone, name) ZONE_OF_DEPTH(zone, name, 0)
#define PROBE_ZONE_STACK(zone, name) ZONE_OF_DEPTH(zone, name, STACK_DEPTH)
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
    struct abi_lock *lock;
};

static inline void probe_mutex_init(struct probe_mutex *mutex)
{
    static const struct abi_location location = {NULL, __func__, __FILE__, __LINE__, 0};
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
