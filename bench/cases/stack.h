/* A zone with its call stack. The player always has more frames beneath it than are asked for. */
#include "sites.h"

static void stack_loop(struct player *player, size_t count)
{
    (void)player;
    while (count--) {
        PROBE_ZONE_STACK(zone, "physics update");
    }
}

DEFINE_STEP_WITH_SITES(stack_step, PROBE_ZONE_STACK, PLAIN)
