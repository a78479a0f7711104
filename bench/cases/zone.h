/* A zone at a location that is known when compiling. */
#include "sites.h"

static void zone_loop(struct player *player, size_t count)
{
    (void)player;
    while (count--) {
        PROBE_ZONE(zone, "physics update");
    }
}

DEFINE_STEP_WITH_SITES(zone_step, PROBE_ZONE, PLAIN)
