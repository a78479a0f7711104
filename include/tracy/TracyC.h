/*
 * The C macros of Tracy 0.13 and 0.14, on zonecast. TRACY_ENABLE switches them on; without it, the
 * program needs no library.
 *
 * A macro ends in a semicolon where Tracy 0.13's does, since programs leave their own out.
 */
#ifndef ZONECAST_TRACY_C_H
#define ZONECAST_TRACY_C_H

#include "common/TracyApi.h"

#include <stddef.h>
#include <stdint.h>

enum TracyPlotFormatEnum {
    TracyPlotFormatNumber,
    TracyPlotFormatMemory,
    TracyPlotFormatPercentage,
    TracyPlotFormatWatt
};

enum TracyMessageSeverity {
    TracyMessageSeverityTrace,
    TracyMessageSeverityDebug,
    TracyMessageSeverityInfo,
    TracyMessageSeverityWarning,
    TracyMessageSeverityError,
    TracyMessageSeverityFatal
};

#ifdef ZC_TRACY_ON_

ZC_INLINE_ TracyCZoneCtx zc_tracy_context(zc_zone zone)
{
    TracyCZoneCtx context = {zone.location, zone.location != 0};
    return context;
}

ZC_INLINE_ void zc_tracy_context_end(TracyCZoneCtx context)
{
    zc_zone zone = {context.active ? context.id : 0};
    zc_zone_end(zone);
}

#else

typedef const void *TracyCZoneCtx;
typedef const void *TracyCLockCtx;
typedef const void *TracyCSharedLockCtx;

#define TracyCLockCtx(lock)
#define TracyCSharedLockCtx(lock)

#endif

/* clang-format off */

/* ---- Zones. N takes a name, C a colour, and S the depth of a call stack. -------------------- */

#define TracyCZoneNCS(zone, name, color, depth, active) \
    ZC_TRACY_DECLARE_(ZC_TRACY_SITE_(name, __func__, color); \
        TracyCZoneCtx zone = zc_tracy_context(ZC_TRACY_BEGIN_(depth, active));)
#define TracyCZoneNS(zone, name, depth, active) TracyCZoneNCS(zone, name, 0, depth, active)
#define TracyCZoneCS(zone, color, depth, active) TracyCZoneNCS(zone, NULL, color, depth, active)
#define TracyCZoneS(zone, depth, active) TracyCZoneNCS(zone, NULL, 0, depth, active)
#define TracyCZoneNC(zone, name, color, active) \
    TracyCZoneNCS(zone, name, color, TRACY_CALLSTACK, active)
#define TracyCZoneN(zone, name, active) TracyCZoneNC(zone, name, 0, active)
#define TracyCZoneC(zone, color, active) TracyCZoneNC(zone, NULL, color, active)
#define TracyCZone(zone, active) TracyCZoneNC(zone, NULL, 0, active)

/* Whole statements. */
#define ZC_TRACY_RUN_(function, ...) ZC_TRACY_STATEMENT_(___tracy_##function(__VA_ARGS__))
#define ZC_TRACY_STATEMENT_(...) ZC_TRACY_DO_(__VA_ARGS__);

#define TracyCZoneEnd(zone) ZC_TRACY_STATEMENT_(zc_tracy_context_end(zone))
#define TracyCZoneText(zone, text, size) ZC_TRACY_RUN_(emit_zone_text, zone, text, size)
#define TracyCZoneTextF(zone, ...) ZC_TRACY_RUN_(emit_zone_text_fmt, zone, __VA_ARGS__)
#define TracyCZoneName(zone, name, size) ZC_TRACY_RUN_(emit_zone_name, zone, name, size)
#define TracyCZoneNameF(zone, ...) ZC_TRACY_RUN_(emit_zone_name_fmt, zone, __VA_ARGS__)
#define TracyCZoneColor(zone, color) ZC_TRACY_RUN_(emit_zone_color, zone, color)
#define TracyCZoneValue(zone, value) ZC_TRACY_RUN_(emit_zone_value, zone, value)

/* ---- Messages. L takes a terminated text. --------------------------------------------------- */

#define TracyCMessageCS(text, size, color, depth) \
    ZC_TRACY_RUN_(emit_messageC, text, size, color, ZC_TRACY_DEPTH_(depth))
#define TracyCMessageLCS(text, color, depth) \
    ZC_TRACY_RUN_(emit_messageLC, text, color, ZC_TRACY_DEPTH_(depth))
#define TracyCMessageS(text, size, depth) TracyCMessageCS(text, size, 0, depth)
#define TracyCMessageLS(text, depth) TracyCMessageLCS(text, 0, depth)
#define TracyCMessageC(text, size, color) TracyCMessageCS(text, size, color, TRACY_CALLSTACK)
#define TracyCMessageLC(text, color) TracyCMessageLCS(text, color, TRACY_CALLSTACK)
#define TracyCMessage(text, size) TracyCMessageC(text, size, 0)
#define TracyCMessageL(text) TracyCMessageLC(text, 0)
#define TracyCAppInfo(text, size) ZC_TRACY_RUN_(emit_message_appinfo, text, size)

/* ---- Plots and frames ----------------------------------------------------------------------- */

#define TracyCPlot(name, value) ZC_TRACY_RUN_(emit_plot, name, value)
#define TracyCPlotF(name, value) ZC_TRACY_RUN_(emit_plot_float, name, value)
#define TracyCPlotI(name, value) ZC_TRACY_RUN_(emit_plot_int, name, value)
#define TracyCPlotConfig(name, format, step, fill, color) \
    ZC_TRACY_RUN_(emit_plot_config, name, format, step, fill, color)

#define TracyCFrameMark TracyCFrameMarkNamed(NULL)
#define TracyCFrameMarkNamed(name) ZC_TRACY_RUN_(emit_frame_mark, name)
#define TracyCFrameMarkStart(name) ZC_TRACY_RUN_(emit_frame_mark_start, name)
#define TracyCFrameMarkEnd(name) ZC_TRACY_RUN_(emit_frame_mark_end, name)
#define TracyCFrameImage(pixels, width, height, frames_ago, bottom_up) \
    ZC_TRACY_STATEMENT_(ZC_TRACY_IMAGE_(pixels, width, height, frames_ago, bottom_up))

/* ---- Memory. N takes the name of a pool. ---------------------------------------------------- */

#define TracyCAllocNS(address, size, depth, pool) ZC_TRACY_ALLOC_(address, size, depth, pool)
#define TracyCFreeNS(address, depth, pool) ZC_TRACY_FREE_(address, depth, pool)
#define TracyCAllocS(address, size, depth) TracyCAllocNS(address, size, depth, NULL)
#define TracyCFreeS(address, depth) TracyCFreeNS(address, depth, NULL)
#define TracyCMemoryDiscardS(pool, depth) ZC_TRACY_DISCARD_(pool, depth)
#define TracyCAllocN(address, size, pool) TracyCAllocNS(address, size, TRACY_CALLSTACK, pool)
#define TracyCFreeN(address, pool) TracyCFreeNS(address, TRACY_CALLSTACK, pool)
#define TracyCAlloc(address, size) TracyCAllocS(address, size, TRACY_CALLSTACK)
#define TracyCFree(address) TracyCFreeS(address, TRACY_CALLSTACK)
#define TracyCMemoryDiscard(pool) ZC_TRACY_STATEMENT_(TracyCMemoryDiscardS(pool, TRACY_CALLSTACK))

#define TracyCSecureAlloc TracyCAlloc
#define TracyCSecureAllocN TracyCAllocN
#define TracyCSecureAllocS TracyCAllocS
#define TracyCSecureAllocNS TracyCAllocNS
#define TracyCSecureFree TracyCFree
#define TracyCSecureFreeN TracyCFreeN
#define TracyCSecureFreeS TracyCFreeS
#define TracyCSecureFreeNS TracyCFreeNS
#define TracyCSecureMemoryDiscard TracyCMemoryDiscard
#define TracyCSecureMemoryDiscardS TracyCMemoryDiscardS

/* ---- Locks ---------------------------------------------------------------------------------- */

#define ZC_TRACY_LOCATED_(statement) \
    ZC_TRACY_STATEMENT_(static const struct ___tracy_source_location_data ZC_TRACY_HERE_ = \
                            {NULL, __func__, TracyFile, TracyLine, 0}; statement)

#define TracyCLockAnnounce(lock) \
    ZC_TRACY_LOCATED_((lock) = ___tracy_announce_lockable_ctx(&ZC_TRACY_HERE_))
#define TracyCLockTerminate(lock) ZC_TRACY_RUN_(terminate_lockable_ctx, lock)
#define TracyCLockBeforeLock(lock) ZC_TRACY_RUN_(before_lock_lockable_ctx, lock)
#define TracyCLockAfterLock(lock) ZC_TRACY_RUN_(after_lock_lockable_ctx, lock)
#define TracyCLockAfterUnlock(lock) ZC_TRACY_RUN_(after_unlock_lockable_ctx, lock)
#define TracyCLockAfterTryLock(lock, obtained) \
    ZC_TRACY_RUN_(after_try_lock_lockable_ctx, lock, obtained)
#define TracyCLockMark(lock) ZC_TRACY_LOCATED_(___tracy_mark_lockable_ctx(lock, &ZC_TRACY_HERE_))
#define TracyCLockCustomName(lock, name, size) \
    ZC_TRACY_RUN_(custom_name_lockable_ctx, lock, name, size)

#define TracyCSharedLockAnnounce(lock) \
    ZC_TRACY_LOCATED_((lock) = ___tracy_announce_shared_lockable_ctx(&ZC_TRACY_HERE_))
#define TracyCSharedLockTerminate(lock) ZC_TRACY_RUN_(terminate_shared_lockable_ctx, lock)
#define TracyCSharedLockBeforeLock(lock) ZC_TRACY_RUN_(before_lock_shared_lockable_ctx, lock)
#define TracyCSharedLockAfterLock(lock) ZC_TRACY_RUN_(after_lock_shared_lockable_ctx, lock)
#define TracyCSharedLockAfterUnlock(lock) ZC_TRACY_RUN_(after_unlock_shared_lockable_ctx, lock)
#define TracyCSharedLockAfterTryLock(lock, obtained) \
    ZC_TRACY_RUN_(after_try_lock_shared_lockable_ctx, lock, obtained)
#define TracyCSharedLockBeforeSharedLock(lock) \
    ZC_TRACY_RUN_(before_lock_shared_shared_lockable_ctx, lock)
#define TracyCSharedLockAfterSharedLock(lock) \
    ZC_TRACY_RUN_(after_lock_shared_shared_lockable_ctx, lock)
#define TracyCSharedLockAfterSharedUnlock(lock) \
    ZC_TRACY_RUN_(after_unlock_shared_shared_lockable_ctx, lock)
#define TracyCSharedLockAfterTrySharedLock(lock, obtained) \
    ZC_TRACY_RUN_(after_try_lock_shared_shared_lockable_ctx, lock, obtained)
#define TracyCSharedLockMark(lock) \
    ZC_TRACY_LOCATED_(___tracy_mark_shared_lockable_ctx(lock, &ZC_TRACY_HERE_))
#define TracyCSharedLockCustomName(lock, name, size) \
    ZC_TRACY_RUN_(custom_name_shared_lockable_ctx, lock, name, size)

/* ---- Threads, fibers and the life cycle ----------------------------------------------------- */

#define TracyCSetThreadName(name) ZC_TRACY_NAME_THREAD_(name);
#define TracyCFiberEnter(name) ZC_TRACY_RUN_(fiber_enter, name)
#define TracyCFiberLeave ZC_TRACY_STATEMENT_(___tracy_fiber_leave())

#define TracyCIsConnected ZC_TRACY_OR_(0, ___tracy_connected())
#define TracyCIsStarted ZC_TRACY_OR_(0, ZC_TRACY_STARTED_)
#define TracyCBeginSamplingProfiling() ZC_TRACY_OR_(0, ___tracy_begin_sampling_profiling())
#define TracyCEndSamplingProfiling() ZC_TRACY_DO_(___tracy_end_sampling_profiling())

/* clang-format on */

#endif
