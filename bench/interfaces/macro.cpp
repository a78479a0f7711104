/* The probes through Tracy's C++ macros, its fastest path. Built with its headers, and with ours.
 */
#include <mutex>
#include <tracy/Tracy.hpp>

#include "driver/script.h"

using probe_site = tracy::SourceLocationData;

#define PROBE_ZONE(zone, name) ZoneNamedN(zone, name, true)
#define PROBE_ZONE_STACK(zone, name) ZoneNamedNS(zone, name, STACK_DEPTH, true)
#define PROBE_ZONE_OF(zone, site) const tracy::ScopedZone zone(site, 0, true)
#define PROBE_ZONE_AT(zone, at)                                                               \
    const tracy::ScopedZone zone((at)->line, (at)->file.bytes, (at)->file.size,               \
                                 (at)->function.bytes, (at)->function.size, (at)->name.bytes, \
                                 (at)->name.size, 0, true)

#define probe_zone_text ZoneTextV
#define probe_message TracyMessage
#define probe_plot TracyPlot
#define probe_frame FrameMarkNamed
#define probe_alloc TracyAlloc
#define probe_free TracyFree

/* Tracy's usual build has no fibers, and the harness does not ask for them. */
#ifdef TRACY_FIBERS
#define probe_fiber_enter TracyFiberEnter
#define probe_fiber_leave() TracyFiberLeave
#else
#define probe_fiber_enter(name) ((void)(name), abort())
#define probe_fiber_leave()
#endif

struct traced_mutex {
    TracyLockable(std::mutex, mutex);
};

struct probe_mutex {
    traced_mutex *traced;
};

#define probe_mutex_init(probe) ((probe)->traced = new traced_mutex)
#define probe_lock(probe) (probe)->traced->mutex.lock()
#define probe_unlock(probe) (probe)->traced->mutex.unlock()

#include "cases/all.h"

const struct bench_case client_cases[] = {ALL_CASES, END_OF_CASES};
