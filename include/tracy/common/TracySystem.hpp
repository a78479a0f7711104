/* Tracy's functions for threads. They are there when it is switched off, too. */
#ifndef ZONECAST_TRACY_SYSTEM_HPP
#define ZONECAST_TRACY_SYSTEM_HPP

#include "TracyApi.h"

#include <stdint.h>

namespace tracy
{

inline void SetThreadName(const char *name)
{
    ZC_TRACY_NAME_THREAD_(name);
}

/* The hint, by which Tracy groups threads, is not used. */
inline void SetThreadNameWithHint(const char *name, int32_t)
{
    SetThreadName(name);
}

} // namespace tracy

#endif
