/* What Tracy's macros expand to, which programs also call by name. It is empty when switched off.
 */
#ifndef ZONECAST_TRACY_PROFILER_HPP
#define ZONECAST_TRACY_PROFILER_HPP

#include "../common/TracySystem.hpp"

#ifdef ZC_TRACY_ON_

/* Also in an unoptimised build, so that a call stack starts in the program's own function. */
#define ZC_TRACY_INLINE_ inline __attribute__((always_inline))

namespace tracy
{

/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
using SourceLocationData = ___tracy_source_location_data;
using ParameterCallback = void (*)(void *context, uint32_t index, int32_t value);
using SourceContentsCallback = char *(*)(void *context, const char *path, size_t &size);

enum class PlotFormatType : uint8_t {
    Number,
    Memory,
    Percentage,
    Watt
};
enum class MessageSeverity : uint8_t {
    Trace,
    Debug,
    Info,
    Warning,
    Error,
    Fatal,
    COUNT
};
enum class MessageSourceType : uint8_t {
    User,
    Tracy,
    COUNT
};

/* clang-format off */

inline void StartupProfiler() { ___tracy_startup_profiler(); }
inline void ShutdownProfiler() { ___tracy_shutdown_profiler(); }
inline bool IsProfilerStarted() { return ___tracy_profiler_started() != 0; }
inline bool BeginSamplingProfiling() { return ___tracy_begin_sampling_profiling() != 0; }
inline void EndSamplingProfiling() { ___tracy_end_sampling_profiling(); }

/* Starts the profiler, as an event would. */
inline bool ProfilerAvailable() { return (void)zc_port(), IsProfilerStarted(); }

class Profiler {
public:
    static int64_t GetTime() { return ___tracy_get_time(); }
    static bool IsConnected() { return zc_is_connected(); }
    static void RequestShutdown() { ShutdownProfiler(); }
    static bool HasShutdownFinished() { return !IsProfilerStarted(); }

    static void SendFrameMark(const char *name) { zc_frame_mark_named(name); }

    static void PlotData(const char *name, int64_t value) { zc_plot_int(name, value); }
    static void PlotData(const char *name, float value) { zc_plot_float(name, value); }
    static void PlotData(const char *name, double value) { zc_plot(name, value); }

    static void ConfigurePlot(const char *name, PlotFormatType format, bool step, bool fill,
                              uint32_t color)
    {
        ___tracy_emit_plot_config(name, static_cast<int32_t>(format), step, fill, color);
    }

    static ZC_TRACY_INLINE_ void LogString(MessageSourceType, MessageSeverity severity,
                                           uint32_t color, int32_t depth, size_t size,
                                           const char *text)
    {
        ___tracy_emit_logString(static_cast<int8_t>(severity), static_cast<int32_t>(color),
                                ZC_TRACY_DEPTH_(depth), size, text);
    }

    static ZC_TRACY_INLINE_ void LogString(MessageSourceType, MessageSeverity severity,
                                           uint32_t color, int32_t depth, const char *text)
    {
        ___tracy_emit_logStringL(static_cast<int8_t>(severity), static_cast<int32_t>(color),
                                 ZC_TRACY_DEPTH_(depth), text);
    }

    static void ParameterRegister(ParameterCallback changed, void *context)
    {
        zc_tracy_parameter_callback(changed, context);
    }

    static void ParameterSetup(uint32_t index, const char *name, uint8_t kind, int32_t value)
    {
        zc_tracy_parameter(index, name, kind, value);
    }

    /* These two are accepted, and have no effect. */
    static void SetProgramName(const char *) {}
    static void SourceCallbackRegister(SourceContentsCallback, void *) {}
};

/* clang-format on */

inline Profiler &GetProfiler()
{
    static Profiler stateless;
    return stateless;
}

} // namespace tracy

#endif

#endif
