/* A frame mark. Programs have few frame sets, so the varied shape has the default one and eight. */
#include "driver/player.h"

static void frame_loop(struct player *player, size_t count)
{
    (void)player;
    while (count--)
        probe_frame(NULL);
}

static void frame_step(struct player *player, const struct step *step)
{
    unsigned set = step->name % 16;
    (void)player;
    probe_frame(set < 8 ? script.places[set * 33].name.bytes : NULL);
}
