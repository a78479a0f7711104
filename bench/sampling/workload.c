/*
 * Usage: sampling-workload BATCHES [perf | timers]
 *
 * Does the same arithmetic again and again, 20 calls and 4 KiB deep. With a mechanism it has
 * zonecast sample it. It answers with the nanoseconds of its median batch and of all of them, the
 * CPU nanoseconds of its other threads meanwhile, and whether it was sampled as it asked.
 */
#include <errno.h>
#include <inttypes.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>

#include <zonecast/sampling.h>

enum {
    DEPTH = 20,
    STEPS = 10000000,
    BATCHES_MAX = 1000
};

static uint64_t nanoseconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* Each step needs the last, so its pace does not depend on where the code or its data lies. */
__attribute__((noinline)) static uint64_t descend(int depth,
                                                  uint64_t state) /* NOLINT(misc-no-recursion) */
{
    char room[176];
    if (depth)
        state = descend(depth - 1, state);
    for (int i = 0; !depth && i < STEPS; i++)
        state = (state ^ state >> 29) * 0xbf58476d1ce4e5b9U;
    __asm__ volatile("" : "+r"(state) : "r"(room) : "memory");
    return state;
}

static bool refuse(uint32_t call)
{
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, code}) == 0;
}

static int by_size(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static uint64_t others_cpu(void)
{
    uint64_t own = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    return nanoseconds(CLOCK_PROCESS_CPUTIME_ID) - own;
}

int main(int argc, char **argv)
{
    size_t count = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;
    if (!count || count > BATCHES_MAX)
        return 2;
    bool is_ready =
        argc < 3 ||
        (refuse(strcmp(argv[2], "perf") == 0 ? SYS_timer_create : SYS_perf_event_open) &&
         zc_sampling_begin());

    /* Symbols are loaded during these. */
    uint64_t state = 1;
    for (int i = 0; i < 15; i++)
        state = descend(DEPTH, state);

    static uint64_t times[BATCHES_MAX];
    uint64_t total = 0;
    uint64_t others = others_cpu();
    for (size_t i = 0; i < count; i++) {
        uint64_t start = nanoseconds(CLOCK_MONOTONIC);
        state = descend(DEPTH, state);
        total += times[i] = nanoseconds(CLOCK_MONOTONIC) - start;
    }
    others = others_cpu() - others;
    qsort(times, count, sizeof *times, by_size);
    printf("%" PRIu64 " %" PRIu64 " %" PRId64 " %d\n", times[count / 2], total, (int64_t)others,
           is_ready);
    return 0;
}
