/* A zone whose name, function and file are handed over at run time, as an interpreter does. */
#include "driver/player.h"

static void location_loop(struct player *player, size_t count)
{
    static const struct place place = {TEXT("physics update"), TEXT("physics_update"),
                                       TEXT("src/engine/physics/update.c"), 120};
    (void)player;
    while (count--) {
        PROBE_ZONE_AT(zone, &place);
    }
}

static void location_step(struct player *player, const struct step *step)
{
    PROBE_ZONE_AT(zone, &script.places[step->name]);
    player_inside(player, step, step->children);
}
