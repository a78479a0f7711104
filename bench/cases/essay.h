/* A message of about 2,000 bytes, such as a query or a dump of some state. */
#include "driver/player.h"

enum {
    ESSAY_SIZE = 2000
};

static void essay_loop(struct player *player, size_t count)
{
    (void)player;
    while (count--)
        probe_message(script.prose, ESSAY_SIZE);
}

static void essay_step(struct player *player, const struct step *step)
{
    size_t size = ESSAY_SIZE / 2 + step->text % ESSAY_SIZE;
    probe_message(script.prose + player_random(player) % (PROSE_SIZE - size), size);
}
