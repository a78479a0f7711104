/*
 * Counters, async spans, flows, typed arguments and categories.
 *
 *     ZC_ZONE_IN("net", "send", zc_arg_uint64("bytes", size), zc_arg_string("peer", host));
 *
 * What <zonecast/zonecast.h> says of threads, texts and ZONECAST_DISABLE holds here too. In the
 * macros, a category and a name are string literals, and any number of zc_arg_…() may follow them.
 * The category "" is none.
 */
#ifndef ZONECAST_TRACKS_H
#define ZONECAST_TRACKS_H

#include "zonecast.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Categories ----------------------------------------------------------------------------- */

/*
 * Every category starts on, and "*" stands for all of them. While one is off, its macros evaluate
 * no arguments, and its counters ignore updates. What has begun still ends.
 */
ZC_API void zc_category_enable(const char *category, bool on);
ZC_API bool zc_category_is_enabled(const char *category);

/* Whether an event of this category would be recorded now. It guards work done only for one. */
#define ZC_CATEGORY_IS_ON(category) ZC_CATEGORY_IS_ON_(category)

/* ---- Arguments ------------------------------------------------------------------------------ */

enum zc_arg_type {
    ZC_ARG_NULL,
    ZC_ARG_INT32,
    ZC_ARG_UINT32,
    ZC_ARG_INT64,
    ZC_ARG_UINT64,
    ZC_ARG_DOUBLE,
    ZC_ARG_STRING,
    ZC_ARG_POINTER,
    ZC_ARG_KOID,
    ZC_ARG_BOOL,
    ZC_ARG_BLOB
};

/* A named value. An event keeps 65,535 bytes of them: texts are cut, and the rest left out. */
struct zc_arg {
    const char *name;
    const void *data; /* Of a string or a blob. */
    uint64_t value;   /* Their size, a double's bits, or the value itself. */
    enum zc_arg_type type;
};

static inline struct zc_arg zc_arg_null(const char *name);
static inline struct zc_arg zc_arg_int32(const char *name, int32_t value);
static inline struct zc_arg zc_arg_uint32(const char *name, uint32_t value);
static inline struct zc_arg zc_arg_int64(const char *name, int64_t value);
static inline struct zc_arg zc_arg_uint64(const char *name, uint64_t value);
static inline struct zc_arg zc_arg_double(const char *name, double value);
static inline struct zc_arg zc_arg_string(const char *name, const char *string); /* Or null. */
static inline struct zc_arg zc_arg_text(const char *name, const char *text, size_t size);
static inline struct zc_arg zc_arg_pointer(const char *name, const volatile void *value);
static inline struct zc_arg zc_arg_koid(const char *name, uint64_t value); /* Such as a pid. */
static inline struct zc_arg zc_arg_bool(const char *name, bool value);
static inline struct zc_arg zc_arg_blob(const char *name, const void *data, size_t size);

/* ---- Zones ---------------------------------------------------------------------------------- */

/* ZC_ZONE(), ZC_ZONE_AS() and ZC_ZONE_BEGIN(), with a category, then a name and arguments. */
#define ZC_ZONE_IN(category, ...) ZC_ZONE_IN_AS(ZC_UNIQUE_(zc_zone_), category, __VA_ARGS__)
#define ZC_ZONE_IN_AS(zone, category, ...) ZC_SCOPED_(zone, ZC_ZONE_BEGIN_IN(category, __VA_ARGS__))
#define ZC_ZONE_BEGIN_IN(category, ...) ZC_ZONE_BEGIN_IN_(category, __VA_ARGS__, zc_arg_null(0))

/* Adds arguments to the innermost open zone. */
#define ZC_ZONE_ARGS(zone, ...) ZC_ZONE_ARGS_(zone, __VA_ARGS__, zc_arg_null(0))
ZC_API void zc_zone_args(zc_zone zone, const struct zc_arg *args, size_t count);

/*
 * Ends a zone that ZC_ZONE_BEGIN() or the like began, and returns the next, which begins at the
 * same reading of the clock: `zone = ZC_ZONE_NEXT(zone, "draw")`.
 */
#define ZC_ZONE_NEXT(zone, name) ZC_ZONE_NEXT_(zone, name)
ZC_API zc_zone zc_zone_next_at(zc_zone zone, const struct zc_source *source);

/* ---- Instants, complete spans and blobs ----------------------------------------------------- */

enum zc_scope {
    ZC_SCOPE_THREAD,
    ZC_SCOPE_PROCESS,
    ZC_SCOPE_GLOBAL
};

/* A moment, with a category, then a name and arguments. */
#define ZC_INSTANT(scope, category, ...) \
    ZC_EVENT_(zc_probe_instant, (scope), category, __VA_ARGS__, zc_arg_null(0))

/* Nanoseconds of CLOCK_MONOTONIC. */
ZC_API uint64_t zc_now(void);

/* A span of this thread that is over, between two such times. It need not nest with anything. */
#define ZC_COMPLETE(begin, end, category, ...) \
    ZC_EVENT_(zc_probe_complete, (begin, end), category, __VA_ARGS__, zc_arg_null(0))

enum {
    ZC_BLOB_MAX = 64 << 20
};

/* Keeps bytes with the capture. More than ZC_BLOB_MAX are counted as a drop. */
ZC_API void zc_blob(const char *name, const void *data, size_t size);

/* ---- Async spans and flows ------------------------------------------------------------------ */

/* An open async span. Spans need not nest, and any thread may end one. All zeros is none. */
typedef struct zc_async {
    uint64_t id;
    uint32_t location;
    uint32_t home_;
} zc_async;

/* `id` is the program's number for the span, such as a request's; or 0, to have one chosen. */
#define ZC_ASYNC_BEGIN(id, category, ...) ZC_ASYNC_BEGIN_(id, category, __VA_ARGS__, zc_arg_null(0))

/* A moment in a span, with a name and arguments; and its end, with any arguments. */
#define ZC_ASYNC_INSTANT(span, ...) \
    ZC_EVENT_(zc_probe_async_instant, (span), "", __VA_ARGS__, zc_arg_null(0))
#define ZC_ASYNC_END(...) ZC_ASYNC_END_(__VA_ARGS__, zc_arg_null(0))
ZC_API void zc_async_end(zc_async span, const struct zc_arg *args, size_t count);

enum zc_flow_phase {
    ZC_FLOW_BEGINS,
    ZC_FLOW_STEPS,
    ZC_FLOW_ENDS
};

/* A flow is an arrow through the zones that are open at each of its events, which share an id. */
#define ZC_FLOW_BEGIN(id, category, ...) ZC_FLOW_(ZC_FLOW_BEGINS, id, category, __VA_ARGS__)
#define ZC_FLOW_STEP(id, category, ...) ZC_FLOW_(ZC_FLOW_STEPS, id, category, __VA_ARGS__)
#define ZC_FLOW_END(id, category, ...) ZC_FLOW_(ZC_FLOW_ENDS, id, category, __VA_ARGS__)
#define ZC_FLOW_(phase, id, category, ...) \
    ZC_EVENT_(zc_probe_flow, (phase, id), category, __VA_ARGS__, zc_arg_null(0))

/* An id that this process has not been given before. They start at 2^52. */
ZC_API uint64_t zc_new_id(void);

/* ---- The same, with names that are known only at run time ----------------------------------- */

/* A category and a place in the source. It stays valid for good. All zeros is always off. */
typedef struct zc_probe {
    const uint8_t *off_;
    uint32_t location;
    uint32_t label_;
} zc_probe;

ZC_API zc_probe zc_probe_at(const char *category, const struct zc_source *source);
static inline bool zc_probe_is_on(zc_probe probe);

ZC_API zc_zone zc_probe_zone(zc_probe probe, const struct zc_arg *args, size_t count);
ZC_API void zc_probe_instant(enum zc_scope scope, zc_probe probe, const struct zc_arg *args,
                             size_t count);
ZC_API void zc_probe_complete(uint64_t begin, uint64_t end, zc_probe probe,
                              const struct zc_arg *args, size_t count);
ZC_API zc_async zc_probe_async(uint64_t id, zc_probe probe, const struct zc_arg *args,
                               size_t count);
ZC_API void zc_probe_async_instant(zc_async span, zc_probe probe, const struct zc_arg *args,
                                   size_t count);
ZC_API void zc_probe_flow(enum zc_flow_phase phase, uint64_t id, zc_probe probe,
                          const struct zc_arg *args, size_t count);

/* ---- Counters ------------------------------------------------------------------------------- */

/* A counter track, or a group of them. It stays valid for good. All zeros is none. */
typedef struct zc_counter {
    const uint8_t *off_;
    uint32_t handle;
} zc_counter;

enum zc_parent {
    ZC_PARENT_PROCESS,
    ZC_PARENT_THREAD,
    ZC_PARENT_GLOBAL,
    ZC_PARENT_TRACK
};

enum zc_unit {
    ZC_UNIT_NONE,
    ZC_UNIT_NANOSECONDS,
    ZC_UNIT_COUNT,
    ZC_UNIT_BYTES
};

enum zc_counter_type {
    ZC_COUNTER_PLAIN,
    ZC_COUNTER_THREAD_TIME,
    ZC_COUNTER_THREAD_INSTRUCTIONS
};

/* All that Perfetto's CounterTrack has. Zeros are the defaults, and the texts are copied. */
struct zc_counter_spec {
    const char *name;
    uint64_t id; /* Tells apart counters of one name and parent. */
    enum zc_parent parent;
    uint32_t thread;  /* For ZC_PARENT_THREAD: the kernel's id, or 0 for the calling thread. */
    zc_counter track; /* For ZC_PARENT_TRACK: a group, or another counter. */
    enum zc_unit unit;
    const char *unit_name; /* For any other unit. */
    int64_t multiplier;    /* A value of 1 stands for so many units. */
    const char *category;
    enum zc_counter_type type;
    bool incremental; /* Perfetto's files hold differences. The calls below mean the same. */
    bool static_name; /* The name is a constant, which tells Perfetto that it is no secret. */
};

/*
 * Name, id and parent identify a counter: making it again gives the first, attributes and all. A
 * group has only those three, and no values. Neither call starts the profiler.
 */
ZC_API zc_counter zc_counter_new(const struct zc_counter_spec *spec);
ZC_API zc_counter zc_counter_group(const struct zc_counter_spec *spec);

/*
 * A total starts at 0, and is exact across threads and pauses. It is an integer until a double is
 * added to it.
 */
static inline void zc_counter_set(zc_counter counter, int64_t total);
static inline void zc_counter_add(zc_counter counter, int64_t amount);
static inline void zc_counter_set_double(zc_counter counter, double total);
static inline void zc_counter_add_double(zc_counter counter, double amount);

/* Every attribute. The texts are never null, and last as long as the process. */
ZC_API struct zc_counter_spec zc_counter_get(zc_counter counter);

/* The uuid that Perfetto's SDK gives the track, in a process whose own track has that one. */
ZC_API uint64_t zc_counter_uuid(zc_counter counter, uint64_t process_uuid);

/* Returns the size of the track's TrackDescriptor message, and writes it if it fits. */
ZC_API size_t zc_counter_serialize(zc_counter counter, uint64_t process_uuid, void *buffer,
                                   size_t capacity);

#ifdef __cplusplus
}
#endif

#include "tracks_inline.h"

#endif
