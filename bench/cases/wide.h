/* Zones at 20,000 locations that are known when compiling. A table stands in for that much code. */
#include <pthread.h>

#include "driver/player.h"

enum {
    WIDE_SITES = 20000
};

static probe_site wide_sites[WIDE_SITES];

static void fill_wide_sites(void)
{
#define WIDE_NAME(noun, verb, unused) #noun " " #verb,
    static const char *const names[NAME_COUNT] = {EACH_NAME(WIDE_NAME, )};
    for (uint32_t i = 0; i < WIDE_SITES; i++) {
        wide_sites[i].name = names[i % NAME_COUNT];
        wide_sites[i].function = __func__;
        wide_sites[i].file = __FILE__;
        wide_sites[i].line = 1 + i;
    }
}

static pthread_once_t wide_once = PTHREAD_ONCE_INIT;

static void wide_loop(struct player *player, size_t count)
{
    (void)player;
    pthread_once(&wide_once, fill_wide_sites);
    while (count--) {
        PROBE_ZONE_OF(zone, &wide_sites[count % WIDE_SITES]);
    }
}

static void wide_step(struct player *player, const struct step *step)
{
    pthread_once(&wide_once, fill_wide_sites);
    PROBE_ZONE_OF(zone, &wide_sites[player_random(player) % WIDE_SITES]);
    player_inside(player, step, step->children);
}
