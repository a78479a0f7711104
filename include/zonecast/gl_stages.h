/*
 * The body of <zonecast/gl.h>. Include that, not this. It is in a header so that a program keeps
 * its own readings when it is built without the library.
 *
 * Each begin and end is an edge in a ring, with a query of its own. The GPU answers them in order,
 * and the frame is put together from the edges as they leave the ring.
 */
#ifndef ZONECAST_GL_STAGES_H
#define ZONECAST_GL_STAGES_H

#include "gl_driver.h"

enum {
    ZC_GL_EDGES_ = 2 * ZC_GL_STAGES_IN_FLIGHT,
    ZC_GL_SYNC_NS_ = 2000000000 /* The clocks drift apart, so they are compared this often. */
};

struct zc_gl_edge {
    bool begins;
    bool listed; /* For the program. */
    bool shown;  /* For the viewer. */
    uint32_t color;
    uint64_t frame;
    char name[ZC_GL_NAME_SIZE];
};

struct zc_gl_list {
    uint64_t frame;
    int count;
    struct zc_gl_stage stages[ZC_GL_STAGES_PER_FRAME];
};

struct zc_gl {
    struct zc_gl_driver driver;
    zc_gpu gpu;
    uint64_t synced; /* The GPU's clock when it was last compared. */
    uint64_t frame;
    uint64_t skipped;

    /* Where edges enter. */
    uint64_t issued;
    unsigned open;         /* Each of these has room kept for its end. */
    unsigned open_listed;  /* Those of them that the program will read. */
    unsigned open_skipped; /* Nothing inside one is timed, since it would get the wrong parent. */
    uint64_t listing;      /* The frame that listed stages count in, */
    int listed;            /* and how many it has. */

    /* Where they leave. */
    uint64_t taken;
    uint64_t origin;       /* The start of the first stage in the growing list. */
    uint64_t trusted_from; /* The GPU's clock jumped during some frame before this one. */
    int innermost;         /* Its stage that has not ended, or -1. */
    unsigned growing;      /* The other list is the latest. */
    struct zc_gl_list lists[2];

    unsigned queries[ZC_GL_EDGES_];
    struct zc_gl_edge edges[ZC_GL_EDGES_];
};

struct zc_gl_scope {
    struct zc_gl *profiler; /* Null if it has nothing to end. */
    zc_zone zone;
    zc_gpu_zone gpu_zone;
    bool listed;
    bool skipped;
};

#ifdef __cplusplus
extern "C" {
#endif

/* Makes this the profiler of the calling thread, and of no other. A null one ends that. */
ZC_API void zc_gl_adopt(zc_gpu gpu, struct zc_gl *profiler);
ZC_API struct zc_gl *zc_gl_adopted(void);

#ifdef __cplusplus
}
#endif

#if ZC_PROFILING
#define ZC_IF_PROFILING_(call) ((void)(call))
#else
#define ZC_IF_PROFILING_(call) ((void)0)
#endif

static inline zc_callstack zc_no_stack_(void)
{
    zc_callstack none = {0};
    return none;
}

/* ---- Where edges enter ---------------------------------------------------------------------- */

static inline uint16_t zc_gl_slot_(uint64_t edge)
{
    return (uint16_t)(edge % ZC_GL_EDGES_);
}

static inline struct zc_gl_edge *zc_gl_issue_(const struct zc_gl_scope *scope, bool begins)
{
    struct zc_gl *gl = scope->profiler;
    uint16_t slot = zc_gl_slot_(gl->issued++);
    struct zc_gl_edge *edge = &gl->edges[slot];
    gl->driver.query_counter(gl->queries[slot], ZC_GL_TIMESTAMP_);
    edge->begins = begins;
    edge->listed = scope->listed;
    edge->shown = scope->gpu_zone.handle != 0;
    edge->frame = gl->listing;
    return edge;
}

static inline bool zc_gl_make_room_in_list_(struct zc_gl *gl)
{
    if (!gl->open_listed && gl->listing != gl->frame) {
        gl->listing = gl->frame;
        gl->listed = 0;
    }
    if (gl->listed == ZC_GL_STAGES_PER_FRAME) {
        gl->skipped++;
        return false;
    }
    gl->listed++;
    gl->open_listed++;
    return true;
}

static inline void zc_gl_copy_name_(char *to, const char *name, size_t size)
{
    if (size >= ZC_GL_NAME_SIZE) {
        size = ZC_GL_NAME_SIZE - 1;
        while (size && (name[size] & 0xc0) == 0x80)
            size--;
    }
    memcpy(to, name, size);
    to[size] = '\0';
}

static inline void zc_gl_begin_(struct zc_gl_scope *scope, const struct zc_source *source,
                                bool wanted_listed)
{
    struct zc_gl *gl = scope->profiler;
    struct zc_gl_edge *edge;
    if (gl->open_skipped || gl->issued - gl->taken + gl->open + 2 > ZC_GL_EDGES_) {
        scope->skipped = true;
        gl->open_skipped++;
        gl->skipped++;
        return;
    }
    scope->listed = wanted_listed && zc_gl_make_room_in_list_(gl);
    ZC_IF_PROFILING_(scope->gpu_zone = zc_gpu_zone_begin_with(gl->gpu, zc_gl_slot_(gl->issued),
                                                              source, zc_no_stack_()));
    if (!scope->listed && !scope->gpu_zone.handle) {
        scope->profiler = NULL;
        return;
    }
    gl->open++;
    edge = zc_gl_issue_(scope, true);
    edge->color = source->color;
    zc_gl_copy_name_(edge->name, source->name, source->name_size);
}

static inline struct zc_gl_scope zc_gl_enter_(struct zc_gl *profiler, const char *name,
                                              uint32_t color, const char *function,
                                              const char *file, uint32_t line)
{
    struct zc_gl_scope scope = {profiler, {0}, {0}, false, false};
    struct zc_source source = {name ? name : "",
                               name ? strlen(name) : 0,
                               function,
                               strlen(function),
                               file,
                               strlen(file),
                               line,
                               0};
    ZC_IF_PROFILING_(scope.zone = zc_zone_begin_at(&source));
    ZC_IF_PROFILING_(scope.profiler = profiler ? profiler : zc_gl_adopted());
    source.color = color;
    if (scope.profiler)
        zc_gl_begin_(&scope, &source, profiler != NULL);
    return scope;
}

static inline void zc_gl_leave_(const struct zc_gl_scope *scope)
{
    struct zc_gl *gl = scope->profiler;
    if (gl && scope->skipped) {
        gl->open_skipped--;
    } else if (gl) {
        ZC_IF_PROFILING_(zc_gpu_zone_end(scope->gpu_zone, zc_gl_slot_(gl->issued)));
        zc_gl_issue_(scope, false);
        gl->open--;
        gl->open_listed -= scope->listed;
    }
    ZC_IF_PROFILING_(zc_zone_end(scope->zone));
}

/* ---- Where they leave ----------------------------------------------------------------------- */

static inline void zc_gl_publish_(struct zc_gl *gl)
{
    const struct zc_gl_list *list = &gl->lists[gl->growing];
    if (list->count && list->frame >= gl->trusted_from)
        gl->growing ^= 1;
    gl->lists[gl->growing].count = 0;
}

static inline void zc_gl_list_(struct zc_gl *gl, const struct zc_gl_edge *edge, uint64_t ticks)
{
    struct zc_gl_list *list = &gl->lists[gl->growing];
    struct zc_gl_stage *stage;
    if (!edge->begins) {
        stage = &list->stages[gl->innermost];
        stage->duration_ns = (ticks - gl->origin - stage->offset_ns) & gl->driver.mask;
        gl->innermost = stage->parent;
        return;
    }
    if (!list->count) {
        list->frame = edge->frame;
        gl->origin = ticks;
    }
    stage = &list->stages[list->count];
    memcpy(stage->name, edge->name, sizeof stage->name);
    stage->color = edge->color;
    stage->parent = gl->innermost;
    stage->depth = stage->parent < 0 ? 0 : list->stages[stage->parent].depth + 1;
    stage->offset_ns = (ticks - gl->origin) & gl->driver.mask;
    gl->innermost = list->count++;
}

/* Returns the last timestamp that it took, or else that of the last comparison of clocks. */
static inline uint64_t zc_gl_take_(struct zc_gl *gl)
{
    uint64_t ticks = gl->synced;
    for (; gl->taken != gl->issued; gl->taken++) {
        uint16_t slot = zc_gl_slot_(gl->taken);
        const struct zc_gl_edge *edge = &gl->edges[slot];
        if (edge->frame != gl->lists[gl->growing].frame)
            zc_gl_publish_(gl);
        if (!zc_gl_poll_(&gl->driver, gl->queries[slot], &ticks))
            return ticks;
        if (edge->shown)
            ZC_IF_PROFILING_(zc_gpu_time(gl->gpu, slot, (int64_t)ticks));
        if (edge->listed)
            zc_gl_list_(gl, edge, ticks);
    }
    if (!gl->open_listed)
        zc_gl_publish_(gl);
    return ticks;
}

static inline void zc_gl_end_frame(struct zc_gl *profiler)
{
    const struct zc_gl_driver *driver;
    unsigned buffer = 0;
    bool jumped;
    uint64_t since;
    if (!profiler)
        return;
    driver = &profiler->driver;
    ZC_IF_PROFILING_(zc_gl_adopt(profiler->gpu, profiler));
    profiler->frame++;
    jumped = driver->is_es && zc_gl_integer_(driver, ZC_GL_GPU_DISJOINT_);
    if (jumped)
        profiler->trusted_from = profiler->frame;

    /* While the host has a query buffer bound, results would go there. */
    if (driver->has_query_buffer)
        buffer = (unsigned)zc_gl_integer_(driver, ZC_GL_QUERY_BUFFER_BINDING_);
    if (buffer)
        driver->bind_buffer(ZC_GL_QUERY_BUFFER_, 0);
    since = (zc_gl_take_(profiler) - profiler->synced) & driver->mask;
    if (buffer)
        driver->bind_buffer(ZC_GL_QUERY_BUFFER_, buffer);

    /* The upper half is for timestamps from before the last comparison. */
    if (profiler->gpu.handle && (jumped || (since > ZC_GL_SYNC_NS_ && since < driver->mask / 2))) {
        profiler->synced = (uint64_t)zc_gl_integer_(driver, ZC_GL_TIMESTAMP_);
        ZC_IF_PROFILING_(zc_gpu_sync(profiler->gpu, (int64_t)profiler->synced));
    }
}

static inline struct zc_gl_frame zc_gl_latest(const struct zc_gl *profiler)
{
    struct zc_gl_frame frame = {0, NULL, 0, 0};
    if (profiler) {
        const struct zc_gl_list *list = &profiler->lists[profiler->growing ^ 1];
        frame.number = list->frame;
        frame.stages = list->stages;
        frame.count = (size_t)list->count;
        frame.skipped = profiler->skipped;
    }
    return frame;
}

/* ---- Life ----------------------------------------------------------------------------------- */

#if ZC_PROFILING
static inline void zc_gl_show_(struct zc_gl *gl)
{
    const char *name = gl->driver.get_string(ZC_GL_RENDERER_);
    zc_port(); /* Starts zonecast, which must not happen between the readings of the two clocks. */
    gl->synced = (uint64_t)zc_gl_integer_(&gl->driver, ZC_GL_TIMESTAMP_);
    gl->gpu = zc_gpu_new(name, ZC_GPU_OPENGL, (int64_t)gl->synced, 1, false);
    zc_gl_adopt(gl->gpu, gl);
}
#endif

static inline struct zc_gl *zc_gl_new(zc_gl_loader load, const char **why)
{
#ifdef ZONECAST_DISABLE
    struct zc_gl *gl = NULL;
    const char *fault = "the program is built with ZONECAST_DISABLE";
#else
    struct zc_gl *gl = (struct zc_gl *)calloc(1, sizeof *gl);
    const char *fault = "out of memory";
#endif
    if (!gl || (fault = zc_gl_load_(&gl->driver, load)) != NULL) {
        if (why)
            *why = fault;
        free(gl);
        return NULL;
    }
    gl->innermost = -1;
    gl->driver.gen_queries(ZC_GL_EDGES_, gl->queries);
    if (gl->driver.is_es)
        zc_gl_integer_(&gl->driver, ZC_GL_GPU_DISJOINT_); /* Reading it clears it. */
    ZC_IF_PROFILING_(zc_gl_show_(gl));
    return gl;
}

static inline void zc_gl_free(struct zc_gl *profiler)
{
    if (!profiler)
        return;
    zc_gl_end_frame(profiler);
    ZC_IF_PROFILING_(zc_gl_adopt(profiler->gpu, NULL));
    profiler->driver.delete_queries(ZC_GL_EDGES_, profiler->queries);
    free(profiler);
}

#endif
