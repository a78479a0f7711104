/* Hundreds of real call sites, since a zone macro keeps its location where it is written. */
#ifndef BENCH_SITES_H
#define BENCH_SITES_H

#include "driver/player.h"

#define SITE_FUNCTION(body, noun, verb)                                                \
    static void noun##_##verb##_##body(struct player *player, const struct step *step) \
    {                                                                                  \
        PROBE_ZONE(zone, #noun " " #verb);                                             \
        body(zone, player, step);                                                      \
    }

#define SITE_ADDRESS(body, noun, verb) noun##_##verb##_##body,

/* Defines `function`, which opens the zone that the step names and expands `body` inside it. */
#define DEFINE_STEP_WITH_SITES(function, body)                                           \
    EACH_NAME(SITE_FUNCTION, body)                                                       \
    static void function(struct player *player, const struct step *step)                 \
    {                                                                                    \
        static void (*const sites[NAME_COUNT])(struct player *, const struct step *) = { \
            EACH_NAME(SITE_ADDRESS, body)};                                              \
        sites[step->name](player, step);                                                 \
    }

#endif
