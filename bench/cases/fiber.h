/* Entering a fiber and leaving it. */
#include "driver/player.h"

static void fiber_loop(struct player *player, size_t count)
{
    while (count--) {
        probe_fiber_enter(player->fibers[0].bytes);
        probe_fiber_leave();
    }
}

static void fiber_step(struct player *player, const struct step *step)
{
    probe_fiber_enter(player->fibers[step->name % FIBERS_PER_THREAD].bytes);
    player_inside(player, step, 0);
    probe_fiber_leave();
}
