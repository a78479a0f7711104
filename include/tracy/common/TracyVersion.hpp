/* The newest Tracy whose macros these headers have. */
#ifndef ZONECAST_TRACY_VERSION_HPP
#define ZONECAST_TRACY_VERSION_HPP

namespace tracy
{
namespace Version
{
constexpr int Major = 0;
constexpr int Minor = 14;
constexpr int Patch = 0;
} // namespace Version
} // namespace tracy

#endif
