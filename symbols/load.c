#include "symbols/load.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <time.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool held_for_fork __attribute__((tls_model("initial-exec")));

void *zc_load_library(const char *name)
{
    pthread_mutex_lock(&lock);
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    pthread_mutex_unlock(&lock);
    return library;
}

/* The load may itself be waiting, for a lock that the forking thread holds. */
void zc_load_before_fork(void)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec++;
    held_for_fork = pthread_mutex_timedlock(&lock, &deadline) == 0;
}

void zc_load_after_fork_in_parent(void)
{
    if (held_for_fork)
        pthread_mutex_unlock(&lock);
}

void zc_load_after_fork(void)
{
    pthread_mutex_init(&lock, NULL);
}
