/* Commands that record much, on many threads, or against the clock. */
#include "puppet.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static int64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

/* Tracy's statistics leave out zones of no length. */
static void take_some_time(void)
{
    for (int64_t start = now(); now() - start < 200;)
        continue;
}

/* COUNT. Each zone's value is its number in the life of the process. */
static void ticks(char **args)
{
    static uint64_t serial;
    for (int left = (int)number(args[0]); left > 0; left--) {
        ZC_ZONE_AS(zone, "tick");
        zc_zone_value(zone, serial++);
    }
}

/* COUNT. The same with a text of 4 KiB that LZ4 cannot shrink, to fill buffers with few events. */
static void noise(char **args)
{
    static uint64_t serial, state = 1;
    char text[4096];
    for (int left = (int)number(args[0]); left > 0; left--) {
        for (size_t i = 0; i < sizeof text; i++) {
            state = state * 6364136223846793005u + 1442695040888963407u;
            text[i] = (char)('0' + (state >> 58));
        }
        ZC_ZONE_AS(zone, "noise");
        zc_zone_value(zone, serial++);
        zc_zone_text(zone, text, sizeof text);
        take_some_time();
    }
}

/* COUNT. Each zone has a location of its own. */
static void locations(char **args)
{
    for (int i = 0, count = (int)number(args[0]); i < count; i++) {
        char name[32];
        ZC_ZONE_DYNAMIC(zone, name, (size_t)snprintf(name, sizeof name, "place %d", i));
        take_some_time();
    }
}

/* MILLISECONDS. Answers with the least and the most that the zone can have lasted. */
static void timed_zone(char **args)
{
    int64_t before_begin = now();
    zc_zone zone = ZC_ZONE_BEGIN("timed");
    int64_t after_begin = now();
    clock_nanosleep(CLOCK_MONOTONIC, 0, &(struct timespec){0, (long)number(args[0]) * 1000000},
                    NULL);
    int64_t before_end = now();
    zc_zone_end(zone);
    int64_t after_end = now();
    reply(before_end - after_begin);
    reply(after_end - before_begin);
}

enum {
    WORKERS = 8,
    FIBERS = 4
};

struct fiber {
    pthread_mutex_t lock;
    char name[16];
    zc_zone task; /* Always open between visits. */
    uint64_t tasks;
};

struct scheduler {
    struct fiber fibers[FIBERS];
    pthread_barrier_t next_round;
    int rounds;
};

static void begin_task(struct fiber *fiber)
{
    fiber->task = ZC_ZONE_BEGIN("task");
    zc_zone_value(fiber->task, fiber->tasks++);
    take_some_time();
}

/* Ends the task that another thread began, and leaves one open for the next. */
static void visit(struct fiber *fiber)
{
    ZC_ZONE("visit");
    pthread_mutex_lock(&fiber->lock);
    zc_fiber_enter(fiber->name);
    {
        ZC_ZONE("step");
        take_some_time();
    }
    zc_zone_end(fiber->task);
    begin_task(fiber);
    zc_fiber_leave();
    pthread_mutex_unlock(&fiber->lock);
}

static void work(int index, void *context)
{
    struct scheduler *scheduler = context;
    char name[32];
    snprintf(name, sizeof name, "worker %d", index);
    zc_thread_name(name);
    ZC_FUNCTION();
    /* In each round two workers contend for each fiber, and neither had it in the round before. */
    for (int round = 0; round < scheduler->rounds; round++) {
        visit(&scheduler->fibers[(index + round) % FIBERS]);
        pthread_barrier_wait(&scheduler->next_round);
    }
}

/* ROUNDS */
static void moving_fibers(char **args)
{
    struct scheduler scheduler = {.rounds = (int)number(args[0])};
    pthread_barrier_init(&scheduler.next_round, NULL, WORKERS);
    for (int i = 0; i < FIBERS; i++) {
        struct fiber *fiber = &scheduler.fibers[i];
        pthread_mutex_init(&fiber->lock, NULL);
        snprintf(fiber->name, sizeof fiber->name, "fiber %d", i);
        zc_fiber_enter(fiber->name);
        begin_task(fiber);
    }
    zc_fiber_leave();

    run_threads(WORKERS, work, &scheduler);

    for (int i = 0; i < FIBERS; i++) {
        zc_fiber_enter(scheduler.fibers[i].name);
        zc_zone_end(scheduler.fibers[i].task);
    }
    zc_fiber_leave();
    pthread_barrier_destroy(&scheduler.next_round);
}

const struct command load_commands[] = {
    {"ticks", ticks},
    {"noise", noise},
    {"locations", locations},
    {"timed_zone", timed_zone},
    {"moving_fibers", moving_fibers},
    {0},
};
