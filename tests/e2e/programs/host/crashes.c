/* Ways to die. */
#include "../puppet.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>

/* Each keeps its frame and its name, and no sanitizer gets there first. */
#define FATAL static __attribute__((noinline, no_sanitize("address", "thread", "undefined"))) void

static volatile int sink;
static int *volatile nowhere = (int *)16; /* NOLINT(performance-no-int-to-ptr) */

FATAL write_nowhere(char **args)
{
    (void)args;
    *nowhere = 1;
}

FATAL read_past_a_file(char **args)
{
    (void)args;
    sink = *(int *)mmap(NULL, 4096, PROT_READ, MAP_SHARED, memfd_create("empty", 0), 0);
}

FATAL run_nonsense(char **args)
{
    (void)args;
#ifdef __x86_64__
    __asm__ volatile("ud2");
#else
    __asm__ volatile("udf 0");
#endif
}

FATAL hit_a_breakpoint(char **args)
{
    (void)args;
#ifdef __x86_64__
    __asm__ volatile("int3; nop");
#else
    __asm__ volatile("brk 0");
#endif
}

FATAL divide_by_zero(char **args)
{
    (void)args;
    sink = 1000 / sink;
    sink = raise(SIGFPE); /* Division does not trap on AArch64. */
}

FATAL call_abort(char **args)
{
    (void)args;
    abort();
}

FATAL overflow(char **args)
{
    volatile unsigned char frame[512];
    frame[0] = 1;
    if (!sink)
        overflow(args);
    sink = frame[0];
}

FATAL overflow_in_zones(char **args)
{
    volatile unsigned char frame[2048];
    ZC_ZONE("deeper");
    frame[0] = 1;
    if (!sink)
        overflow_in_zones(args);
    sink = frame[0];
}

/* glibc notices with its arena locked. */
FATAL free_twice(char **args)
{
    (void)args;
    void *volatile block = malloc(5000);
    void *volatile neighbour = malloc(5000);
    free(block);
    free(block); /* NOLINT(clang-analyzer-unix.Malloc) */
    free(neighbour);
}

FATAL log_from_nowhere(char **args)
{
    (void)args;
    zc_log(ZC_SEVERITY_INFO, 0, (const char *)nowhere, 100);
    sink = 1;
}

/* An unwinder that follows this crashes too. */
FATAL jump_nowhere(char **args)
{
    (void)args;
    ((void (*)(void))nowhere)();
    sink = 1;
}

static void crash_when_all_are_ready(int index, void *everyone)
{
    (void)index;
    ZC_ZONE("doomed");
    pthread_barrier_wait(everyone);
    write_nowhere(NULL);
}

static void crash_together(char **args)
{
    (void)args;
    pthread_barrier_t everyone;
    pthread_barrier_init(&everyone, NULL, 2);
    run_threads(2, crash_when_all_are_ready, &everyone);
}

const struct command crash_commands[] = {
    {"write_nowhere", write_nowhere},
    {"read_past_a_file", read_past_a_file},
    {"run_nonsense", run_nonsense},
    {"hit_a_breakpoint", hit_a_breakpoint},
    {"divide_by_zero", divide_by_zero},
    {"call_abort", call_abort},
    {"overflow", overflow},
    {"overflow_in_zones", overflow_in_zones},
    {"free_twice", free_twice},
    {"log_from_nowhere", log_from_nowhere},
    {"jump_nowhere", jump_nowhere},
    {"crash_together", crash_together},
    {0},
};
