/*
 * A small game with no window: a flock is steered on a pool of workers and drawn into memory at 60
 * frames a second, while assets load on fibers and a thread mixes sound.
 *
 *     game [SECONDS]
 */
#include "game.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    LEVELS = 1, /* A category of sections. */
    FRAMES_PER_LEVEL = 150
};

static void play_frame(int frame)
{
    static int64_t tick;
    flock_update(frame);
    assets_stream();
    render_frame(frame);
    jobs_wait();

    zc_zone idle = ZC_ZONE_BEGIN_COLOR("vsync", SLATE);
    await_tick(&tick, 1000000000 / 60);
    zc_zone_end(idle);
    zc_frame_mark();
}

static void play(double seconds)
{
    static const char *const levels[] = {"Forest", "Cliffs", "Storm"};
    double end = (double)now() + seconds * 1e9;
    zc_section_category(LEVELS, "Levels");
    zc_frame_mark();
    for (int level = 0, frame = 0; (double)now() < end; level++) {
        zc_section section = zc_section_begin(LEVELS, levels[level % 3]);
        while (frame < (level + 1) * FRAMES_PER_LEVEL && (double)now() < end)
            play_frame(frame++);
        assets_unload();
        zc_section_end(section);
    }
}

int main(int argc, char **argv)
{
    char *rest = "";
    double seconds = argc > 1 ? strtod(argv[1], &rest) : 3;
    if (argc > 2 || *rest || !(seconds > 0)) {
        fprintf(stderr, "Usage: %s [SECONDS]\n", argv[0]);
        return 2;
    }

    zc_thread_name("main");
    zc_app_info("Flock, the zonecast example");
    zc_message("starting");
    jobs_start();
    sound_start();
    flock_start();
    render_start();

    play(seconds);

    render_stop();
    sound_stop();
    jobs_stop();
    return 0;
}
