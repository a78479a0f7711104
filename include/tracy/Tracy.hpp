/*
 * The C++ macros of Tracy 0.13 and 0.14, on zonecast. TRACY_ENABLE switches them on; without it,
 * the program needs no library.
 */
#ifndef ZONECAST_TRACY_HPP
#define ZONECAST_TRACY_HPP

#include "client/TracyLock.hpp"
#include "client/TracyScoped.hpp"
#include "common/TracyColor.hpp"

#ifdef ZC_TRACY_ON_
/* Tracy's header brings these in, and programs have come to rely on that. */
#include <assert.h>
#include <atomic>
#include <limits>
#include <mutex>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#endif

/* clang-format off */

/* ---- Zones. N takes a name, C a colour, and S the depth of a call stack. -------------------- */

#define ZoneNamedNCS(zone, name, color, depth, active) \
    ZC_TRACY_DECLARE_(ZC_TRACY_SITE_(name, TracyFunction, color); \
                      tracy::ScopedZone zone(ZC_TRACY_BEGIN_(depth, active)))
#define ZoneNamedNS(zone, name, depth, active) ZoneNamedNCS(zone, name, 0, depth, active)
#define ZoneNamedCS(zone, color, depth, active) ZoneNamedNCS(zone, nullptr, color, depth, active)
#define ZoneNamedS(zone, depth, active) ZoneNamedNCS(zone, nullptr, 0, depth, active)
#define ZoneNamedNC(zone, name, color, active) \
    ZoneNamedNCS(zone, name, color, TRACY_CALLSTACK, active)
#define ZoneNamedN(zone, name, active) ZoneNamedNC(zone, name, 0, active)
#define ZoneNamedC(zone, color, active) ZoneNamedNC(zone, nullptr, color, active)
#define ZoneNamed(zone, active) ZoneNamedNC(zone, nullptr, 0, active)

/* These all declare one variable, so an inner one hides an outer. The semicolon is optional. */
#ifdef TRACY_ALLOW_SHADOW_WARNING
#define SuppressVarShadowWarning(...) __VA_ARGS__;
#else
#define SuppressVarShadowWarning(...) \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wshadow\"") \
    __VA_ARGS__; _Pragma("GCC diagnostic pop")
#endif
#define ZoneScopedNCS(name, color, depth) \
    ZC_TRACY_DECLARE_(SuppressVarShadowWarning( \
        ZoneNamedNCS(___tracy_scoped_zone, name, color, depth, true)))
#define ZoneScopedNS(name, depth) ZoneScopedNCS(name, 0, depth)
#define ZoneScopedCS(color, depth) ZoneScopedNCS(nullptr, color, depth)
#define ZoneScopedS(depth) ZoneScopedNCS(nullptr, 0, depth)
#define ZoneScopedNC(name, color) ZoneScopedNCS(name, color, TRACY_CALLSTACK)
#define ZoneScopedN(name) ZoneScopedNC(name, 0)
#define ZoneScopedC(color) ZoneScopedNC(nullptr, color)
#define ZoneScoped ZoneScopedNC(nullptr, 0)

/* The name may be made at run time. */
#define ZC_TRACY_TRANSIENT_(zone, name, size, color, depth, active) \
    ZC_TRACY_DECLARE_(tracy::ScopedZone zone(TracyLine, TracyFile, strlen(TracyFile), \
                                             TracyFunction, strlen(TracyFunction), name, size, \
                                             color, depth, active))
#define ZoneTransientNS(zone, name, depth, active) \
    ZC_TRACY_TRANSIENT_(zone, name, strlen(name), 0, depth, active)
#define ZoneTransientS(zone, depth, active) ZC_TRACY_TRANSIENT_(zone, nullptr, 0, 0, depth, active)
#define ZoneTransientNC(zone, name, color, active) \
    ZC_TRACY_TRANSIENT_(zone, name, strlen(name), color, TRACY_CALLSTACK, active)
#define ZoneTransientN(zone, name, active) ZoneTransientNC(zone, name, 0, active)
#define ZoneTransient(zone, active) ZoneTransientS(zone, TRACY_CALLSTACK, active)

/* V takes the zone's variable, and F a format. */
#define ZoneTextV(zone, text, size) ZC_TRACY_DO_((zone).Text(text, size))
#define ZoneTextVF(zone, ...) ZC_TRACY_CALL_(emit_zone_text_fmt, (zone).context(), __VA_ARGS__)
#define ZoneNameV(zone, name, size) ZC_TRACY_DO_((zone).Name(name, size))
#define ZoneNameVF(zone, ...) ZC_TRACY_CALL_(emit_zone_name_fmt, (zone).context(), __VA_ARGS__)
#define ZoneColorV(zone, color) ZC_TRACY_DO_((zone).Color(color))
#define ZoneValueV(zone, value) ZC_TRACY_DO_((zone).Value(value))
#define ZoneIsActiveV(zone) ZC_TRACY_OR_(false, (zone).IsActive())

#define ZoneText(text, size) ZoneTextV(___tracy_scoped_zone, text, size)
#define ZoneTextF(...) ZoneTextVF(___tracy_scoped_zone, __VA_ARGS__)
#define ZoneName(name, size) ZoneNameV(___tracy_scoped_zone, name, size)
#define ZoneNameF(...) ZoneNameVF(___tracy_scoped_zone, __VA_ARGS__)
#define ZoneColor(color) ZoneColorV(___tracy_scoped_zone, color)
#define ZoneValue(value) ZoneValueV(___tracy_scoped_zone, value)
#define ZoneIsActive ZoneIsActiveV(___tracy_scoped_zone)

/* ---- Messages. L takes a terminated text. --------------------------------------------------- */

#define TracyMessageCS(text, size, color, depth) \
    ZC_TRACY_CALL_(emit_messageC, text, size, color, ZC_TRACY_DEPTH_(depth))
#define TracyMessageLCS(text, color, depth) \
    ZC_TRACY_CALL_(emit_messageLC, text, color, ZC_TRACY_DEPTH_(depth))
#define TracyMessageS(text, size, depth) TracyMessageCS(text, size, 0, depth)
#define TracyMessageLS(text, depth) TracyMessageLCS(text, 0, depth)
#define TracyMessageC(text, size, color) TracyMessageCS(text, size, color, TRACY_CALLSTACK)
#define TracyMessageLC(text, color) TracyMessageLCS(text, color, TRACY_CALLSTACK)
#define TracyMessage(text, size) TracyMessageC(text, size, 0)
#define TracyMessageL(text) TracyMessageLC(text, 0)
#define TracyAppInfo(text, size) ZC_TRACY_CALL_(emit_message_appinfo, text, size)

/* It ends with a terminated text, or with a size and a text. */
#define TracyLogString(severity, color, depth, ...) \
    ZC_TRACY_DO_(tracy::Profiler::LogString(tracy::MessageSourceType::User, severity, color, \
                                            depth, __VA_ARGS__))

/* ---- Plots and frames ----------------------------------------------------------------------- */

#define TracyPlot(name, value) ZC_TRACY_DO_(tracy::Profiler::PlotData(name, value))
#define TracyPlotConfig(name, format, step, fill, color) \
    ZC_TRACY_DO_(tracy::Profiler::ConfigurePlot(name, format, step, fill, color))

#define FrameMark ZC_TRACY_DO_(zc_frame_mark())
#define FrameMarkNamed(name) ZC_TRACY_DO_(zc_frame_mark_named(name))
#define FrameMarkStart(name) ZC_TRACY_DO_(zc_frame_start(name))
#define FrameMarkEnd(name) ZC_TRACY_DO_(zc_frame_end(name))
#define FrameImage(pixels, width, height, frames_ago, bottom_up) \
    ZC_TRACY_DO_(ZC_TRACY_IMAGE_(pixels, width, height, frames_ago, bottom_up))

/* ---- Memory. N takes the name of a pool. ---------------------------------------------------- */

#define TracyAllocNS(address, size, depth, pool) ZC_TRACY_ALLOC_(address, size, depth, pool)
#define TracyAllocN(address, size, pool) TracyAllocNS(address, size, TRACY_CALLSTACK, pool)
#define TracyAllocS(address, size, depth) TracyAllocNS(address, size, depth, nullptr)
#define TracyAlloc(address, size) TracyAllocN(address, size, nullptr)
#define TracyFreeNS(address, depth, pool) ZC_TRACY_FREE_(address, depth, pool)
#define TracyFreeN(address, pool) TracyFreeNS(address, TRACY_CALLSTACK, pool)
#define TracyFreeS(address, depth) TracyFreeNS(address, depth, nullptr)
#define TracyFree(address) TracyFreeN(address, nullptr)
#define TracyMemoryDiscardS(pool, depth) ZC_TRACY_DISCARD_(pool, depth)
#define TracyMemoryDiscard(pool) TracyMemoryDiscardS(pool, TRACY_CALLSTACK)

#define TracySecureAlloc TracyAlloc
#define TracySecureAllocN TracyAllocN
#define TracySecureAllocS TracyAllocS
#define TracySecureAllocNS TracyAllocNS
#define TracySecureFree TracyFree
#define TracySecureFreeN TracyFreeN
#define TracySecureFreeS TracyFreeS
#define TracySecureFreeNS TracyFreeNS
#define TracySecureMemoryDiscard TracyMemoryDiscard
#define TracySecureMemoryDiscardS TracyMemoryDiscardS

/* ---- Locks ---------------------------------------------------------------------------------- */

#define LockableBase(type) ZC_TRACY_OR_(type, tracy::Lockable<type>)
#define SharedLockableBase(type) ZC_TRACY_OR_(type, tracy::SharedLockable<type>)

/* An initialiser, for a member too. */
#define ZC_TRACY_DESCRIBED_(description) \
    ZC_TRACY_DECLARE_({[]() -> const tracy::SourceLocationData * { \
        static constexpr tracy::SourceLocationData zc_tracy_lock_at_ = \
            {nullptr, description, TracyFile, TracyLine, 0}; \
        return &zc_tracy_lock_at_; \
    }()})
#define TracyLockableN(type, lock, description) \
    LockableBase(type) lock ZC_TRACY_DESCRIBED_(description)
#define TracySharedLockableN(type, lock, description) \
    SharedLockableBase(type) lock ZC_TRACY_DESCRIBED_(description)
#define TracyLockable(type, lock) TracyLockableN(type, lock, #type " " #lock)
#define TracySharedLockable(type, lock) TracySharedLockableN(type, lock, #type " " #lock)

#define LockMark(lock) \
    ZC_TRACY_OR_((void)(lock), static constexpr tracy::SourceLocationData ZC_TRACY_MARK_ = \
                                   {nullptr, TracyFunction, TracyFile, TracyLine, 0}; \
                 (lock).Mark(&ZC_TRACY_MARK_))
#define ZC_TRACY_MARK_ TracyConcat(zc_tracy_mark_, TracyLine)
#define LockableName(lock, name, size) ZC_TRACY_DO_((lock).CustomName(name, size))

/* ---- Fibers, sections and parameters -------------------------------------------------------- */

#define TracyFiberEnter(name) ZC_TRACY_CALL_(fiber_enter, name)
#define TracyFiberEnterHint(name, hint) ZC_TRACY_DO_((void)(hint), ___tracy_fiber_enter(name))
#define TracyFiberLeave ZC_TRACY_DO_(zc_fiber_leave())

/* Each takes a format. Entering gives the number that leaving takes. */
#define TracySectionEnterCategory(category, ...) \
    ZC_TRACY_OR_(0, zc_tracy_section_begin(category, __VA_ARGS__))
#define TracySectionEnter(...) TracySectionEnterCategory(0, __VA_ARGS__)
#define TracySectionLeave(section) ZC_TRACY_DO_(zc_section_end({static_cast<uint32_t>(section)}))
#define TracySectionSetup(category, ...) \
    ZC_TRACY_DO_(zc_tracy_section_category(category, __VA_ARGS__))

#define TracyParamTypeInt 0
#define TracyParamTypeBool 1
#define TracyParamTypeTrigger 2
#define TracyParameterRegister(changed, context) \
    ZC_TRACY_DO_(tracy::Profiler::ParameterRegister(changed, context))
#define TracyParameterSetup(index, name, kind, value) \
    ZC_TRACY_DO_(tracy::Profiler::ParameterSetup(index, name, kind, value))

/* ---- The life cycle ------------------------------------------------------------------------- */

#define TracyNoop ZC_TRACY_DO_(tracy::ProfilerAvailable())
#define TracyIsConnected ZC_TRACY_OR_(false, zc_is_connected())
#define TracyIsStarted ZC_TRACY_OR_(false, ZC_TRACY_STARTED_)
#define TracySetProgramName(name) ZC_TRACY_DO_(tracy::Profiler::SetProgramName(name));
#define TracySourceCallbackRegister(read, context) \
    ZC_TRACY_DO_(tracy::Profiler::SourceCallbackRegister(read, context))

/* clang-format on */

#endif
