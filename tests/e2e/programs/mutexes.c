/* Real locks: through <zonecast/mutex.h>, and through Tracy's C ABI. */
#include "puppet.h"

#include <sched.h>
#include <tracy/client/TracyAbi.h>
#include <zonecast/mutex.h>

static struct zc_mutex mutex = ZC_MUTEX_INIT("mutex");
static struct zc_rwlock rwlock = ZC_RWLOCK_INIT("rwlock");
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;

static void try_held_locks(int index, void *context)
{
    (void)index;
    (void)context;
    reply(zc_mutex_trylock(&mutex));
    reply(zc_rwlock_tryrdlock(&rwlock));
    reply(zc_rwlock_trywrlock(&rwlock));
}

/* Answers with the results: three of them EBUSY, then ETIMEDOUT, and the rest 0. */
static void wrappers(char **args)
{
    (void)args;
    reply(zc_mutex_trylock(&mutex));
    reply(zc_rwlock_trywrlock(&rwlock));
    run_threads(1, try_held_locks, NULL);
    reply(zc_cond_timedwait(&condition, &mutex, &(struct timespec){0}));
    reply(zc_mutex_unlock(&mutex));
    reply(zc_rwlock_unlock(&rwlock));
    reply(zc_rwlock_tryrdlock(&rwlock));
    reply(zc_rwlock_rdlock(&rwlock));
    reply(zc_rwlock_unlock(&rwlock));
    reply(zc_rwlock_unlock(&rwlock));
    reply(zc_mutex_destroy(&mutex));
    reply(zc_rwlock_destroy(&rwlock));
}

/* DEPTH */
static void recursive_mutex(char **args)
{
    struct zc_mutex recursive = ZC_MUTEX_INIT("recursive");
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&recursive.native, &attributes);
    pthread_mutexattr_destroy(&attributes);
    for (uint64_t i = number(args[0]); i; i--)
        zc_mutex_lock(&recursive);
    for (uint64_t i = number(args[0]); i; i--)
        zc_mutex_unlock(&recursive);
    zc_mutex_destroy(&recursive);
}

static void take_turn(int index, void *turn)
{
    zc_mutex_lock(&mutex);
    while (*(int *)turn != index)
        zc_cond_wait(&condition, &mutex);
    --*(int *)turn;
    pthread_cond_broadcast(&condition);
    zc_mutex_unlock(&mutex);
}

/* THREADS, which wait on a condition for their turn, last first. */
static void turns(char **args)
{
    int turn = (int)number(args[0]) - 1;
    run_threads(turn + 1, take_turn, &turn);
}

struct contest {
    uint64_t rounds;
    TracyCLockCtx abi_lock;
    pthread_mutex_t abi_mutex;
};

/* Yielding at the worst moments makes a race out of any number of cores. */
static void yield_sometimes(uint64_t round)
{
    if (round % 16 == 0)
        sched_yield();
}

static void contend_once(struct contest *contest, uint64_t round)
{
    zc_mutex_lock(&mutex);
    yield_sometimes(round);
    zc_mutex_unlock(&mutex);

    if (round % 4 == 3)
        zc_rwlock_wrlock(&rwlock);
    else
        zc_rwlock_rdlock(&rwlock);
    yield_sometimes(round + 1);
    yield_sometimes(round + 2);
    zc_rwlock_unlock(&rwlock);

    int32_t wanted = ___tracy_before_lock_lockable_ctx(contest->abi_lock);
    pthread_mutex_lock(&contest->abi_mutex);
    if (wanted)
        ___tracy_after_lock_lockable_ctx(contest->abi_lock);
    pthread_mutex_unlock(&contest->abi_mutex);
    yield_sometimes(round + 3);
    ___tracy_after_unlock_lockable_ctx(contest->abi_lock);
}

static void contend_often(int index, void *context)
{
    struct contest *contest = context;
    (void)index;
    for (uint64_t round = 0; round < contest->rounds; round++)
        contend_once(contest, round);
}

/* THREADS ROUNDS. Each round takes "mutex", "abi" and "rwlock": every fourth to write. */
static void contend(char **args)
{
    static const struct ___tracy_source_location_data location = {"abi", "contend", __FILE__,
                                                                  __LINE__, 0};
    struct contest contest = {number(args[1]), ___tracy_announce_lockable_ctx(&location),
                              PTHREAD_MUTEX_INITIALIZER};
    run_threads((int)number(args[0]), contend_often, &contest);
    ___tracy_terminate_lockable_ctx(contest.abi_lock);
}

static void read_with_all(int index, void *barrier)
{
    (void)index;
    zc_rwlock_rdlock(&rwlock);
    pthread_barrier_wait(barrier);
    zc_rwlock_unlock(&rwlock);
}

/* THREADS, which all hold "rwlock" at once. */
static void readers(char **args)
{
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, (unsigned)number(args[0]));
    run_threads((int)number(args[0]), read_with_all, &barrier);
    pthread_barrier_destroy(&barrier);
}

static void unlock(void *held)
{
    zc_mutex_unlock(held);
}

static void *wait_for_ever(void *held)
{
    static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    zc_mutex_lock(held);
    pthread_cleanup_push(unlock, held);
    pthread_cancel(pthread_self());
    zc_cond_wait(&never, held);
    pthread_cleanup_pop(1);
    return NULL;
}

static void cancelled_wait(char **args)
{
    static struct zc_mutex cancelled = ZC_MUTEX_INIT("cancelled");
    pthread_t thread;
    (void)args;
    pthread_create(&thread, NULL, wait_for_ever, &cancelled);
    pthread_join(thread, NULL);
}

const struct command mutex_commands[] = {
    {"cancelled_wait", cancelled_wait},
    {"wrappers", wrappers},
    {"recursive_mutex", recursive_mutex},
    {"turns", turns},
    {"contend", contend},
    {"readers", readers},
    {0},
};
