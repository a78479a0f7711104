/* Hundreds of real call sites, since a zone macro keeps its location where it is written. */
#ifndef BENCH_SITES_H
#define BENCH_SITES_H

#include "driver/player.h"

#define SITE_FUNCTION(noun, verb, function, probe, body)                                   \
    static void noun##_##verb##_##function(struct player *player, const struct step *step) \
    {                                                                                      \
        probe(zone, #noun " " #verb);                                                      \
        body(zone, player, step);                                                          \
    }

#define SITE_ADDRESS(noun, verb, function) noun##_##verb##_##function,

/* Defines `function`: `probe` opens the zone that the step names, and `body` runs inside it. */
#define DEFINE_STEP_WITH_SITES(function, probe, body)                                    \
    EACH_NAME(SITE_FUNCTION, function, probe, body)                                      \
    static void function(struct player *player, const struct step *step)                 \
    {                                                                                    \
        static void (*const sites[NAME_COUNT])(struct player *, const struct step *) = { \
            EACH_NAME(SITE_ADDRESS, function)};                                          \
        sites[step->name](player, step);                                                 \
    }

/* The body of a zone that has nothing added to it. */
#define PLAIN(zone, player, step) player_inside(player, step, (step)->children)

#endif
