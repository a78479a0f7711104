/* Commands that run others again and again, or in the background; and crowds of threads. */
#include "../puppet.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    JOBS_MAX = 16,
    WORDS_MAX = 8,
    CROWD_MAX = 2000
};

static struct job {
    pthread_t thread;
    char texts[WORDS_MAX][32];
    char *words[WORDS_MAX + 1];
} jobs[JOBS_MAX];

static int job_count;

static void *run_job(void *words)
{
    run_command(words);
    return NULL;
}

/* COMMAND, which must not answer. */
static void spawn(char **args)
{
    struct job *job = &jobs[job_count++];
    *job = (struct job){0};
    for (int i = 0; args[i]; i++) {
        snprintf(job->texts[i], sizeof job->texts[i], "%s", args[i]);
        job->words[i] = job->texts[i];
    }
    if (pthread_create(&job->thread, NULL, run_job, job->words) != 0)
        die("spawn", args[0]);
}

static void join(char **args)
{
    (void)args;
    while (job_count)
        pthread_join(jobs[--job_count].thread, NULL);
}

/* COUNT COMMAND */
static void repeat(char **args)
{
    for (uint64_t left = number(args[0]); left; left--)
        run_command(args + 1);
}

/* COUNT. Nothing but begins and ends, which all have one size. */
static void bare_zones(char **args)
{
    for (uint64_t left = number(args[0]); left; left--) {
        ZC_ZONE("bare");
    }
}

/* COUNT. The same within a zone, so that the ends fall where the begins did. */
static void nested_zones(char **args)
{
    ZC_ZONE("outer");
    bare_zones(args);
}

/* Numbered zones and all else that takes a slow path, until the process ends. */
static void emit_forever(char **args)
{
    (void)args;
    for (uint64_t serial = 0;; serial++) {
        char name[32];
        ZC_ZONE_AS(zone, "forever");
        zc_zone_value(zone, serial);
        snprintf(name, sizeof name, "plot %d", (int)(serial % 1000));
        zc_plot(name, 1);
        usleep(500);
    }
}

/* COUNT. Distinct ones. */
static void messages(char **args)
{
    static int serial;
    for (uint64_t left = number(args[0]); left; left--)
        zc_messagef("m%d", serial++);
}

static void *idle(void *everyone)
{
    ZC_ZONE("idle");
    pthread_barrier_wait(everyone);
    return NULL;
}

/* COUNT. All are alive at once. */
static void idle_threads(char **args)
{
    static pthread_t crowd[CROWD_MAX];
    int count = (int)number(args[0]);
    pthread_barrier_t everyone;
    pthread_attr_t small;
    pthread_barrier_init(&everyone, NULL, (unsigned)count);
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 256 << 10);
    for (int i = 0; i < count; i++) {
        if (pthread_create(&crowd[i], &small, idle, &everyone) != 0)
            die("pthread_create", args[0]);
    }
    for (int i = 0; i < count; i++)
        pthread_join(crowd[i], NULL);
    pthread_attr_destroy(&small);
    pthread_barrier_destroy(&everyone);
}

struct relay {
    _Atomic int turn;
    int frames;
};

/* It spins, since a system call would order the clock reads by itself. */
static void run_leg(int index, void *context)
{
    struct relay *relay = context;
    for (int i = 0; i < relay->frames; i++) {
        for (int spins = 1; atomic_load_explicit(&relay->turn, memory_order_acquire) != index;) {
            if (spins++ % 4096 == 0)
                usleep(1);
        }
        (index ? zc_frame_end : zc_frame_start)("relay");
        atomic_store_explicit(&relay->turn, !index, memory_order_release);
    }
}

/* COUNT. One thread starts each frame, and another ends it. */
static void relay_frames(char **args)
{
    run_threads(2, run_leg, &(struct relay){.frames = (int)number(args[0])});
}

const struct command thread_commands[] = {
    {"spawn", spawn},
    {"join", join},
    {"repeat", repeat},
    {"bare_zones", bare_zones},
    {"nested_zones", nested_zones},
    {"emit_forever", emit_forever},
    {"messages", messages},
    {"idle_threads", idle_threads},
    {"relay_frames", relay_frames},
    {0},
};
