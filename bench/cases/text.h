/* A zone with a line of text. */
#include "sites.h"

static void text_loop(struct player *player, size_t count)
{
    static const char note[] = "terrain/48213-1207.bin";
    (void)player;
    while (count--) {
        PROBE_ZONE(zone, "terrain load");
        probe_zone_text(zone, note, sizeof note - 1);
    }
}

#define NOTED(zone, player, step)                                                             \
    probe_zone_text(zone, script.notes[(step)->text].bytes, script.notes[(step)->text].size); \
    player_inside(player, step, (step)->children)
DEFINE_STEP_WITH_SITES(text_step, PROBE_ZONE, NOTED)
