/*
 * Tracy's C functions: all of 0.13's, and those that 0.14 adds. Where the two give one name
 * different arguments, these are 0.13's. It has nothing inline, so a program that includes only
 * this links with Tracy's own client too.
 */
#ifndef ZONECAST_TRACY_ABI_H
#define ZONECAST_TRACY_ABI_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are Tracy's. */

struct ___tracy_source_location_data {
    const char *name; /* If null, a zone is named after the function. */
    const char *function;
    const char *file;
    uint32_t line;
    uint32_t color;
};

/* ---- Zones ---------------------------------------------------------------------------------- */

/* Programs take a non-zero `id` to mean that the zone is open. */
typedef struct ___tracy_c_zone_context {
    uint32_t id;
    int32_t active;
} TracyCZoneCtx;

/* Here and below, a positive `depth` asks for that many frames of the caller's stack. */
TracyCZoneCtx ___tracy_emit_zone_begin(const struct ___tracy_source_location_data *location,
                                       int32_t active);
TracyCZoneCtx
___tracy_emit_zone_begin_callstack(const struct ___tracy_source_location_data *location,
                                   int32_t depth, int32_t active);

/* A location that is made at run time. The token is good for one zone. */
uint64_t ___tracy_alloc_srcloc(uint32_t line, const char *file, size_t file_size,
                               const char *function, size_t function_size, uint32_t color);
uint64_t ___tracy_alloc_srcloc_name(uint32_t line, const char *file, size_t file_size,
                                    const char *function, size_t function_size, const char *name,
                                    size_t name_size, uint32_t color);
TracyCZoneCtx ___tracy_emit_zone_begin_alloc(uint64_t token, int32_t active);
TracyCZoneCtx ___tracy_emit_zone_begin_alloc_callstack(uint64_t token, int32_t depth,
                                                       int32_t active);

void ___tracy_emit_zone_end(TracyCZoneCtx context);
void ___tracy_emit_zone_text(TracyCZoneCtx context, const char *text, size_t size);
void ___tracy_emit_zone_name(TracyCZoneCtx context, const char *name, size_t size);
void ___tracy_emit_zone_color(TracyCZoneCtx context, uint32_t color);
void ___tracy_emit_zone_value(TracyCZoneCtx context, uint64_t value);
void ___tracy_emit_zone_text_fmt(TracyCZoneCtx context, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void ___tracy_emit_zone_name_fmt(TracyCZoneCtx context, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* ---- Messages, plots and frames ------------------------------------------------------------- */

void ___tracy_emit_message(const char *text, size_t size, int32_t depth);
void ___tracy_emit_messageL(const char *text, int32_t depth);
void ___tracy_emit_messageC(const char *text, size_t size, uint32_t color, int32_t depth);
void ___tracy_emit_messageLC(const char *text, uint32_t color, int32_t depth);
void ___tracy_emit_logString(int8_t severity, int32_t color, int32_t depth, size_t size,
                             const char *text);
void ___tracy_emit_logStringL(int8_t severity, int32_t color, int32_t depth, const char *text);
void ___tracy_emit_message_appinfo(const char *text, size_t size);

void ___tracy_emit_plot(const char *name, double value);
void ___tracy_emit_plot_float(const char *name, float value);
void ___tracy_emit_plot_int(const char *name, int64_t value);
void ___tracy_emit_plot_config(const char *name, int32_t format, int32_t step, int32_t fill,
                               uint32_t color);

void ___tracy_emit_frame_mark(const char *name);
void ___tracy_emit_frame_mark_start(const char *name);
void ___tracy_emit_frame_mark_end(const char *name);
void ___tracy_emit_frame_image(const void *pixels, uint16_t width, uint16_t height,
                               uint8_t frames_ago, int32_t bottom_up);

/* ---- Memory --------------------------------------------------------------------------------- */

/* `secure` asks for a check that the profiler is running, which zonecast always makes. */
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

/* ---- Locks ---------------------------------------------------------------------------------- */

typedef struct __tracy_lockable_context_data *TracyCLockCtx;
typedef struct __tracy_shared_lockable_context_data *TracyCSharedLockCtx;

/* The steps of one hold. The first returns whether to go on and report the second. */
#define ZC_TRACY_HOLD_(kind, type)                        \
    int32_t ___tracy_before_lock_##kind##_ctx(type lock); \
    void ___tracy_after_lock_##kind##_ctx(type lock);     \
    void ___tracy_after_unlock_##kind##_ctx(type lock);   \
    void ___tracy_after_try_lock_##kind##_ctx(type lock, int32_t obtained)

#define ZC_TRACY_LOCK_(kind, type)                                                             \
    type ___tracy_announce_##kind##_ctx(const struct ___tracy_source_location_data *location); \
    void ___tracy_terminate_##kind##_ctx(type lock);                                           \
    void ___tracy_mark_##kind##_ctx(type lock,                                                 \
                                    const struct ___tracy_source_location_data *location);     \
    void ___tracy_custom_name_##kind##_ctx(type lock, const char *name, size_t size);          \
    ZC_TRACY_HOLD_(kind, type)

ZC_TRACY_LOCK_(lockable, TracyCLockCtx);
ZC_TRACY_LOCK_(shared_lockable, TracyCSharedLockCtx);
ZC_TRACY_HOLD_(shared_shared_lockable, TracyCSharedLockCtx); /* A reader's. */

/* ---- GPUs ----------------------------------------------------------------------------------- */

/* `srcloc` is the address of a location; or, for the functions with `alloc`, a token. */
struct ___tracy_gpu_zone_begin_data {
    uint64_t srcloc;
    uint16_t queryId;
    uint8_t context;
};

struct ___tracy_gpu_zone_begin_callstack_data {
    uint64_t srcloc;
    int32_t depth;
    uint16_t queryId;
    uint8_t context;
};

struct ___tracy_gpu_zone_end_data {
    uint16_t queryId;
    uint8_t context;
};

struct ___tracy_gpu_time_data {
    int64_t gpuTime;
    uint16_t queryId;
    uint8_t context;
};

struct ___tracy_gpu_new_context_data {
    int64_t gpuTime;
    float period;
    uint8_t context;
    uint8_t flags;
    uint8_t type;
};

struct ___tracy_gpu_context_name_data {
    uint8_t context;
    const char *name;
    uint16_t len;
};

struct ___tracy_gpu_calibration_data {
    int64_t gpuTime;
    int64_t cpuDelta;
    uint8_t context;
};

struct ___tracy_gpu_time_sync_data {
    int64_t gpuTime;
    uint8_t context;
};

/* The twin keeps order across threads, which all of zonecast's do. */
#define ZC_TRACY_GPU_(name, type)                                          \
    void ___tracy_emit_gpu_##name(struct ___tracy_gpu_##type##_data data); \
    void ___tracy_emit_gpu_##name##_serial(struct ___tracy_gpu_##type##_data data)

ZC_TRACY_GPU_(zone_begin, zone_begin);
ZC_TRACY_GPU_(zone_begin_alloc, zone_begin);
ZC_TRACY_GPU_(zone_begin_callstack, zone_begin_callstack);
ZC_TRACY_GPU_(zone_begin_alloc_callstack, zone_begin_callstack);
ZC_TRACY_GPU_(zone_end, zone_end);
ZC_TRACY_GPU_(time, time);
ZC_TRACY_GPU_(new_context, new_context);
ZC_TRACY_GPU_(context_name, context_name);
ZC_TRACY_GPU_(calibration, calibration);
ZC_TRACY_GPU_(time_sync, time_sync);

/* ---- Threads, fibers and the life cycle ----------------------------------------------------- */

/* The kernel gets the name too, cut to 15 bytes. */
void ___tracy_set_thread_name(const char *name);

/* One text at two addresses is two fibers. */
void ___tracy_fiber_enter(const char *name);
void ___tracy_fiber_leave(void);

void ___tracy_startup_profiler(void);
void ___tracy_shutdown_profiler(void);
int32_t ___tracy_profiler_started(void);
int32_t ___tracy_connected(void);

int ___tracy_begin_sampling_profiling(void);
void ___tracy_end_sampling_profiling(void);

/* The clock of the timeline, which is nanoseconds of CLOCK_MONOTONIC. */
int64_t ___tracy_get_time(void);

/* NOLINTEND(bugprone-reserved-identifier) */

/* ---- Not Tracy's: what its C++ macros need, and its C API lacks ----------------------------- */

struct zc_lock;
void zc_tracy_lock_name(struct zc_lock *lock, const char *name, size_t size);

/* One callback serves all parameters, which are told apart by their `index`. */
void zc_tracy_parameter_callback(void (*changed)(void *context, uint32_t index, int32_t value),
                                 void *context);
void zc_tracy_parameter(uint32_t index, const char *name, uint8_t kind, int32_t value);

/* Returns the handle of a zc_section. */
uint32_t zc_tracy_section_begin(uint16_t category, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void zc_tracy_section_category(uint16_t category, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
