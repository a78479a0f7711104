/*
 * The PROFILE_* macros, for C and C++. They are off unless TRACY_ENABLE or ZONECAST_ENABLE is
 * defined. Off, they still evaluate their arguments, and the program needs no library.
 *
 *     PROFILE_ZONE(zone, "load");
 *     PROFILE_ZONE_TEXT(zone, path, strlen(path));
 *     ...
 *     PROFILE_ZONE_END(zone);
 */
#ifndef ZONECAST_PROFILER_H
#define ZONECAST_PROFILER_H

#include "gl.h"

/*
 * A stage of GPU work, from here to the end of the block: a zone, a zone on the GPU's track, and an
 * entry in zc_gl_latest(profiler). That entry is made even when the macros are off.
 */
#define TRACE_GPU_STAGE(profiler, name, color)           \
    const struct zc_gl_scope ZC_UNIQUE_(zc_stage_)       \
        __attribute__((cleanup(zc_gl_leave_), unused)) = \
            zc_gl_enter_(profiler, name, color, __func__, __FILE__, __LINE__)

/* The same for the viewer alone, on the profiler that this thread last made or ended a frame of. */
#define TRACE_GPU_SCOPE(name, color) TRACE_GPU_STAGE(NULL, name, color)

#if ZC_PROFILING

#include "tracy_switches.h"

/* A program that has Tracy's header may keep a zone in a TracyCZoneCtx. */
#if defined(TRACY_ENABLE) && __has_include(<tracy/TracyC.h>)
#include <tracy/TracyC.h>
#define ZC_PROFILE_CONTEXT_ struct ___tracy_c_zone_context
#else
#define ZC_PROFILE_CONTEXT_ \
    struct {                \
        uint32_t id;        \
        int32_t active;     \
    }
#endif

/* `id` is not 0 for a zone that is being recorded. All zeros is a zone that is not. */
typedef ZC_PROFILE_CONTEXT_ zc_profile_zone;

#ifdef TRACY_CALLSTACK
#define ZC_PROFILE_DEPTH_ (TRACY_CALLSTACK + 0)
#else
#define ZC_PROFILE_DEPTH_ 0
#endif

#define ZC_PROFILE_STACK_ \
    (ZC_PROFILE_DEPTH_ > 0 ? zc_callstack_capture(ZC_PROFILE_DEPTH_) : zc_no_stack_())

ZC_INLINE_ zc_profile_zone zc_profile_context_(uint32_t location)
{
    zc_profile_zone context = {location, location != 0};
    return context;
}

ZC_INLINE_ zc_zone zc_profile_zone_(zc_profile_zone context)
{
    zc_zone zone = {context.active ? context.id : 0};
    return zone;
}

ZC_INLINE_ void zc_profile_message_(const char *text, size_t size, uint32_t color)
{
    zc_log_with(ZC_SEVERITY_INFO, color, text, size, ZC_PROFILE_STACK_);
}

ZC_INLINE_ void zc_profile_literal_(const char *text)
{
    zc_profile_message_(text, text ? strlen(text) : 0, 0);
}

/* Declares `ctx` and opens a zone, which lasts until PROFILE_ZONE_END. `name` is a constant. */
#define PROFILE_ZONE(ctx, name)                                                            \
    zc_profile_zone ctx __attribute__((unused)) = __extension__({                          \
        static struct zc_site zc_site_ = {name, __func__, __FILE__, __LINE__, 0, 0};       \
        zc_profile_context_((ZC_PROFILE_DEPTH_ > 0                                         \
                                 ? zc_record_begin_callstack(&zc_site_, ZC_PROFILE_DEPTH_) \
                                 : zc_site_begin(&zc_site_))                               \
                                .location);                                                \
    })

/* The same, but inactive: neither the zone nor its text is recorded. */
#define PROFILE_ZONE_I(ctx, name) \
    zc_profile_zone ctx __attribute__((unused)) = ((void)(name), zc_profile_context_(0))

#define PROFILE_ZONE_TEXT(ctx, text, size) zc_zone_text(zc_profile_zone_(ctx), text, size)
#define PROFILE_ZONE_END(ctx) zc_zone_end(zc_profile_zone_(ctx))
#define PROFILE_FRAME_MARK zc_frame_mark()
#define PROFILE_MESSAGE(text, size) zc_profile_message_(text, size, 0)
#define PROFILE_MESSAGE_L(literal) zc_profile_literal_(literal)
#define PROFILE_MESSAGE_C(text, size, color) zc_profile_message_(text, size, color)
#define PROFILE_THREAD_NAME(name) zc_thread_name(name)
#define PROFILE_FIBER_ENTER(name) zc_fiber_enter(name)
#define PROFILE_FIBER_LEAVE zc_fiber_leave()

#else

typedef int zc_profile_zone;

#define PROFILE_ZONE(ctx, name) zc_profile_zone ctx __attribute__((unused)) = ((void)(name), 0)
#define PROFILE_ZONE_I(ctx, name) PROFILE_ZONE(ctx, name)
#define PROFILE_ZONE_TEXT(ctx, text, size) ((void)(ctx), (void)(text), (void)(size))
#define PROFILE_ZONE_END(ctx) ((void)(ctx))
#define PROFILE_FRAME_MARK ((void)0)
#define PROFILE_MESSAGE(text, size) ((void)(text), (void)(size))
#define PROFILE_MESSAGE_L(literal) ((void)(literal))
#define PROFILE_MESSAGE_C(text, size, color) ((void)(text), (void)(size), (void)(color))
#define PROFILE_THREAD_NAME(name) ((void)(name))
#define PROFILE_FIBER_ENTER(name) ((void)(name))
#define PROFILE_FIBER_LEAVE ((void)0)

#endif

#endif
