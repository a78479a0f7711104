/* The probes through the PROFILE_* macros. On Tracy, those are the calls of its C ABI. */
#define ZONECAST_ENABLE
#include <zonecast/profiler.h>

static inline void end_zone(const zc_profile_zone *zone)
{
    PROFILE_ZONE_END(*zone);
}

#define PROBE_ZONE(zone, name)       \
    PROFILE_ZONE(zone##_open, name); \
    const zc_profile_zone zone __attribute__((cleanup(end_zone), unused)) = zone##_open

#define probe_zone_text(zone, text, size) PROFILE_ZONE_TEXT(zone, text, size)
#define probe_message PROFILE_MESSAGE
#define probe_fiber_enter PROFILE_FIBER_ENTER
#define probe_fiber_leave() PROFILE_FIBER_LEAVE

#include "cases/fiber.h"
#include "cases/message.h"
#include "cases/text.h"
#include "cases/zone.h"

const struct bench_case client_cases[] = {CASE(zone), CASE(text), CASE(message), CASE(fiber),
                                          END_OF_CASES};
