/* What the parts of the game offer each other. */
#ifndef GAME_H
#define GAME_H

#include <pthread.h>
#include <zonecast/zonecast.h>

enum {
    BLUE = 0x3d7dca,
    TEAL = 0x2a9d8f,
    GREEN = 0x5a9e4b,
    AMBER = 0xc9902a,
    ORANGE = 0xd1683a,
    ROSE = 0xc4497b,
    VIOLET = 0x8262c4,
    SLATE = 0x4a5568
};

enum {
    WIDTH = 960,
    HEIGHT = 540,
    BIRDS_MAX = 2000
};

/* system.c. Times are in nanoseconds. */
int64_t now(void);
void await_tick(int64_t *tick, int64_t period);
uint32_t next_random(uint32_t *state);
pthread_t start_thread(const char *name, void (*run)(void));

/* jobs.c: a pool of workers. */
void jobs_start(void);
void jobs_submit(void (*run)(int), int argument);
void jobs_wait(void);
void jobs_stop(void);

/* flock.c */
extern struct bird {
    float x, y, dx, dy;
    float push_x, push_y;
} birds[BIRDS_MAX];
extern int bird_count;

void flock_start(void);
void flock_update(int frame);

/* render.c */
void render_start(void);
void render_frame(int frame);
void render_stop(void);

/* gpu.c: a stand-in for a graphics API. */
int64_t gpu_clock(void);
void gpu_submit(int64_t work);
uint16_t gpu_write_timestamp(void);
bool gpu_read_timestamp(uint16_t *query, int64_t *ticks);
void gpu_wait(void);

/* assets.c */
void assets_stream(void);
void assets_unload(void);

/* sound.c */
void sound_start(void);
void sound_stop(void);

#endif
