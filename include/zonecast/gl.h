/*
 * Times stages of OpenGL work with timestamp queries, and never waits for the GPU.
 *
 *     struct zc_gl *profiler = zc_gl_new(eglGetProcAddress, NULL);
 *     while (running) {
 *         {
 *             TRACE_GPU_STAGE(profiler, "shadows", 0x4060a0);   (from <zonecast/profiler.h>)
 *             draw_shadows();
 *         }
 *         swap_buffers();
 *         zc_gl_end_frame(profiler);
 *         show(zc_gl_latest(profiler));
 *     }
 *
 * With TRACY_ENABLE or ZONECAST_ENABLE the stages go to the viewer too. With neither, only the
 * program sees them, and it needs no library. With ZONECAST_DISABLE, zc_gl_new() gives null.
 *
 * A profiler belongs to one GL context, which must be current for each call and each stage. Every
 * function takes a null profiler.
 */
#ifndef ZONECAST_GL_H
#define ZONECAST_GL_H

#include "zonecast.h"

#if (defined(TRACY_ENABLE) || defined(ZONECAST_ENABLE)) && !defined(ZONECAST_DISABLE)
#define ZC_PROFILING 1
#else
#define ZC_PROFILING 0
#endif

enum {
    ZC_GL_NAME_SIZE = 48,         /* The viewer gets longer names whole. */
    ZC_GL_STAGES_PER_FRAME = 512, /* The viewer gets further stages, but the program does not. */
    ZC_GL_STAGES_IN_FLIGHT = 2048 /* While so many wait for the GPU, new ones are not timed. */
};

struct zc_gl_stage {
    char name[ZC_GL_NAME_SIZE];
    uint32_t color;
    int depth;            /* 0 for an outermost stage. */
    int parent;           /* An index in the frame's stages, or -1. */
    uint64_t offset_ns;   /* From the start of the frame's first stage. */
    uint64_t duration_ns; /* With the stages inside it. */
};

struct zc_gl_frame {
    uint64_t number;                  /* How many frames had been ended when its stages began. */
    const struct zc_gl_stage *stages; /* In the order of their beginnings. */
    size_t count;
    uint64_t skipped; /* Stages of any frame so far that were left out at one of the limits. */
};

/* The type of eglGetProcAddress and glfwGetProcAddress. SDL 2's and GLX's need a cast. */
typedef void (*zc_gl_function)(void);
typedef zc_gl_function (*zc_gl_loader)(const char *name);

struct zc_gl;

/*
 * Makes a profiler for the current context: OpenGL 3.3 or later, or OpenGL ES 3 with
 * GL_EXT_disjoint_timer_query. If it cannot, returns null and sets `*why`, unless that is null.
 */
static inline struct zc_gl *zc_gl_new(zc_gl_loader load, const char **why);

/* Call it once a frame, after the swap. It takes the timestamps that the GPU has ready. */
static inline void zc_gl_end_frame(struct zc_gl *profiler);

/*
 * The newest frame that the GPU has finished, which has no stages until there is one. A stage
 * counts in the frame in which its outermost stage began. Valid until the next zc_gl_end_frame().
 */
static inline struct zc_gl_frame zc_gl_latest(const struct zc_gl *profiler);

/* No stage may be open. Call glFinish() first if the viewer is to have the last frames too. */
static inline void zc_gl_free(struct zc_gl *profiler);

#include "gl_stages.h"

#endif
