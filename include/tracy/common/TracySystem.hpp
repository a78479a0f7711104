/*
 * Tracy's functions for threads. They are there when it is switched off, too, and are static
 * so that files of both kinds can be in one program.
 */
#ifndef ZONECAST_TRACY_SYSTEM_HPP
#define ZONECAST_TRACY_SYSTEM_HPP

#include "TracyApi.h"

#include <stdint.h>

namespace tracy
{

static inline void SetThreadName(const char *name)
{
    ZC_TRACY_NAME_THREAD_(name);
}

/* The hint, by which Tracy groups threads, is not used. */
static inline void SetThreadNameWithHint(const char *name, int32_t)
{
    SetThreadName(name);
}

} // namespace tracy

#endif
