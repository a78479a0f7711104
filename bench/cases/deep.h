/* Zones that nest up to a thousand deep, as a recursive algorithm's do. */
#include "driver/player.h"

enum {
    DEEPEST = 1000
};

__attribute__((noinline)) static void nest(size_t depth)
{
    PROBE_ZONE(zone, "descend");
    if (depth > 1)
        nest(depth - 1);
}

static void deep_loop(struct player *player, size_t count)
{
    (void)player;
    for (size_t depth; count; count -= depth)
        nest(depth = count < DEEPEST ? count : (size_t)DEEPEST);
}

/* Nearly every zone has one child, so that depths vary around 250. */
static void deep_step(struct player *player, const struct step *step)
{
    PROBE_ZONE(zone, "descend");
    player_inside(player, step, player_random(player) % (DEEPEST / 4) != 0);
}
