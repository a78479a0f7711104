/*
 * zonecast: a profiler client for Tracy's viewer.
 *
 *     void update(void)
 *     {
 *         ZC_ZONE("update");
 *         ...
 *     }
 *
 * Any thread may call any function at any time; the first call starts the profiler. No call changes
 * errno. Text is UTF-8 and is copied before the call returns; past 65,535 bytes it is cut and ends
 * in an ellipsis. Colours are 0xRRGGBB, and 0 means none.
 *
 * With ZONECAST_DISABLE defined, every call and macro compiles to nothing, arguments are not
 * evaluated, and the program needs no library.
 */
#ifndef ZONECAST_ZONECAST_H
#define ZONECAST_ZONECAST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ZC_API __attribute__((visibility("default")))
#define ZC_PRINTF_(at) __attribute__((format(printf, at, (at) + 1)))

/* ---- Zones ---------------------------------------------------------------------------------- */

/*
 * An open zone. Zones nest, and each ends on the thread or fiber that began it. A zone that began
 * while nothing was recording has location 0, and every call on it does nothing.
 */
typedef struct zc_zone {
    uint32_t location;
} zc_zone;

/* A zone from here to the end of the block. The name is a string literal. */
#define ZC_ZONE(name) ZC_ZONE_COLOR(name, 0)
#define ZC_ZONE_COLOR(name, color) ZC_SCOPED_(ZC_UNIQUE_(zc_zone_), ZC_BEGIN_(name, color))

/* The same, named after the enclosing function. */
#define ZC_FUNCTION() ZC_ZONE("")

/* Declares `zone` for the annotating functions below, and ends it with the block. */
#define ZC_ZONE_AS(zone, name) ZC_SCOPED_(zone, ZC_BEGIN_(name, 0))

/* The same with a name that is made at run time: `size` bytes at `name`. */
#define ZC_ZONE_DYNAMIC(zone, name, size) ZC_SCOPED_(zone, ZC_BEGIN_DYNAMIC_(name, size))

/* Expressions that open a zone which lasts until zc_zone_end(). */
#define ZC_ZONE_BEGIN(name) ZC_BEGIN_(name, 0)
#define ZC_ZONE_BEGIN_COLOR(name, color) ZC_BEGIN_(name, color)

static inline void zc_zone_end(zc_zone zone);

/* A place in source code. The texts need no terminator; one of size 0 may be null. */
struct zc_source {
    const char *name; /* If empty, the zone is named after the function. */
    size_t name_size;
    const char *function;
    size_t function_size;
    const char *file;
    size_t file_size;
    uint32_t line;
    uint32_t color;
};

/* Opens a zone at a location known only at run time. Equal contents are one location. */
ZC_API zc_zone zc_zone_begin_at(const struct zc_source *source);

/* These annotate the innermost open zone. Text and values add a line each time. */
ZC_API void zc_zone_text(zc_zone zone, const char *text, size_t size);
ZC_API void zc_zone_textf(zc_zone zone, const char *format, ...) ZC_PRINTF_(2);
ZC_API void zc_zone_value(zc_zone zone, uint64_t value);
ZC_API void zc_zone_color(zc_zone zone, uint32_t color);

/* Changes the label of this one zone. Statistics still group it by its location. */
ZC_API void zc_zone_name(zc_zone zone, const char *name, size_t size);

/* ---- Messages ------------------------------------------------------------------------------- */

enum zc_severity {
    ZC_SEVERITY_TRACE,
    ZC_SEVERITY_DEBUG,
    ZC_SEVERITY_INFO,
    ZC_SEVERITY_WARNING,
    ZC_SEVERITY_ERROR,
    ZC_SEVERITY_FATAL
};

/* A message on the calling thread's timeline, of severity ZC_SEVERITY_INFO. */
ZC_API void zc_message(const char *text);
ZC_API void zc_messagef(const char *format, ...) ZC_PRINTF_(1);

/* The same with a severity and a colour. A viewer without severities shows them as colours. */
ZC_API void zc_log(enum zc_severity severity, uint32_t color, const char *text, size_t size);
ZC_API void zc_logf(enum zc_severity severity, uint32_t color, const char *format, ...)
    ZC_PRINTF_(3);

/* A line about the program, such as its version. Every viewer gets it, however late. */
ZC_API void zc_app_info(const char *text);

/* ---- Plots ---------------------------------------------------------------------------------- */

enum zc_plot_format {
    ZC_PLOT_NUMBER,
    ZC_PLOT_BYTES,
    ZC_PLOT_PERCENT,
    ZC_PLOT_WATTS
};

/* A point on the plot of that name. Tracy's viewers do not get NaN or infinite points. */
ZC_API void zc_plot(const char *name, double value);
ZC_API void zc_plot_float(const char *name, float value);
ZC_API void zc_plot_int(const char *name, int64_t value);

/* How the plot is drawn: `step` makes it a staircase, and `fill` shades the area below. */
ZC_API void zc_plot_config(const char *name, enum zc_plot_format format, bool step, bool fill,
                           uint32_t color);

/* ---- Frames --------------------------------------------------------------------------------- */

/* Ends one frame and starts the next, in the default set or in a named one. */
ZC_API void zc_frame_mark(void);
ZC_API void zc_frame_mark_named(const char *name);

/* Bracket a frame in a set that has pauses between frames. A set takes marks or these, not both. */
ZC_API void zc_frame_start(const char *name);
ZC_API void zc_frame_end(const char *name);

/* ---- Threads and fibers --------------------------------------------------------------------- */

/* Names the calling thread, in place of the name that the kernel has for it. */
ZC_API void zc_thread_name(const char *name);

/*
 * Sends this thread's zones and messages to the fiber of that name, until it leaves or enters
 * another. The fiber's open zones stay open, and any thread may enter it next and end them.
 */
ZC_API void zc_fiber_enter(const char *name);
ZC_API void zc_fiber_leave(void);

/*
 * Zones on a track of their own, for things that the program learns of afterwards. `time` is
 * nanoseconds of CLOCK_MONOTONIC, not in the future, and rises within a track. Any thread may call.
 * These zones take no annotations.
 */
ZC_API zc_zone zc_track_begin(const char *track, const struct zc_source *source, uint64_t time);
ZC_API void zc_track_end(const char *track, zc_zone zone, uint64_t time);

/* ---- Call stacks ---------------------------------------------------------------------------- */

/* A stack that can go with any number of events. All zeros is none. */
typedef struct zc_callstack {
    uint32_t handle;
} zc_callstack;

enum {
    ZC_CALLSTACK_MAX = 256 /* Outer frames beyond this are left out. */
};

/* The caller's innermost `depth` frames; or none, while nothing is recording. */
ZC_API zc_callstack zc_callstack_capture(int depth);

/* A stack of an interpreter's own: the function, file and line of each frame, innermost first. */
ZC_API zc_callstack zc_callstack_of(const struct zc_source *frames, size_t count);

/* ZC_ZONE() and ZC_ZONE_BEGIN(), with the innermost `depth` frames. */
#define ZC_ZONE_CALLSTACK(name, depth) \
    ZC_SCOPED_(ZC_UNIQUE_(zc_zone_), ZC_BEGIN_CALLSTACK_(name, depth))
#define ZC_ZONE_BEGIN_CALLSTACK(name, depth) ZC_BEGIN_CALLSTACK_(name, depth)

/* zc_zone_begin_at() and zc_log(), with a stack. */
ZC_API zc_zone zc_zone_begin_with(const struct zc_source *source, zc_callstack stack);
ZC_API void zc_log_with(enum zc_severity severity, uint32_t color, const char *text, size_t size,
                        zc_callstack stack);

/* ---- Memory --------------------------------------------------------------------------------- */

/*
 * Report an allocation after making it, and a free before it. For realloc(), report the free and
 * the allocation after the call. These may be called from a malloc replacement. Null is ignored.
 */
ZC_API void zc_memory_alloc(const void *address, size_t size);
ZC_API void zc_memory_free(const void *address);

/* The same with a stack, in the pool of that name; a null name is the default pool. */
ZC_API void zc_memory_alloc_in(const char *pool, const void *address, size_t size,
                               zc_callstack stack);
ZC_API void zc_memory_free_in(const char *pool, const void *address, zc_callstack stack);

/* Frees everything in a pool. */
ZC_API void zc_memory_discard(const char *pool, zc_callstack stack);

/* ---- Locks ---------------------------------------------------------------------------------- */

/* What zonecast keeps for a lock of any kind. <zonecast/mutex.h> pairs it with pthread's locks. */
struct zc_lock {
    const char *name; /* These two must stay valid until the lock's first use. */
    const char *file;
    uint32_t line;
    uint32_t shareable;
    uint64_t token_;
};

/* Initialisers for an exclusive lock, and for one that readers can share. */
/* clang-format off */
#define ZC_LOCK_INIT(name) {name, __FILE__, __LINE__, 0, 0}
#define ZC_SHARED_LOCK_INIT(name) {name, __FILE__, __LINE__, 1, 0}
/* clang-format on */

/*
 * Report a wait before locking, an obtain after it, and a release before unlocking. Where locking
 * may fail, as a try-lock may, report no wait, and an obtain only on success. Holds may nest.
 */
ZC_API void zc_lock_wait(struct zc_lock *lock);
ZC_API void zc_lock_obtain(struct zc_lock *lock);
ZC_API void zc_lock_release(struct zc_lock *lock);
ZC_API void zc_lock_wait_shared(struct zc_lock *lock);
ZC_API void zc_lock_obtain_shared(struct zc_lock *lock);
ZC_API void zc_lock_release_shared(struct zc_lock *lock);

/* Tells this lock from others that were declared at the same place. */
ZC_API void zc_lock_name(struct zc_lock *lock, const char *name);

/* Notes where the calling thread took the lock that it holds. */
#define ZC_LOCK_MARK(lock) zc_lock_mark(lock, __func__, __FILE__, __LINE__)
ZC_API void zc_lock_mark(struct zc_lock *lock, const char *function, const char *file,
                         uint32_t line);

/* Ends the lock's life. If it is used again, it is a new one. */
ZC_API void zc_lock_destroy(struct zc_lock *lock);

/* ---- GPU ------------------------------------------------------------------------------------ */

enum zc_gpu_api {
    ZC_GPU_OPENGL = 1,
    ZC_GPU_VULKAN,
    ZC_GPU_OPENCL,
    ZC_GPU_DIRECT3D12,
    ZC_GPU_DIRECT3D11,
    ZC_GPU_METAL,
    ZC_GPU_CUSTOM,
    ZC_GPU_CUDA,
    ZC_GPU_ROCM,
    ZC_GPU_WEBGPU
};

/* A GPU's timeline. There can be 256; on one that could not be made, every call does nothing. */
typedef struct zc_gpu {
    uint32_t handle;
} zc_gpu;

/*
 * `now` is the GPU's clock at this moment, in ticks of `period` nanoseconds. `calibrated` promises
 * calls of zc_gpu_calibrate().
 */
ZC_API zc_gpu zc_gpu_new(const char *name, enum zc_gpu_api api, int64_t now, float period,
                         bool calibrated);

/* A GPU zone that has begun. They nest on each thread. */
typedef struct zc_gpu_zone {
    uint32_t handle;
} zc_gpu_zone;

/* Each begin and each end takes a `query` number that is not waiting for its zc_gpu_time(). */
#define ZC_GPU_ZONE_BEGIN(gpu, query, name) ZC_GPU_BEGIN_(gpu, query, name)
ZC_API zc_gpu_zone zc_gpu_zone_begin_with(zc_gpu gpu, uint16_t query,
                                          const struct zc_source *source, zc_callstack stack);
ZC_API void zc_gpu_zone_end(zc_gpu_zone zone, uint16_t query);

/* The GPU's timestamp for a query, whenever it is known. Give a zone's begin before its end. */
ZC_API void zc_gpu_time(zc_gpu gpu, uint16_t query, int64_t ticks);

/* The GPU's clock at this moment, and the CPU's nanoseconds since the last such reading. */
ZC_API void zc_gpu_calibrate(zc_gpu gpu, int64_t now, int64_t elapsed);

/* The GPU's clock at this moment, for a timeline that is not calibrated. */
ZC_API void zc_gpu_sync(zc_gpu gpu, int64_t now);

/* ---- Frame images, sections and parameters -------------------------------------------------- */

/*
 * A picture of the frame in progress, or of the one `frames_ago` before it: rows of RGBA bytes,
 * from the top unless `bottom_up`. It is cropped to multiples of 4, and scaled down if over 960 x
 * 540.
 */
ZC_API void zc_frame_image(const void *pixels, uint16_t width, uint16_t height, uint8_t frames_ago,
                           bool bottom_up);

/* A named span, such as a level of a game, that belongs to no thread. Sections may overlap. */
typedef struct zc_section {
    uint32_t handle;
} zc_section;

ZC_API zc_section zc_section_begin(uint16_t category, const char *name);
ZC_API void zc_section_end(zc_section section);
ZC_API void zc_section_category(uint16_t category, const char *name);

enum zc_parameter_kind {
    ZC_PARAMETER_INTEGER,
    ZC_PARAMETER_CHECKBOX,
    ZC_PARAMETER_BUTTON /* A checkbox, before Tracy 0.14. */
};

/*
 * Adds a control to the viewer's connection panel, or replaces the one of that name. `changed` runs
 * on zonecast's thread, where it must be quick and records nothing. Fails past 256 controls.
 */
ZC_API bool zc_parameter(const char *name, enum zc_parameter_kind kind, int32_t value,
                         void (*changed)(void *context, int32_t value), void *context);

/* ---- Life cycle ----------------------------------------------------------------------------- */

/* A setting that is null comes from the environment variable named beside it, or is the default. */
struct zc_options {
    size_t size;         /* sizeof(struct zc_options) */
    const char *listen;  /* ZONECAST_LISTEN: "HOST[:PORT]" or "off". Default: loopback, 8086 up. */
    const char *history; /* ZONECAST_HISTORY: default "64M"; "0" records only while watched. */
    const char *spill;   /* ZONECAST_SPILL: disk for a slow viewer's backlog. Default "4G". */
    const char *crash; /* ZONECAST_CRASH: "1" delivers everything on a fatal signal. Default "0". */

    /* Takes zonecast's diagnostics in place of stderr. It may be called on any thread. */
    void (*diagnostic)(void *context, const char *line);
    void *context;

    const char *connect;    /* ZONECAST_CONNECT: "HOST[:PORT]" to dial, in place of listening. */
    const char *announce;   /* ZONECAST_ANNOUNCE: the protocol that discovery names, or "off". */
    const char *token_file; /* ZONECAST_TOKEN_FILE: require TLS, with the secret in this file. */
    const char *tls_cert;   /* ZONECAST_TLS_CERT: require TLS, with these three PEM files. */
    const char *tls_key;    /* ZONECAST_TLS_KEY */
    const char *tls_ca;     /* ZONECAST_TLS_CA */

    const char *sample_hz; /* ZONECAST_SAMPLE_HZ: samples a second. Default "1000"; "0" is off. */

    const char *file; /* ZONECAST_FILE: record to this file. "%p" is the process id. */

    /* The flight recorder. The first two are lists such as "33ms" or "100ms,physics=4ms". */
    const char *slow_frame;   /* ZONECAST_SLOW_FRAME: save the history after a longer frame. */
    const char *slow_zone;    /* ZONECAST_SLOW_ZONE: the same for a zone. */
    const char *save_file;    /* ZONECAST_SAVE_FILE: where, or "off". Default: this directory. */
    const char *save_seconds; /* ZONECAST_SAVE_SECONDS: how far back. Default "10"; "0" is all. */
    const char *save_max;     /* ZONECAST_SAVE_MAX: how many files at most. Default "10". */
};

/*
 * Starts the profiler, for the first time, after zc_stop() or in a forked child. `options` may be
 * null. Returns 0 or a negative errno value; each failure but -EALREADY also gives a diagnostic.
 *
 *   -EALREADY  It is running already; the options were not applied.
 *   -EINVAL    A setting is bad, or is from a newer zonecast. Nothing was started.
 *   others     It could not listen, open its file or get its resources. Nothing was started.
 */
ZC_API int zc_start(const struct zc_options *options);

/*
 * Returns when all earlier events are in the history and the file, and have been sent to every
 * viewer. It stops waiting for a viewer that takes nothing for 2 seconds, for a disk that takes
 * nothing for 10, and for zonecast's own thread if that is blocked for 5.
 */
ZC_API void zc_flush(void);

/* Delivers everything, disconnects and frees the history. Exit does this by itself. */
ZC_API void zc_stop(void);

/*
 * While paused, zones, messages, plots and frames are ignored. What is open already still ends, and
 * names, configuration and fiber switches are still noted. Calls do not nest. After frame marks
 * have been ignored, the next one ends no frame.
 */
ZC_API void zc_pause(void);
ZC_API void zc_resume(void);

/* Whether a viewer, or `zonecast record`, is attached. */
ZC_API bool zc_is_connected(void);

/* The TCP port that viewers can dial, or 0 if there is none. */
ZC_API int zc_port(void);

/* Totals since the start. They trail the program by a few milliseconds, or not after zc_flush(). */
struct zc_stats {
    size_t size;            /* Set to sizeof(struct zc_stats) before the call. */
    uint64_t events;        /* Recorded. A zone is two. */
    uint64_t drops;         /* Not recorded: they interrupted another, or there was no room. */
    uint64_t repairs;       /* Mistakes in the instrumentation that were mended. */
    uint64_t bytes;         /* Sent to viewers. */
    uint64_t history_bytes; /* Held now for the next viewer. */
};

ZC_API void zc_get_stats(struct zc_stats *stats);

/* ---- The flight recorder -------------------------------------------------------------------- */

/*
 * Writes the last `seconds` of the history, or with 0 all of it, and returns when the file is
 * whole. Other threads go on recording. `path` is as for ZONECAST_FILE; null is ZONECAST_SAVE_FILE.
 * Once the profiler has started, a signal handler may call this.
 *
 * Returns 0; or N if "a.zcast" existed, and the file is "a-N.zcast"; or a negative errno value:
 *
 *   -ENODATA  There is no history: its size is 0, or the profiler is not running.
 *   -EINVAL   `seconds` is negative or not a number.
 *   -EDEADLK  The call comes from a callback of zonecast's, or has interrupted one of these three.
 *   others    The file could not be written. A diagnostic says so too.
 */
ZC_API int zc_save(const char *path, double seconds);

/*
 * Has the history saved whenever a frame or a zone that begins from now on takes over `seconds`;
 * 0 removes the limit of that name. A null `set` is the default one, and a null `name` is every
 * zone that has no limit of its own. Limits last until zc_stop(). The settings say where files go.
 *
 * Returns 0, one of zc_save()'s first three errors, -ENAMETOOLONG past 127 bytes, or -ENOSPC past
 * 32 limits.
 */
ZC_API int zc_save_on_slow_frame(const char *set, double seconds);
ZC_API int zc_save_on_slow_zone(const char *name, double seconds);

#ifdef __cplusplus
}
#endif

#define ZC_PASTE_(a, b) a##b
#define ZC_JOIN_(a, b) ZC_PASTE_(a, b)
#define ZC_UNIQUE_(prefix) ZC_JOIN_(prefix, __COUNTER__)

#ifdef ZONECAST_DISABLE
#include "disabled.h"
#else
#include "inline.h"
#endif

#endif
