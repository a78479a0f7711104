/* Time, chance and threads. */
#include "game.h"

#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

/* Sleeps until one period after the last tick. A tick that is late starts a new rhythm. */
void await_tick(int64_t *tick, int64_t period)
{
    int64_t time = now();
    *tick = *tick + period > time ? *tick + period : time;
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME,
                    &(struct timespec){*tick / 1000000000, *tick % 1000000000}, NULL);
}

uint32_t next_random(uint32_t *state)
{
    *state = *state * 1664525 + 1013904223;
    return *state >> 8;
}

struct launch {
    const char *name;
    void (*run)(void);
    sem_t introduced;
};

static void *begin_thread(void *argument)
{
    struct launch *launch = argument;
    void (*run)(void) = launch->run;
    zc_thread_name(launch->name);
    zc_messagef("%s is up", launch->name);
    zc_flush();
    sem_post(&launch->introduced);
    run();
    return NULL;
}

/* One at a time, since the viewer lists threads in the order in which it hears of them. */
pthread_t start_thread(const char *name, void (*run)(void))
{
    struct launch launch = {.name = name, .run = run};
    pthread_t thread;
    sem_init(&launch.introduced, 0, 0);
    zc_flush();
    if (pthread_create(&thread, NULL, begin_thread, &launch) != 0) {
        fputs("game: cannot start a thread\n", stderr);
        exit(1);
    }
    sem_wait(&launch.introduced);
    sem_destroy(&launch.introduced);
    return thread;
}
