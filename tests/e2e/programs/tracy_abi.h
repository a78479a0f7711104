/* The part of Tracy 0.13's C ABI that the tests call. Linking with Tracy's client checks it. */
#ifndef TRACY_ABI_H
#define TRACY_ABI_H

#include <stddef.h>
#include <stdint.h>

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

/* NOLINTBEGIN(bugprone-reserved-identifier) */

void ___tracy_set_thread_name(const char *name);
int32_t ___tracy_connected(void);

uint64_t ___tracy_alloc_srcloc(uint32_t line, const char *file, size_t file_size,
                               const char *function, size_t function_size, uint32_t color);
uint64_t ___tracy_alloc_srcloc_name(uint32_t line, const char *file, size_t file_size,
                                    const char *function, size_t function_size, const char *name,
                                    size_t name_size, uint32_t color);

struct abi_zone ___tracy_emit_zone_begin(const struct abi_location *location, int32_t active);
struct abi_zone ___tracy_emit_zone_begin_callstack(const struct abi_location *location,
                                                   int32_t depth, int32_t active);
struct abi_zone ___tracy_emit_zone_begin_alloc(uint64_t location, int32_t active);
struct abi_zone ___tracy_emit_zone_begin_alloc_callstack(uint64_t location, int32_t depth,
                                                         int32_t active);
void ___tracy_emit_zone_end(struct abi_zone zone);
void ___tracy_emit_zone_text(struct abi_zone zone, const char *text, size_t size);
void ___tracy_emit_zone_name(struct abi_zone zone, const char *name, size_t size);
void ___tracy_emit_zone_color(struct abi_zone zone, uint32_t color);
void ___tracy_emit_zone_value(struct abi_zone zone, uint64_t value);

void ___tracy_emit_message(const char *text, size_t size, int32_t depth);
void ___tracy_emit_messageL(const char *text, int32_t depth);
void ___tracy_emit_messageC(const char *text, size_t size, uint32_t color, int32_t depth);
void ___tracy_emit_messageLC(const char *text, uint32_t color, int32_t depth);
void ___tracy_emit_message_appinfo(const char *text, size_t size);

void ___tracy_emit_frame_mark(const char *name);
void ___tracy_emit_frame_mark_start(const char *name);
void ___tracy_emit_frame_mark_end(const char *name);

void ___tracy_emit_plot(const char *name, double value);
void ___tracy_emit_plot_float(const char *name, float value);
void ___tracy_emit_plot_int(const char *name, int64_t value);
void ___tracy_emit_plot_config(const char *name, int32_t format, int32_t step, int32_t fill,
                               uint32_t color);

void ___tracy_emit_frame_image(const void *pixels, uint16_t width, uint16_t height,
                               uint8_t frames_ago, int32_t flip);

void ___tracy_emit_memory_alloc(const void *address, size_t size, int32_t secure);
void ___tracy_emit_memory_alloc_callstack(const void *address, size_t size, int32_t depth,
                                          int32_t secure);
void ___tracy_emit_memory_alloc_named(const void *address, size_t size, int32_t secure,
                                      const char *pool);
void ___tracy_emit_memory_alloc_callstack_named(const void *address, size_t size, int32_t depth,
                                                int32_t secure, const char *pool);
void ___tracy_emit_memory_free(const void *address, int32_t secure);
void ___tracy_emit_memory_free_callstack(const void *address, int32_t depth, int32_t secure);
void ___tracy_emit_memory_free_named(const void *address, int32_t secure, const char *pool);
void ___tracy_emit_memory_free_callstack_named(const void *address, int32_t depth, int32_t secure,
                                               const char *pool);
void ___tracy_emit_memory_discard(const char *pool, int32_t secure);
void ___tracy_emit_memory_discard_callstack(const char *pool, int32_t secure, int32_t depth);

struct abi_lock *___tracy_announce_lockable_ctx(const struct abi_location *location);
void ___tracy_terminate_lockable_ctx(struct abi_lock *lock);
int32_t ___tracy_before_lock_lockable_ctx(struct abi_lock *lock);
void ___tracy_after_lock_lockable_ctx(struct abi_lock *lock);
void ___tracy_after_unlock_lockable_ctx(struct abi_lock *lock);
void ___tracy_after_try_lock_lockable_ctx(struct abi_lock *lock, int32_t acquired);
void ___tracy_mark_lockable_ctx(struct abi_lock *lock, const struct abi_location *location);
void ___tracy_custom_name_lockable_ctx(struct abi_lock *lock, const char *name, size_t size);

struct abi_gpu {
    int64_t ticks;
    float period;
    uint8_t gpu;
    uint8_t flags;
    uint8_t api;
};

struct abi_gpu_name {
    uint8_t gpu;
    const char *name;
    uint16_t size;
};

struct abi_gpu_begin {
    uint64_t location;
    uint16_t query;
    uint8_t gpu;
};

struct abi_gpu_stack_begin {
    uint64_t location;
    int32_t depth;
    uint16_t query;
    uint8_t gpu;
};

struct abi_gpu_end {
    uint16_t query;
    uint8_t gpu;
};

struct abi_gpu_time {
    int64_t ticks;
    uint16_t query;
    uint8_t gpu;
};

struct abi_gpu_calibration {
    int64_t ticks;
    int64_t elapsed;
    uint8_t gpu;
};

struct abi_gpu_sync {
    int64_t ticks;
    uint8_t gpu;
};

#define ABI_GPU_CALL(name, type)                     \
    void ___tracy_emit_gpu_##name(struct type data); \
    void ___tracy_emit_gpu_##name##_serial(struct type data)

ABI_GPU_CALL(new_context, abi_gpu);
ABI_GPU_CALL(context_name, abi_gpu_name);
ABI_GPU_CALL(zone_begin, abi_gpu_begin);
ABI_GPU_CALL(zone_begin_alloc, abi_gpu_begin);
ABI_GPU_CALL(zone_begin_callstack, abi_gpu_stack_begin);
ABI_GPU_CALL(zone_begin_alloc_callstack, abi_gpu_stack_begin);
ABI_GPU_CALL(zone_end, abi_gpu_end);
ABI_GPU_CALL(time, abi_gpu_time);
ABI_GPU_CALL(calibration, abi_gpu_calibration);
ABI_GPU_CALL(time_sync, abi_gpu_sync);

void ___tracy_fiber_enter(const char *name);
void ___tracy_fiber_leave(void);

/* NOLINTEND(bugprone-reserved-identifier) */

#endif
