#include "symbols/load.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdbool.h>
#include <time.h>

/*
 * Only a fork excludes the others. They must not wait for each other: one may be waiting for the
 * loader's lock, which another holds because it is in a constructor.
 */
static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static _Thread_local bool held_for_fork __attribute__((tls_model("initial-exec")));
static _Thread_local struct zc_load_proxy *own_proxy __attribute__((tls_model("initial-exec")));

void zc_load_set_proxy(struct zc_load_proxy *proxy)
{
    own_proxy = proxy;
}

void zc_load_run(void (*load)(void))
{
    if (own_proxy)
        own_proxy->run(own_proxy, load);
    else
        load();
}

void *zc_load_library(const char *name)
{
    pthread_rwlock_rdlock(&lock);
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    pthread_rwlock_unlock(&lock);
    return library;
}

struct held {
    void (*work)(void *context, unsigned long long unloads);
    void *context;
};

static int run_held(struct dl_phdr_info *first, size_t size, void *argument)
{
    (void)size;
    const struct held *held = argument;
    held->work(held->context, first->dlpi_subs);
    return 1;
}

/* dlclose() unmaps under the lock that dl_iterate_phdr() holds, which a child would inherit. */
void zc_load_hold(void (*work)(void *context, unsigned long long unloads), void *context)
{
    pthread_rwlock_rdlock(&lock);
    dl_iterate_phdr(run_held, &(struct held){work, context});
    pthread_rwlock_unlock(&lock);
}

/* The load may itself be waiting, for a lock that the forking thread holds. */
void zc_load_before_fork(void)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec++;
    held_for_fork = pthread_rwlock_timedwrlock(&lock, &deadline) == 0;
}

void zc_load_after_fork_in_parent(void)
{
    if (held_for_fork)
        pthread_rwlock_unlock(&lock);
}

void zc_load_after_fork(void)
{
    pthread_rwlock_init(&lock, NULL);
}
