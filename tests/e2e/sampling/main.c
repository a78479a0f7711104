#include "sampled.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/perf_event.h>
#include <linux/seccomp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

void fail(const char *what)
{
    fprintf(stderr, "failed: %s\n", what);
    _exit(1);
}

uint64_t cpu_microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

APART void burn(int milliseconds)
{
    for (uint64_t end = cpu_microseconds() + 1000 * (uint64_t)milliseconds;
         cpu_microseconds() < end;) {
        for (int i = 0; i < 200000; i++)
            __asm__ volatile("");
    }
}

APART static void heavy(int milliseconds)
{
    burn(milliseconds);
}

APART static void light(int milliseconds)
{
    burn(milliseconds);
}

APART void split(int milliseconds)
{
    for (int i = 0; i < 2; i++) {
        heavy(milliseconds * 3 / 8);
        light(milliseconds / 8);
    }
}

static void filter(uint32_t call, uint32_t answer)
{
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, answer),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    CHECK(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, code}) == 0);
}

/* As Docker does with 0, as systemd does with 1; and with 2, a filter that allows it. */
static void refuse_perf(int how)
{
    const uint32_t answers[] = {SECCOMP_RET_ERRNO | EPERM, SECCOMP_RET_KILL_PROCESS,
                                SECCOMP_RET_ALLOW};
    filter(SYS_perf_event_open, answers[how]);
}

static void refuse_timers(int unused)
{
    (void)unused;
    filter(SYS_timer_create, SECCOMP_RET_ERRNO | EPERM);
}

static void probe_perf(int unused)
{
    (void)unused;
    struct perf_event_attr event = {.size = sizeof event,
                                    .type = PERF_TYPE_SOFTWARE,
                                    .exclude_kernel = 1,
                                    .inherit = 1,
                                    .inherit_thread = 1};
    CHECK(syscall(SYS_perf_event_open, &event, 0, -1, -1, 0) >= 0);
}

static void become_user(int id)
{
    CHECK(setgid((gid_t)id) == 0 && setuid((uid_t)id) == 0);
}

static void limit_locked_memory(int kibibytes)
{
    const rlim_t bytes = (rlim_t)kibibytes << 10;
    CHECK(setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){bytes, bytes}) == 0);
}

static void limit_descriptors(int count)
{
    CHECK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){(rlim_t)count, (rlim_t)count}) == 0);
}

static void start(int unused)
{
    (void)unused;
    CHECK(zc_start(NULL) == 0);
}

static void stop(int unused)
{
    (void)unused;
    zc_stop();
}

static void set_sampling(int on)
{
    if (on)
        CHECK(zc_sampling_begin());
    else
        zc_sampling_end();
}

static void expect_no_sampling(int unused)
{
    (void)unused;
    CHECK(!zc_sampling_begin());
}

static void set_paused(int on)
{
    if (on) /* NOLINT(bugprone-branch-clone): so they are when disabled. */
        zc_pause();
    else
        zc_resume();
}

/* Says so, and waits for a line. */
static void wait_for_test(int unused)
{
    (void)unused;
    puts("waiting");
    fflush(stdout);
    CHECK(getchar() == '\n');
}

static const struct step main_steps[] = {
    {"burn", burn},
    {"heavy", heavy},
    {"light", light},
    {"split", split},
    {"refuse_perf", refuse_perf},
    {"refuse_timers", refuse_timers},
    {"probe_perf", probe_perf},
    {"user", become_user},
    {"locked_memory", limit_locked_memory},
    {"descriptors", limit_descriptors},
    {"start", start},
    {"stop", stop},
    {"sampling", set_sampling},
    {"no_sampling", expect_no_sampling},
    {"paused", set_paused},
    {"wait", wait_for_test},
    {0},
};

static const struct step *step_named(const char *name)
{
    const struct step *const tables[] = {main_steps, host_steps, profile_steps, stack_steps, NULL};
    for (const struct step *const *table = tables; *table; table++) {
        for (const struct step *step = *table; step->name; step++) {
            if (strcmp(step->name, name) == 0)
                return step;
        }
    }
    fail(name);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        char *number = argv[i];
        const char *name = strsep(&number, "=");
        step_named(name)->run(number ? (int)strtol(number, NULL, 10) : 0);
    }
    return 0;
}
