/* A zone that lasts as long as a variable. It is empty when switched off. */
#ifndef ZONECAST_TRACY_SCOPED_HPP
#define ZONECAST_TRACY_SCOPED_HPP

#include "TracyProfiler.hpp"

#ifdef ZC_TRACY_ON_

namespace tracy
{

class ScopedZone
{
  public:
    /* For the macros, which begin the zone themselves. */
    ZC_TRACY_INLINE_ explicit ScopedZone(zc_zone begun) : zone_(begun)
    {
    }

    ZC_TRACY_INLINE_ ScopedZone(const SourceLocationData *location, int32_t depth = -1,
                                bool active = true)
        : zone_{___tracy_emit_zone_begin_callstack(location, ZC_TRACY_DEPTH_(depth), active).id}
    {
    }

    /* The texts are copied. */
    ZC_TRACY_INLINE_ ScopedZone(uint32_t line, const char *file, size_t file_size,
                                const char *function, size_t function_size, const char *name,
                                size_t name_size, uint32_t color, int32_t depth = -1,
                                bool active = true)
        : zone_{0}
    {
        if (!active)
            return;
        const zc_source source = {name, name_size, function, function_size,
                                  file, file_size, line,     color};
        zone_ = ZC_TRACY_DEPTH_(depth) > 0
                    ? zc_zone_begin_with(&source, zc_callstack_capture(depth))
                    : zc_zone_begin_at(&source);
    }

    ZC_TRACY_INLINE_ ScopedZone(uint32_t line, const char *file, size_t file_size,
                                const char *function, size_t function_size, const char *name,
                                size_t name_size, int32_t depth, bool active = true)
        : ScopedZone(line, file, file_size, function, function_size, name, name_size, 0, depth,
                     active)
    {
    }

    ScopedZone(const ScopedZone &) = delete;
    ScopedZone &operator=(const ScopedZone &) = delete;

    /* clang-format off */
    ZC_TRACY_INLINE_ ~ScopedZone() { zc_zone_end(zone_); }

    void Text(const char *text, size_t size) { zc_zone_text(zone_, text, size); }
    void Name(const char *name, size_t size) { zc_zone_name(zone_, name, size); }
    void Color(uint32_t color) { zc_zone_color(zone_, color); }
    void Value(uint64_t value) { zc_zone_value(zone_, value); }
    bool IsActive() const { return zone_.location != 0; }
    /* clang-format on */

    /* The macros call the same functions directly, so that the compiler checks the format. */
    template <class... Arguments> void TextFmt(const char *format, Arguments... arguments)
    {
        unchecked(___tracy_emit_zone_text_fmt)(context(), format, arguments...);
    }

    template <class... Arguments> void NameFmt(const char *format, Arguments... arguments)
    {
        unchecked(___tracy_emit_zone_name_fmt)(context(), format, arguments...);
    }

    TracyCZoneCtx context() const
    {
        return TracyCZoneCtx{zone_.location, IsActive()};
    }

  private:
    using Formatter = void (*)(TracyCZoneCtx, const char *, ...);

    static Formatter unchecked(Formatter formatter)
    {
        return formatter;
    }

    zc_zone zone_;
};

} // namespace tracy

#endif

#endif
