/* A zone at a location that is known when compiling. */
#include "sites.h"

static void zone_loop(struct player *player, size_t count)
{
    (void)player;
    while (count--) {
        PROBE_ZONE(zone, "physics update");
    }
}

#define PLAIN(zone, player, step) player_inside(player, step, (step)->children)
DEFINE_STEP_WITH_SITES(zone_step, PLAIN)
