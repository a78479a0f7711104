/* A point on a plot. */
#include "driver/player.h"

static void plot_loop(struct player *player, size_t count)
{
    (void)player;
    while (count--)
        probe_plot("queue length", (double)(count % 1024));
}

static void plot_step(struct player *player, const struct step *step)
{
    (void)player;
    probe_plot(script.places[step->name].name.bytes, step->value);
}
