#include "native.h"

#include "cases/all.h"

static void paused_loop(struct player *player, size_t count)
{
    zc_pause();
    zone_loop(player, count);
    zc_resume();
}

const struct bench_case client_cases[] = {ALL_CASES, {"paused", paused_loop, NULL}, END_OF_CASES};
