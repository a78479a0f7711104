/* What zonecast's versions of Tracy's headers have in common. */
#ifndef ZONECAST_TRACY_API_H
#define ZONECAST_TRACY_API_H

#define TRACY_API __attribute__((visibility("default")))

#ifndef TracyFunction
#define TracyFunction __FUNCTION__
#endif

#ifndef TracyFile
#define TracyFile __FILE__
#endif

#ifndef TracyLine
#define TracyLine __LINE__
#endif

#ifndef TracyConcat
#define TracyConcat(a, b) TracyConcatIndirect(a, b)
#endif

#ifndef TracyConcatIndirect
#define TracyConcatIndirect(a, b) a##b
#endif

/*
 * Each macro is written once, around one of these. Switched off, its arguments are not even
 * compiled, as in Tracy: programs pass things that exist only under TRACY_ENABLE.
 */
#if defined TRACY_ENABLE && !defined ZONECAST_DISABLE
#define ZC_TRACY_ON_
#define ZC_TRACY_OR_(off, ...) __VA_ARGS__
#else
#define ZC_TRACY_OR_(off, ...) off
#endif
#define ZC_TRACY_DO_(...) ZC_TRACY_OR_((void)0, __VA_ARGS__)
#define ZC_TRACY_DECLARE_(...) ZC_TRACY_OR_(, __VA_ARGS__)
#define ZC_TRACY_CALL_(function, ...) ZC_TRACY_DO_(___tracy_##function(__VA_ARGS__))

/* A null pool is the default one. */
#define ZC_TRACY_ALLOC_(address, size, depth, pool)                                             \
    ZC_TRACY_CALL_(emit_memory_alloc_callstack_named, address, size, ZC_TRACY_DEPTH_(depth), 0, \
                   pool)
#define ZC_TRACY_FREE_(address, depth, pool) \
    ZC_TRACY_CALL_(emit_memory_free_callstack_named, address, ZC_TRACY_DEPTH_(depth), 0, pool)
#define ZC_TRACY_DISCARD_(pool, depth) \
    ZC_TRACY_CALL_(emit_memory_discard_callstack, pool, 0, ZC_TRACY_DEPTH_(depth))

#ifdef ZC_TRACY_ON_

#include "../client/TracyAbi.h"

#include <zonecast/tracy_switches.h>
#include <zonecast/zonecast.h>

#ifdef TRACY_NO_CALLSTACK
#undef TRACY_CALLSTACK
#endif

#ifndef TRACY_CALLSTACK
#define TRACY_CALLSTACK 0
#endif

#ifdef TRACY_NO_CALLSTACK
#define ZC_TRACY_DEPTH_(depth) ((void)(depth), 0)
#else
#define ZC_TRACY_DEPTH_(depth) (depth)
#endif

#ifdef TRACY_MANUAL_LIFETIME
#define ZC_TRACY_STARTED_ (___tracy_profiler_started() != 0)
#else
#define ZC_TRACY_STARTED_ true
#endif

/* A static that has the place of the macro around it. */
#define ZC_TRACY_HERE_ TracyConcat(zc_tracy_here_, TracyLine)
#define ZC_TRACY_SITE_(name, function, color) \
    static struct zc_site ZC_TRACY_HERE_ = {name, function, TracyFile, TracyLine, color, 0}

ZC_INLINE_ zc_zone zc_tracy_no_zone(void)
{
    zc_zone none = {0};
    return none;
}

/* Not a function, which would top every call stack. It evaluates `depth` at most once. */
#define ZC_TRACY_BEGIN_(depth, active)             \
    (!(active) ? zc_tracy_no_zone()                \
     : __builtin_constant_p(depth) && (depth) == 0 \
         ? zc_site_begin(&ZC_TRACY_HERE_)          \
         : zc_record_begin_callstack(&ZC_TRACY_HERE_, ZC_TRACY_DEPTH_(depth)))

#ifdef TRACY_NO_FRAME_IMAGE
#define ZC_TRACY_IMAGE_(...) (0 ? zc_frame_image(__VA_ARGS__) : (void)0)
#else
#define ZC_TRACY_IMAGE_(...) zc_frame_image(__VA_ARGS__)
#endif

#define ZC_TRACY_NAME_THREAD_(name) ___tracy_set_thread_name(name)

#else

#include <sys/prctl.h>

/* Tracy gives the kernel the name even when it is switched off. */
#define ZC_TRACY_NAME_THREAD_(name) (void)prctl(PR_SET_NAME, name)

#endif

#endif
