#include "client/linux/system.h"

#include "client/clock.h"

#include <dirent.h>
#include <errno.h>
#include <linux/futex.h>
#include <linux/membarrier.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    OWN_THREADS_MAX = 128,
    SECOND = 1000000000
};

_Thread_local bool zc_thread_is_sampler __attribute__((tls_model("initial-exec")));

static cpu_set_t allowed_cpus;

/* Sequentially consistent, as is the count below: none of it is on a hot path. */
static struct own_thread {
    _Atomic bool taken;
    _Atomic uint32_t id;
    _Atomic uint64_t end; /* Of the last thread that had this place. */
    void *(*run)(void *);
    void *argument;
} own_threads[OWN_THREADS_MAX];

/* How many of them are running; and above that, how many have ended. */
static _Atomic uint64_t own_count;
static _Atomic uint64_t cpu_time_of_ended;

void zc_note_allowed_cpus(void)
{
    sched_getaffinity(0, sizeof allowed_cpus, &allowed_cpus);
}

/* The place that has been free for longest, so that a thread is not forgotten as soon as it ends.
 */
static struct own_thread *take_place(void)
{
    for (;;) {
        struct own_thread *oldest = NULL;
        for (struct own_thread *own = own_threads; own != own_threads + OWN_THREADS_MAX; own++) {
            if (!own->taken && (!oldest || own->end < oldest->end))
                oldest = own;
        }
        if (!oldest || !atomic_exchange(&oldest->taken, true))
            return oldest;
    }
}

static void *run_own_thread(void *place)
{
    struct own_thread *own = place;
    own->id = zc_thread_id();
    own_count++;
    void *result = own->run(own->argument);
    cpu_time_of_ended += zc_nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    own_count += (1ULL << 32) - 1;
    own->end = zc_nanoseconds(CLOCK_MONOTONIC);
    own->taken = false;
    return result;
}

int zc_thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    struct own_thread *own = take_place();
    if (!own)
        return -EAGAIN;
    own->id = 0;
    own->run = run;
    own->argument = argument;

    sigset_t all;
    sigset_t hosts;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &hosts);
    int error = pthread_create(thread, NULL, run_own_thread, own);
    pthread_sigmask(SIG_SETMASK, &hosts, NULL);

    /* Afterwards, so that a sandbox which forbids these does not cost us the thread. */
    if (error) {
        own->end = 1;
        own->taken = false;
    } else {
        pthread_setschedparam(*thread, SCHED_OTHER, &(struct sched_param){0});
        pthread_setaffinity_np(*thread, sizeof allowed_cpus, &allowed_cpus);
    }
    return -error;
}

uint32_t zc_thread_id(void)
{
    return (uint32_t)gettid();
}

bool zc_thread_exists(uint32_t id)
{
    return tgkill(getpid(), (pid_t)id, 0) == 0 || errno != ESRCH;
}

const char *zc_thread_system_name(char name[16])
{
    if (gettid() == getpid())
        return "Main thread";
    return prctl(PR_GET_NAME, name) == 0 ? name : "";
}

const char *zc_thread_name_of(uint32_t id, char name[16])
{
    if (id == (uint32_t)getpid())
        return "Main thread";
    char path[48];
    snprintf(path, sizeof path, ZC_THREADS_FOLDER "/%u/comm", id);
    zc_read_text_file(path, name, 16);
    name[strcspn(name, "\n")] = '\0';
    return *name ? name : NULL;
}

bool zc_thread_is_ours(uint32_t id)
{
    for (const struct own_thread *own = own_threads; own != own_threads + OWN_THREADS_MAX; own++) {
        if (!own->taken && !own->end)
            break; /* Places are first taken in order. */
        if (own->id == id && (own->taken || own->end + SECOND > zc_nanoseconds(CLOCK_MONOTONIC)))
            return true;
    }
    return false;
}

clockid_t zc_thread_clock(uint32_t id)
{
    return (clockid_t)(~id << 3 | 6);
}

uint64_t zc_our_cpu_time(void)
{
    uint64_t sum = 0;
    for (const struct own_thread *own = own_threads; own != own_threads + OWN_THREADS_MAX; own++) {
        uint32_t id = own->id;
        struct timespec used;
        if (id && own->taken && clock_gettime(zc_thread_clock(id), &used) == 0)
            sum += (uint64_t)used.tv_sec * SECOND + (uint64_t)used.tv_nsec;
    }
    return sum + cpu_time_of_ended;
}

/* The system calls themselves: opendir() allocates, and sanitizers know one table of descriptors.
 */
void zc_threads_visit(int folder, void (*visit)(void *context, uint32_t id), void *context)
{
    syscall(SYS_lseek, folder, 0L, SEEK_SET);
    _Alignas(struct dirent64) char entries[8192];
    for (long size; (size = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0;) {
        for (const char *at = entries; at < entries + size;) {
            const struct dirent64 *entry = (const void *)at;
            uint32_t id = (uint32_t)strtoul(entry->d_name, NULL, 10);
            if (id && !zc_thread_is_ours(id))
                visit(context, id);
            at += entry->d_reclen;
        }
    }
}

void zc_threads_after_fork(void)
{
    memset(own_threads, 0, sizeof own_threads);
    own_count = cpu_time_of_ended = 0;
}

bool zc_only_our_threads_remain(void)
{
    uint64_t count = own_count;

    /* After the name, which may hold anything, come the main thread's state and 17 more fields. */
    char stat[512];
    zc_read_text_file("/proc/self/stat", stat, sizeof stat);
    const char *field = strrchr(stat, ')');
    if (!field || strncmp(field, ") Z", 3) != 0)
        return false;
    for (int i = 0; field && i < 18; i++)
        field = strchr(field + 1, ' ');

    /* The last is the number of threads, and it counts the main thread even now. */
    return field && strtol(field, NULL, 10) == 1 + (long)(uint32_t)count && count == own_count;
}

void zc_wait_on(_Atomic uint32_t *word, uint32_t value, int milliseconds)
{
    struct timespec timeout = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, &timeout);
}

void zc_wake_waiters(_Atomic uint32_t *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT32_MAX);
}

bool zc_fence_all_threads(void)
{
    return syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0 &&
           syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0;
}
