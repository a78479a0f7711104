/*
 * Tracy's macros for OpenGL, on <zonecast/gl.h>. Include your OpenGL header or loader first. Each
 * thread has one context, and zones on a thread that has none are not recorded.
 */
#ifndef ZONECAST_TRACY_OPENGL_HPP
#define ZONECAST_TRACY_OPENGL_HPP

#include "Tracy.hpp"

#if defined ZC_TRACY_ON_ && !defined TRACY_OPENGL_DISABLE

#include <zonecast/gl.h>

#define ZC_TRACY_GL_(...) __VA_ARGS__;

namespace tracy
{

class GpuCtxScope
{
  public:
    /* The depth of a call stack is accepted, and not used. */
    GpuCtxScope(const SourceLocationData *at, int32_t, bool active) : GpuCtxScope(at, active)
    {
    }

    GpuCtxScope(const SourceLocationData *at, bool active) : scope_()
    {
        scope_.profiler = active ? zc_gl_adopted() : nullptr;
        if (!scope_.profiler)
            return;
        const char *name = at->name ? at->name : "";
        const zc_source source = {name,     strlen(name),     at->function, strlen(at->function),
                                  at->file, strlen(at->file), at->line,     at->color};
        zc_gl_begin_(&scope_, &source, false);
    }

    GpuCtxScope(const GpuCtxScope &) = delete;
    GpuCtxScope &operator=(const GpuCtxScope &) = delete;

    ~GpuCtxScope()
    {
        zc_gl_leave_(&scope_);
    }

  private:
    zc_gl_scope scope_;
};

namespace detail
{

#define ZC_TRACY_FIND_(prefix, function)                \
    if (strncmp(name, prefix, sizeof(prefix) - 1) == 0) \
    return reinterpret_cast<zc_gl_function>(function)

#if !defined GL_TIMESTAMP && defined GL_TIMESTAMP_EXT
#define ZC_TRACY_FIND_TIMER_(function) ZC_TRACY_FIND_(#function, function##EXT)
#else
#define ZC_TRACY_FIND_TIMER_(function) ZC_TRACY_FIND_(#function, function)
#endif

/* A loader that gives whatever the program itself would call by that name. */
static inline zc_gl_function FindGlFunction(const char *name)
{
    ZC_TRACY_FIND_("glGetString", glGetString);
    ZC_TRACY_FIND_("glGetInteger64v", glGetInteger64v);
    ZC_TRACY_FIND_("glBindBuffer", glBindBuffer);
    ZC_TRACY_FIND_TIMER_(glGenQueries);
    ZC_TRACY_FIND_TIMER_(glDeleteQueries);
    ZC_TRACY_FIND_TIMER_(glQueryCounter);
    ZC_TRACY_FIND_TIMER_(glGetQueryiv);
    ZC_TRACY_FIND_TIMER_(glGetQueryObjectui64v);
    return nullptr;
}

#undef ZC_TRACY_FIND_TIMER_
#undef ZC_TRACY_FIND_

/* Tracy has no macro that ends a context, so the profiler lasts as long as the program. */
static inline void NewGlContext()
{
    const char *why = nullptr;
    if (!zc_gl_new(FindGlFunction, &why))
        zc_logf(ZC_SEVERITY_WARNING, 0, "zonecast: no GPU zones: %s", why);
}

inline void NameGlContext(const char *name, uint16_t size)
{
    const zc_gl *profiler = zc_gl_adopted();
    if (profiler && profiler->gpu.handle)
        ___tracy_emit_gpu_context_name(
            {static_cast<uint8_t>(profiler->gpu.handle - 1), name, size});
}

} // namespace detail

} // namespace tracy

#else

#define ZC_TRACY_GL_(...)

#endif

/* clang-format off */

#define TracyGpuContext ZC_TRACY_GL_(tracy::detail::NewGlContext())
#define TracyGpuContextName(name, size) ZC_TRACY_GL_(tracy::detail::NameGlContext(name, size))
#define TracyGpuCollect ZC_TRACY_GL_(zc_gl_end_frame(zc_gl_adopted()))

#define ZC_TRACY_GL_AT_ TracyConcat(zc_tracy_gl_at_, TracyLine)
#define TracyGpuNamedZoneCS(zone, name, color, depth, active) \
    ZC_TRACY_GL_(const tracy::SourceLocationData ZC_TRACY_GL_AT_ = \
                     {name, TracyFunction, TracyFile, TracyLine, color}; \
                 tracy::GpuCtxScope zone(&ZC_TRACY_GL_AT_, depth, active))
#define TracyGpuNamedZoneS(zone, name, depth, active) \
    TracyGpuNamedZoneCS(zone, name, 0, depth, active)
#define TracyGpuNamedZoneC(zone, name, color, active) \
    TracyGpuNamedZoneCS(zone, name, color, 0, active)
#define TracyGpuNamedZone(zone, name, active) TracyGpuNamedZoneC(zone, name, 0, active)
#define TracyGpuZoneCS(name, color, depth) \
    TracyGpuNamedZoneCS(___tracy_gpu_zone, name, color, depth, true)
#define TracyGpuZoneS(name, depth) TracyGpuZoneCS(name, 0, depth)
#define TracyGpuZoneC(name, color) TracyGpuZoneCS(name, color, 0)
#define TracyGpuZone(name) TracyGpuZoneC(name, 0)

/* Any name is copied. */
#define TracyGpuZoneTransientS TracyGpuNamedZoneS
#define TracyGpuZoneTransient TracyGpuNamedZone

/* clang-format on */

#endif
