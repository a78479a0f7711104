/*
 * Samples show where the CPU's time goes in code that has no zones. A capture gets them without any
 * call; this header is for choosing when, and for a program that wants a profile of its own.
 *
 *     zc_cpu_profile *profile = zc_cpu_profile_start("load", ZC_CPU_PROFILE_SAMPLES);
 *     load_level();
 *     zc_cpu_profile_stop(profile);
 *     zc_cpu_profile_print(profile, stdout);
 *     zc_cpu_profile_save(profile, "load.cpuprofile");
 *     zc_cpu_profile_free(profile);
 *
 * None of this is for a signal handler. A null profile is an empty one, on which calls do nothing.
 */
#ifndef ZONECAST_SAMPLING_H
#define ZONECAST_SAMPLING_H

#include "zonecast.h"

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Puts samples in the capture from now on, watched or not; with timers and a signal if perf events
 * are refused. Returns false if there will be none, as with ZONECAST_SAMPLE_HZ=0.
 */
ZC_API bool zc_sampling_begin(void);

/* The capture gets no more samples or context switches until the next begin. Calls do not nest. */
ZC_API void zc_sampling_end(void);

/* ---- CPU profiles --------------------------------------------------------------------------- */

typedef struct zc_cpu_profile zc_cpu_profile;

enum {
    ZC_CPU_PROFILE_SAMPLES = 1,     /* Keep each sample's node and time, not only the counts. */
    ZC_CPU_PROFILE_THIS_THREAD = 2, /* Sample only the thread that starts it. */
    ZC_CPU_PROFILE_BY_HAND = 4      /* Sample nothing: the ticks are the paths that are added. */
};

/*
 * Starts a profile, and sampling as zc_sampling_begin() would. Several may run at once, and each
 * gets every sample. Returns null if one is running with this title, unless that is empty or null;
 * or if out of memory.
 */
ZC_API zc_cpu_profile *zc_cpu_profile_start(const char *title, unsigned flags);

/* The running profile with this title, or the newest for an empty or null one; or null. */
ZC_API zc_cpu_profile *zc_cpu_profile_find(const char *title);

/*
 * Adds one tick to a running profile, for a path of an interpreter's frames, innermost first and of
 * any depth. A frame with no function or name is skipped. Any thread may call it.
 */
ZC_API void zc_cpu_profile_add_path(zc_cpu_profile *profile, const struct zc_source *frames,
                                    size_t count);

/*
 * Names the functions and sums the ticks, which may take a moment for a large program. Until then
 * the tree is only its root. Returns 0, -EALREADY, or -ENOMEM if some of it is missing.
 */
ZC_API int zc_cpu_profile_stop(zc_cpu_profile *profile);

/* It need not have been stopped. Its texts go with it. */
ZC_API void zc_cpu_profile_free(zc_cpu_profile *profile);

struct zc_cpu_profile_summary {
    const char *title;
    uint64_t start_time; /* Nanoseconds of CLOCK_MONOTONIC. */
    uint64_t end_time;
    uint64_t total_ticks;
    uint64_t lost_ticks; /* Of any thread. They are not in the tree. */
    uint64_t period;     /* Nanoseconds of CPU time between samples, or 0 if none could be taken. */
    double ticks_per_ms; /* As measured: the total over the time from start to end. */
    double ms_per_tick;  /* Its inverse, or 1 if there are no ticks. */
    size_t sample_count; /* 0 without ZC_CPU_PROFILE_SAMPLES. */
    uint32_t node_count;
};

ZC_API struct zc_cpu_profile_summary zc_cpu_profile_summarize(const zc_cpu_profile *profile);

/* A path of calls in the top-down tree. Node 0 is "(root)"; as a link, 0 means none. */
struct zc_cpu_node {
    const char *function;
    const char *file; /* Empty if unknown. */
    uint32_t line;    /* Where the function starts, or 0. */
    uint32_t parent;  /* Its number is lower than this node's. */
    uint32_t first_child;
    uint32_t next_sibling;
    uint64_t self_ticks;
    uint64_t total_ticks;
};

struct zc_cpu_sample {
    uint64_t time;
    uint32_t node;
};

/* Past the count, these give zeros and empty texts. */
ZC_API struct zc_cpu_node zc_cpu_profile_node(const zc_cpu_profile *profile, uint32_t node);
ZC_API struct zc_cpu_sample zc_cpu_profile_sample(const zc_cpu_profile *profile, size_t index);

/*
 * Prints the tree as `zonecast report` does, or writes a .cpuprofile for DevTools or speedscope in
 * place of any file at `path`. They return 0 or a negative errno value: -EBUSY if it is running.
 */
ZC_API int zc_cpu_profile_print(const zc_cpu_profile *profile, FILE *stream);
ZC_API int zc_cpu_profile_save(const zc_cpu_profile *profile, const char *path);

#ifdef __cplusplus
}
#endif

#ifdef ZONECAST_DISABLE

static inline zc_cpu_profile *zc_no_cpu_profile(void)
{
    return NULL;
}

static inline struct zc_cpu_profile_summary zc_no_cpu_summary(void)
{
    struct zc_cpu_profile_summary none = {"", 0, 0, 0, 0, 0, 0, 1, 0, 0};
    return none;
}

static inline struct zc_cpu_node zc_no_cpu_node(void)
{
    struct zc_cpu_node none = {"", "", 0, 0, 0, 0, 0, 0};
    return none;
}

static inline struct zc_cpu_sample zc_no_cpu_sample(void)
{
    struct zc_cpu_sample none = {0, 0};
    return none;
}

#define zc_sampling_begin() zc_zero()
#define zc_sampling_end() ((void)0)
#define zc_cpu_profile_start(...) (ZC_SKIP_(zc_cpu_profile_start(__VA_ARGS__)), zc_no_cpu_profile())
#define zc_cpu_profile_find(...) (ZC_SKIP_(zc_cpu_profile_find(__VA_ARGS__)), zc_no_cpu_profile())
#define zc_cpu_profile_add_path(...) ZC_SKIP_(zc_cpu_profile_add_path(__VA_ARGS__))
#define zc_cpu_profile_stop(...) (ZC_SKIP_(zc_cpu_profile_stop(__VA_ARGS__)), zc_zero())
#define zc_cpu_profile_free(...) ZC_SKIP_(zc_cpu_profile_free(__VA_ARGS__))
#define zc_cpu_profile_summarize(...) \
    (ZC_SKIP_(zc_cpu_profile_summarize(__VA_ARGS__)), zc_no_cpu_summary())
#define zc_cpu_profile_node(...) (ZC_SKIP_(zc_cpu_profile_node(__VA_ARGS__)), zc_no_cpu_node())
#define zc_cpu_profile_sample(...) \
    (ZC_SKIP_(zc_cpu_profile_sample(__VA_ARGS__)), zc_no_cpu_sample())
#define zc_cpu_profile_print(...) (ZC_SKIP_(zc_cpu_profile_print(__VA_ARGS__)), zc_zero())
#define zc_cpu_profile_save(...) (ZC_SKIP_(zc_cpu_profile_save(__VA_ARGS__)), zc_zero())

#endif

#endif
