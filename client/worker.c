#include "client/worker.h"

#include "client/bell.h"
#include "client/errands.h"
#include "client/linux/system.h"
#include "client/modules.h"
#include "client/sampler/sampler.h"
#include "client/tail.h"
#include "client/tracy/switches.h"
#include "client/unwind_rules.h"
#include "protocol/memory.h"
#include "symbols/load.h"

#include <time.h>

static struct worker {
    pthread_mutex_t lock; /* For all of this. It is never held during any work. */
    pthread_cond_t changed;
    bool running;
    bool stopping;
    const struct zc_names *names;
    uint64_t start;
    struct zc_errand *waiting; /* The oldest first. */
    struct zc_errand *current; /* Null if it has been abandoned. */
} worker = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

/* Called and returns with the lock. */
static void run_next_errand(void)
{
    struct zc_errand *errand = worker.current = worker.waiting;
    const struct zc_names *names = worker.names;
    uint64_t start = worker.start;
    worker.waiting = errand->next;
    pthread_mutex_unlock(&worker.lock);
    zc_errand_run(errand, names, start);
    pthread_mutex_lock(&worker.lock);

    /*
     * Release: the answers are written before the loop sees `done`. An errand is too large for the
     * shared pages, so any thread may free it.
     */
    if (worker.current)
        atomic_store_explicit(&errand->done, true, memory_order_release);
    else
        zc_free(errand, sizeof *errand);
    worker.current = NULL;
    zc_bell_ring();
}

static void *run(void *unused)
{
    (void)unused;
    zc_thread_tail = &zc_muted_tail;
    pthread_setname_np(pthread_self(), "zonecast-symbol");
    pthread_mutex_lock(&worker.lock);
    while (!worker.stopping) {
        if (zc_unwind_rules_wanted()) {
            pthread_mutex_unlock(&worker.lock);
            zc_unwind_rules_load();
            pthread_mutex_lock(&worker.lock);
        } else if (worker.waiting) {
            run_next_errand();
        } else {
            pthread_cond_wait(&worker.changed, &worker.lock);
        }
    }
    worker.running = false;
    pthread_cond_broadcast(&worker.changed);
    pthread_mutex_unlock(&worker.lock);
    return NULL;
}

/* Under the lock. Returns whether there is a thread. */
static bool wake(void)
{
    pthread_t thread;
    worker.stopping = false;
    if (!worker.running && zc_thread_start(&thread, run, NULL) == 0) {
        pthread_detach(thread);
        worker.running = true;
    }
    pthread_cond_broadcast(&worker.changed);
    return worker.running;
}

/* Where the list points to `errand`, or its end if that is not in it. */
static struct zc_errand **link_to(const struct zc_errand *errand)
{
    struct zc_errand **link = &worker.waiting;
    while (*link && *link != errand)
        link = &(*link)->next;
    return link;
}

static bool submit(struct zc_errand *errand)
{
    pthread_mutex_lock(&worker.lock);
    bool running = wake();
    errand->next = NULL;
    if (running)
        *link_to(NULL) = errand;
    pthread_mutex_unlock(&worker.lock);
    return running;
}

static void abandon(struct zc_errand *errand)
{
    pthread_mutex_lock(&worker.lock);
    struct zc_errand **link = link_to(errand);
    if (*link)
        *link = errand->next;
    if (worker.current == errand)
        worker.current = NULL;
    else
        zc_free(errand, sizeof *errand);
    pthread_mutex_unlock(&worker.lock);
}

void zc_worker_attach(struct zc_capture *capture)
{
    static const struct zc_resolver resolver = {submit, abandon};
    capture->resolver = &resolver;
    zc_modules_init(capture->names);
    zc_errands_withhold_code(zc_tracy_switch("TRACY_NO_CODE_TRANSFER"));
    pthread_mutex_lock(&worker.lock);
    worker.names = capture->names;
    worker.start = capture->process.start_unix / 1000000000;
    pthread_mutex_unlock(&worker.lock);
}

void zc_worker_attend(void)
{
    if (!zc_unwind_rules_wanted())
        return;
    pthread_mutex_lock(&worker.lock);
    wake();
    pthread_mutex_unlock(&worker.lock);
}

/* The thread may be waiting for the loader's lock or malloc's, which whoever stops us may hold. */
void zc_worker_stop(void)
{
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec++;
    pthread_mutex_lock(&worker.lock);
    worker.stopping = true;
    pthread_cond_broadcast(&worker.changed);
    while (worker.running &&
           pthread_cond_clockwait(&worker.changed, &worker.lock, CLOCK_MONOTONIC, &deadline) == 0)
        continue;
    pthread_mutex_unlock(&worker.lock);
}

void zc_worker_after_fork(void)
{
    worker =
        (struct worker){.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    zc_threads_after_fork();
    zc_errands_after_fork();
    zc_modules_after_fork();
    zc_load_after_fork();
    zc_unwind_rules_after_fork();
    zc_sampler_after_fork();
}
