/*
 * A small game with no window: a flock is steered on a pool of workers and drawn into memory at 60
 * frames a second, while assets load on fibers and a thread mixes sound.
 *
 *     game [SECONDS]
 */
#include <math.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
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

static struct timespec after(struct timespec time, long nanoseconds)
{
    nanoseconds += time.tv_nsec;
    return (struct timespec){time.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
}

/* Sleeps until one period after the last tick. A tick that is late starts a new rhythm. */
static void await_tick(struct timespec *tick, long period)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    *tick = after(*tick, period);
    if (now.tv_sec > tick->tv_sec || (now.tv_sec == tick->tv_sec && now.tv_nsec > tick->tv_nsec))
        *tick = now;
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, tick, NULL);
}

static uint32_t next_random(uint32_t *state)
{
    *state = *state * 1664525 + 1013904223;
    return *state >> 8;
}

static sem_t introduced;

static void introduce(const char *name)
{
    zc_thread_name(name);
    zc_messagef("%s is up", name);

    /* The viewer lists threads in the order in which it hears of them. */
    zc_flush();
    sem_post(&introduced);
}

static pthread_t start_thread(void *(*run)(void *), void *argument)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, argument) != 0) {
        fputs("game: cannot start a thread\n", stderr);
        exit(1);
    }
    sem_wait(&introduced);
    return thread;
}

/* ---- A pool of workers ---------------------------------------------------------------------- */

enum {
    WORKERS = 3,
    QUEUE_SIZE = 64
};

struct job {
    void (*run)(int argument);
    int argument;
};

static struct {
    pthread_mutex_t lock;
    pthread_cond_t has_work, is_idle;
    struct job queue[QUEUE_SIZE];
    unsigned submitted, taken, finished;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER,
          .has_work = PTHREAD_COND_INITIALIZER,
          .is_idle = PTHREAD_COND_INITIALIZER};

/* A null `run` ends the worker that takes it. */
static void submit(void (*run)(int), int argument)
{
    pthread_mutex_lock(&pool.lock);
    pool.queue[pool.submitted++ % QUEUE_SIZE] = (struct job){run, argument};
    zc_plot_int("Jobs in flight", pool.submitted - pool.finished);
    pthread_mutex_unlock(&pool.lock);
    pthread_cond_signal(&pool.has_work);
}

static void wait_for_jobs(void)
{
    ZC_ZONE_COLOR("wait for jobs", SLATE);
    pthread_mutex_lock(&pool.lock);
    while (pool.finished != pool.submitted)
        pthread_cond_wait(&pool.is_idle, &pool.lock);
    pthread_mutex_unlock(&pool.lock);
}

static void *work(void *name)
{
    introduce(name);
    for (;;) {
        pthread_mutex_lock(&pool.lock);
        while (pool.taken == pool.submitted)
            pthread_cond_wait(&pool.has_work, &pool.lock);
        struct job job = pool.queue[pool.taken++ % QUEUE_SIZE];
        pthread_mutex_unlock(&pool.lock);
        if (!job.run)
            return NULL;

        job.run(job.argument);
        pthread_mutex_lock(&pool.lock);
        if (++pool.finished == pool.submitted)
            pthread_cond_signal(&pool.is_idle);
        zc_plot_int("Jobs in flight", pool.submitted - pool.finished);
        pthread_mutex_unlock(&pool.lock);
    }
}

/* ---- The flock ------------------------------------------------------------------------------ */

enum {
    WIDTH = 960,
    HEIGHT = 540,
    BIRDS_MAX = 2000,
    SQUADS = 3
};

static struct bird {
    float x, y, dx, dy;
    float push_x, push_y;
} birds[BIRDS_MAX];
static int bird_count;
static atomic_int neighbours;

static void spawn(int frame)
{
    ZC_ZONE_AS(zone, "spawn");
    static uint32_t seed = 1;
    int wanted = 1600 + (int)(250 * sin(frame / 9.0) + 100 * sin(frame / 2.0));
    for (; bird_count < wanted; bird_count++)
        birds[bird_count] = (struct bird){.x = (float)(next_random(&seed) % WIDTH),
                                          .y = (float)(next_random(&seed) % HEIGHT)};
    bird_count = wanted;
    zc_zone_value(zone, (uint64_t)bird_count);
}

static void avoid_crowds(int first, int end)
{
    ZC_ZONE_COLOR("avoid", GREEN);
    int near = 0;
    for (struct bird *bird = birds + first; bird < birds + end; bird++) {
        bird->push_x = bird->push_y = 0;
        for (const struct bird *other = birds; other < birds + bird_count; other++) {
            float x = bird->x - other->x, y = bird->y - other->y;
            if (x * x + y * y < 900) {
                bird->push_x += x / (1 + x * x + y * y);
                bird->push_y += y / (1 + x * x + y * y);
                near++;
            }
        }
    }
    neighbours += near;
}

static void follow_wind(int first, int end)
{
    ZC_ZONE_COLOR("wind", BLUE);
    for (struct bird *bird = birds + first; bird < birds + end; bird++) {
        for (int octave = 1; octave <= 48; octave++) {
            bird->push_x += sinf(bird->y * (float)octave / 90) / (float)(4 * octave);
            bird->push_y += cosf(bird->x * (float)octave / 90) / (float)(4 * octave);
        }
    }
}

static void steer_squad(int squad)
{
    int first = bird_count * squad / SQUADS, end = bird_count * (squad + 1) / SQUADS;
    zc_zone zone = ZC_ZONE_BEGIN_COLOR("steer", TEAL);
    zc_zone_textf(zone, "birds %d to %d", first, end - 1);
    avoid_crowds(first, end);
    follow_wind(first, end);
    zc_zone_end(zone);
}

static void move(void)
{
    ZC_ZONE_COLOR("move", GREEN);
    for (struct bird *bird = birds; bird < birds + bird_count; bird++) {
        bird->dx = 0.95f * bird->dx + 0.3f * bird->push_x;
        bird->dy = 0.95f * bird->dy + 0.3f * bird->push_y;
        bird->x = fmodf(bird->x + bird->dx + WIDTH, WIDTH);
        bird->y = fmodf(bird->y + bird->dy + HEIGHT, HEIGHT);
    }
}

static void update(int frame)
{
    ZC_ZONE_COLOR("update", BLUE);
    spawn(frame);
    for (int squad = 0; squad < SQUADS; squad++)
        submit(steer_squad, squad);
    wait_for_jobs();
    move();
    zc_plot("Neighbours per bird", (double)atomic_exchange(&neighbours, 0) / bird_count);
}

/* ---- Drawing -------------------------------------------------------------------------------- */

enum {
    SPRITE = 24,
    BATCH = 500
};

static uint8_t screen[HEIGHT + SPRITE][WIDTH + SPRITE];

static void draw_sky(int frame)
{
    ZC_ZONE_COLOR("sky", BLUE);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++)
            screen[y][x] = (uint8_t)(y / 6 + ((x + frame) ^ y) % 23);
    }
}

static void draw_batch(int first, int end)
{
    ZC_ZONE_COLOR("batch", AMBER);
    for (const struct bird *bird = birds + first; bird < birds + end; bird++) {
        for (int y = 0; y < SPRITE; y++) {
            uint8_t *row = &screen[(int)bird->y + y][(int)bird->x];
            for (int x = 0; x < SPRITE; x++)
                row[x] += (uint8_t)((255 - row[x]) / (1 + hypotf(x - 11.5f, y - 11.5f)));
        }
    }
}

static void draw_birds(void)
{
    ZC_ZONE_COLOR("birds", ROSE);
    for (int first = 0; first < bird_count; first += BATCH)
        draw_batch(first, first + BATCH < bird_count ? first + BATCH : bird_count);
}

static void bloom(int passes)
{
    ZC_ZONE_COLOR("bloom", VIOLET);
    for (int pass = 0; pass < passes; pass++) {
        for (int y = 0; y < HEIGHT; y++) {
            for (int x = 0; x < WIDTH; x++)
                screen[y][x] =
                    (uint8_t)((2 * screen[y][x] + screen[y][x + 1] + screen[y + 1][x]) / 4);
        }
    }
}

static void render(int frame)
{
    ZC_ZONE_COLOR("render", ORANGE);

    /* Every game has a hitch for the profiler to find. */
    bool lightning = frame % 100 == 45;
    if (lightning)
        zc_logf(ZC_SEVERITY_WARNING, 0, "lightning in frame %d: full bloom", frame);
    draw_sky(frame);
    draw_birds();
    bloom(lightning ? 400 : 24);
}

/* ---- Assets, on fibers ---------------------------------------------------------------------- */

enum {
    LOADERS = 2,
    ASSET_MAX = 1 << 19
};

/* A coroutine that takes one step a frame, on whichever worker is free. */
static struct loader {
    const char *fiber;
    uint32_t seed;
    int step;
    zc_zone loading; /* It stays open from the first step to the last. */
    size_t size;
    uint8_t data[ASSET_MAX];
} loaders[LOADERS];
static atomic_long cache_size;

static void read_asset(struct loader *loader)
{
    ZC_ZONE_COLOR("read", AMBER);
    loader->size = ASSET_MAX / 2 + next_random(&loader->seed) % (ASSET_MAX / 2);
    for (size_t i = 0; i < loader->size; i++)
        loader->data[i] = (uint8_t)(next_random(&loader->seed) % 251);
}

static void decode_asset(struct loader *loader)
{
    ZC_ZONE_COLOR("decode", ROSE);
    for (size_t i = 1; i < loader->size; i++)
        loader->data[i] = (uint8_t)((loader->data[i] + loader->data[i - 1]) % 251);
}

static void resume_loader(int index)
{
    static const char *const assets[] = {"forest.mesh", "feathers.tex", "storm.ogg", "cliffs.mesh"};
    struct loader *loader = &loaders[index];
    zc_fiber_enter(loader->fiber);
    if (loader->step++ % 2 == 0) {
        const char *asset = assets[next_random(&loader->seed) % 4];
        loader->loading = ZC_ZONE_BEGIN_COLOR("load asset", VIOLET);
        zc_zone_text(loader->loading, asset, strlen(asset));
        read_asset(loader);
    } else {
        decode_asset(loader);
        zc_zone_end(loader->loading);
        cache_size += (long)loader->size;
    }
    zc_fiber_leave();
}

static void stream_assets(int frame)
{
    for (int i = 0; i < LOADERS && i <= frame; i++)
        submit(resume_loader, i);
    if (cache_size > 8 << 20)
        zc_messagef("asset cache full: evicted %ld KiB", atomic_exchange(&cache_size, 0) >> 10);
    zc_plot_int("Asset cache", cache_size);
}

/* ---- Sound ---------------------------------------------------------------------------------- */

static atomic_bool playing = true;

static void *play(void *samples)
{
    introduce("audio");
    struct timespec tick = {0};
    for (int buffer = 0; playing; buffer++) {
        await_tick(&tick, 512 * 1000000000L / 48000);
        zc_frame_start("Audio buffer");
        zc_zone zone = ZC_ZONE_BEGIN_COLOR("mix", AMBER);
        for (int i = 0; i < 512; i++) {
            float sum = 0;
            for (int voice = 1; voice <= 256; voice++)
                sum += sinf((float)((buffer % 8 * 512 + i) * voice) / 400) / (float)voice;
            ((float *)samples)[i] = sum;
        }
        zc_zone_end(zone);
        zc_frame_end("Audio buffer");
    }
    return NULL;
}

/* ---- The frame loop ------------------------------------------------------------------------- */

static void run_frames(double seconds)
{
    struct timespec tick;
    clock_gettime(CLOCK_MONOTONIC, &tick);
    double end = (double)tick.tv_sec + (double)tick.tv_nsec / 1e9 + seconds;
    zc_frame_mark();
    for (int frame = 0; (double)tick.tv_sec + (double)tick.tv_nsec / 1e9 < end; frame++) {
        update(frame);
        stream_assets(frame);
        render(frame);
        wait_for_jobs();

        zc_zone idle = ZC_ZONE_BEGIN_COLOR("vsync", SLATE);
        await_tick(&tick, 1000000000 / 60);
        zc_zone_end(idle);
        zc_frame_mark();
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

    sem_init(&introduced, 0, 0);
    introduce("main");
    sem_wait(&introduced);
    zc_app_info("Flock, the zonecast example");
    zc_plot_config("Jobs in flight", ZC_PLOT_NUMBER, true, true, 0xffb454);
    zc_plot_config("Neighbours per bird", ZC_PLOT_NUMBER, false, true, 0x4fe0cc);
    zc_plot_config("Asset cache", ZC_PLOT_BYTES, true, true, 0xb79cff);
    for (int i = 0; i < LOADERS; i++) {
        loaders[i].fiber = i ? "loader B" : "loader A";
        loaders[i].seed = (uint32_t)i;
    }

    static char names[WORKERS][16];
    static float samples[512];
    pthread_t workers[WORKERS];
    for (int i = 0; i < WORKERS; i++) {
        snprintf(names[i], sizeof names[i], "worker %d", i + 1);
        workers[i] = start_thread(work, names[i]);
    }
    pthread_t audio = start_thread(play, samples);

    run_frames(seconds);

    for (int i = 0; i < LOADERS; i++) {
        if (loaders[i].step % 2)
            resume_loader(i);
    }
    playing = false;
    pthread_join(audio, NULL);
    for (int i = 0; i < WORKERS; i++)
        submit(NULL, 0);
    for (int i = 0; i < WORKERS; i++)
        pthread_join(workers[i], NULL);
    return 0;
}
