#include "client/clock.h"

enum {
    /* A reading is good to some 20 ns, so a slope over this long is good to 0.002%. */
    BASELINE_NS = 1000000,
    READING_ATTEMPTS = 3
};

uint64_t zc_nanoseconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* Of a few attempts, the tightest is the one that nothing interrupted. */
static struct zc_clock read_both(void)
{
    struct zc_clock best = {0};
    uint64_t best_width = UINT64_MAX;
    for (int i = 0; i < READING_ATTEMPTS; i++) {
        uint64_t before = zc_ticks();
        uint64_t time = zc_nanoseconds(CLOCK_MONOTONIC);
        zc_clock_fence();
        uint64_t width = zc_ticks() - before;
        if (width <= best_width) {
            best_width = width;
            best = (struct zc_clock){.ticks = before + width / 2, .time = time};
        }
    }
    return best;
}

void zc_calibration_start(struct zc_calibration *calibration)
{
    calibration->line = read_both();
    calibration->start = calibration->line.time;
}

struct zc_clock zc_calibration_update(struct zc_calibration *calibration)
{
    struct zc_clock *line = &calibration->line;
    struct zc_clock now = read_both();
    uint64_t elapsed = now.time - line->time;

    /* At first, the baseline is as long as there has been time for: it doubles with each update. */
    if (elapsed < zc_min(BASELINE_NS, line->time - calibration->start))
        return now;

    /* The new line meets the old one at the old moment, so times never jump. */
    now.rate =
        now.ticks > line->ticks
            ? (int64_t)(((unsigned __int128)elapsed << ZC_RATE_BITS) / (now.ticks - line->ticks))
            : line->rate; /* A suspend has reset the counter. */
    *line = now;
    return now;
}
