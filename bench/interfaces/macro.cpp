/* Zones through Tracy's C++ macro, its fastest path. Built with its header, and with ours. */
#include <tracy/Tracy.hpp>

#define PROBE_ZONE(zone, name) ZoneScopedN(name)

#include "cases/zone.h"

const struct bench_case client_cases[] = {CASE(zone), END_OF_CASES};
