/* A pool of workers. Shows a lock, and a plot. */
#include "game.h"

#include <zonecast/mutex.h>

enum {
    WORKERS = 3,
    QUEUE_SIZE = 64
};

struct job {
    void (*run)(int argument);
    int argument;
};

static struct {
    struct zc_mutex lock;
    pthread_cond_t has_work, is_idle;
    struct job queue[QUEUE_SIZE];
    unsigned submitted, taken, finished;
    pthread_t workers[WORKERS];
} pool = {.lock = ZC_MUTEX_INIT("job queue"),
          .has_work = PTHREAD_COND_INITIALIZER,
          .is_idle = PTHREAD_COND_INITIALIZER};

/* A null `run` ends the worker that takes it. */
void jobs_submit(void (*run)(int), int argument)
{
    zc_mutex_lock(&pool.lock);
    pool.queue[pool.submitted++ % QUEUE_SIZE] = (struct job){run, argument};
    zc_plot_int("Jobs in flight", pool.submitted - pool.finished);
    zc_mutex_unlock(&pool.lock);
    pthread_cond_signal(&pool.has_work);
}

void jobs_wait(void)
{
    ZC_ZONE_COLOR("wait for jobs", SLATE);
    zc_mutex_lock(&pool.lock);
    while (pool.finished != pool.submitted)
        zc_cond_wait(&pool.is_idle, &pool.lock);
    zc_mutex_unlock(&pool.lock);
}

static void work(void)
{
    for (;;) {
        zc_mutex_lock(&pool.lock);
        while (pool.taken == pool.submitted)
            zc_cond_wait(&pool.has_work, &pool.lock);
        struct job job = pool.queue[pool.taken++ % QUEUE_SIZE];
        zc_mutex_unlock(&pool.lock);
        if (!job.run)
            return;

        job.run(job.argument);
        zc_mutex_lock(&pool.lock);
        if (++pool.finished == pool.submitted)
            pthread_cond_signal(&pool.is_idle);
        zc_plot_int("Jobs in flight", pool.submitted - pool.finished);
        zc_mutex_unlock(&pool.lock);
    }
}

void jobs_start(void)
{
    static const char *const names[WORKERS] = {"worker 1", "worker 2", "worker 3"};
    zc_plot_config("Jobs in flight", ZC_PLOT_NUMBER, true, true, 0xffb454);
    for (int i = 0; i < WORKERS; i++)
        pool.workers[i] = start_thread(names[i], work);
}

void jobs_stop(void)
{
    for (int i = 0; i < WORKERS; i++)
        jobs_submit(NULL, 0);
    for (int i = 0; i < WORKERS; i++)
        pthread_join(pool.workers[i], NULL);
}
