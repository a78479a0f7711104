#include "client/linux/system.h"

#include <errno.h>
#include <linux/futex.h>
#include <linux/membarrier.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static cpu_set_t allowed_cpus;

void zc_note_allowed_cpus(void)
{
    sched_getaffinity(0, sizeof allowed_cpus, &allowed_cpus);
}

int zc_thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    sigset_t all;
    sigset_t hosts;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &hosts);
    int error = pthread_create(thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &hosts, NULL);

    /* Afterwards, so that a sandbox which forbids these does not cost us the thread. */
    if (!error) {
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

bool zc_thread_is_last(int helpers)
{
    /* After the name, which may hold anything, come the main thread's state and 17 more fields. */
    char stat[512];
    zc_read_text_file("/proc/self/stat", stat, sizeof stat);
    const char *field = strrchr(stat, ')');
    if (!field || strncmp(field, ") Z", 3) != 0)
        return false;
    for (int i = 0; field && i < 18; i++)
        field = strchr(field + 1, ' ');

    /* The last is the number of threads, and it counts the main thread even now. */
    return field && strtol(field, NULL, 10) == 2 + helpers;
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
