/* A message whose text is copied. */
#include "driver/player.h"

static void message_loop(struct player *player, size_t count)
{
    static const char message[] = "request 03f2a1 served from cache, 96 B";
    (void)player;
    while (count--)
        probe_message(message, sizeof message - 1);
}

static void message_step(struct player *player, const struct step *step)
{
    (void)player;
    probe_message(script.messages[step->text].bytes, script.messages[step->text].size);
}
