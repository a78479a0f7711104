/* Zones in bursts, each after so long a pause that a client has gone to sleep. */
#include "driver/player.h"

enum {
    BURST_ZONES = 2000,
    BURST_PAUSE_US = 150000
};

static inline void pause_between_bursts(struct player *player)
{
    if (player->burst++ % BURST_ZONES == 0)
        player_pause(player, BURST_PAUSE_US);
}

static void burst_loop(struct player *player, size_t count)
{
    while (count--) {
        pause_between_bursts(player);
        PROBE_ZONE(zone, "request");
    }
}

static void burst_step(struct player *player, const struct step *step)
{
    pause_between_bursts(player);
    PROBE_ZONE(zone, "request");
    player_inside(player, step, 0);
}
