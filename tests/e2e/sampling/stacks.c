/* Stacks that are hard to unwind, and places that are dangerous to interrupt. */
#include "sampled.h"

#include <alloca.h>
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>

static volatile int handler_time;

APART static void handler(int signal)
{
    (void)signal;
    burn(handler_time);
}

APART static void in_handler(int milliseconds)
{
    handler_time = milliseconds;
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handler}, NULL);
    raise(SIGUSR1);
}

/* GCC finds this one's caller through a pointer that is stored in the frame. */
APART static void realigned(int milliseconds)
{
    _Alignas(128) char fixed[128];
    char *varying = alloca((size_t)milliseconds);
    __asm__ volatile("" : : "r"(fixed), "r"(varying) : "memory");
    burn(milliseconds);
}

APART static void large_frame(int kibibytes)
{
    char *room = alloca((size_t)kibibytes << 10);
    __asm__ volatile("" : : "r"(memset(room, 1, (size_t)kibibytes << 10)) : "memory");
    burn(40);
}

APART static void recurse(int depth) /* NOLINT(misc-no-recursion) */
{
    if (depth > 1)
        recurse(depth - 1);
    else
        burn(40);
}

static uint64_t next_random(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return state >> 20;
}

/* Two calls, so that each sample has a stack that no other has. */
APART static void wander(int depth) /* NOLINT(misc-no-recursion) */
{
    if (!depth) {
        for (int i = 0; i < 50000; i++)
            __asm__ volatile("");
    } else if (next_random() & 1024) {
        wander(depth - 1);
        __asm__ volatile("nop");
    } else {
        __asm__ volatile("nop; nop");
        wander(depth - 1);
    }
}

static void many_stacks(int milliseconds)
{
    for (uint64_t end = cpu_microseconds() + 1000 * (uint64_t)milliseconds;
         cpu_microseconds() < end;)
        wander(240);
}

APART static void zone_with_stack(int unused)
{
    (void)unused;
    ZC_ZONE_CALLSTACK("marked", 8);
}

#ifdef __x86_64__
/* Counts down with the given stack and frame pointers, in code whose table knows of neither. */
APART static void count_on(void *sp, uint64_t fp)
{
    __asm__ volatile("mov %%rsp, %%r12; mov %%rbp, %%r13; mov %0, %%rsp; mov %1, %%rbp;"
                     "mov $300000, %%ecx; 1: dec %%ecx; jnz 1b;"
                     "mov %%r12, %%rsp; mov %%r13, %%rbp"
                     :
                     : "D"(sp), "S"(fp)
                     : "rcx", "r12", "r13", "memory", "cc");
}

/* Its words point into code of all kinds, into itself, and anywhere. Nothing is mapped above it. */
static void garbage_stack(int milliseconds)
{
    enum {
        WORDS = 8192
    };
    uint64_t *words = mmap(NULL, sizeof *words * WORDS + 4096, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(words != MAP_FAILED && mprotect(words + WORDS, 4096, PROT_NONE) == 0);
    const uint64_t bases[] = {
        (uintptr_t)realigned, (uintptr_t)dlsym(RTLD_DEFAULT, "sigaction") - 256,
        (uintptr_t)dlsym(RTLD_DEFAULT, "qsort"), (uintptr_t)(words + WORDS - 512)};
    for (uint64_t end = cpu_microseconds() + 1000 * (uint64_t)milliseconds;
         cpu_microseconds() < end;) {
        for (size_t i = WORDS - 1024; i < WORDS; i++)
            words[i] = next_random() % 8 ? bases[next_random() % 4] + next_random() % 512
                                         : next_random() << 20;
        count_on(words + WORDS - next_random() % 1024, words[WORDS - 1]);
    }
}

/* mov ecx, 300000; dec ecx; jnz back; between the usual prologue and epilogue. */
APART static void generated_code(int milliseconds)
{
    static const uint8_t code[] = {0x55, 0x48, 0x89, 0xe5, 0xb9, 0xe0, 0x93, 0x04,
                                   0x00, 0xff, 0xc9, 0x75, 0xfc, 0x5d, 0xc3};
    void *page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(page != MAP_FAILED &&
          mprotect(memcpy(page, code, sizeof code), 4096, PROT_READ | PROT_EXEC) == 0);
    for (uint64_t end = cpu_microseconds() + 1000 * (uint64_t)milliseconds;
         cpu_microseconds() < end;)
        ((void (*)(void))page)();
}
#endif

/* PLUG_INS has two that are loaded at one address in turn, and whose frames differ. */
APART static void run_plug_in(const char *name, int count)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.so", getenv("PLUG_INS"), name);
    void *library = dlopen(path, RTLD_NOW);
    CHECK(library);
    ((void (*)(int))dlsym(library, "enter"))(count);
    dlclose(library);
}

APART static void call_first(int count)
{
    run_plug_in("sampling_first", count);
}

APART static void call_other(int count)
{
    run_plug_in("sampling_other", count);
}

static void self_profiling_plug_in(int unused)
{
    run_plug_in("sampling_self", unused);
}

static void plug_ins(int milliseconds)
{
    for (uint64_t end = cpu_microseconds() + 1000 * (uint64_t)milliseconds;
         cpu_microseconds() < end;) {
        call_first((int)(next_random() % 300000000));
        call_other((int)(next_random() % 300000000));
    }
}

APART static void in_libraries(int milliseconds)
{
    for (uint64_t end = cpu_microseconds() + 1000 * (uint64_t)milliseconds;
         cpu_microseconds() < end;) {
        void *blocks[200];
        for (size_t i = 0; i < 200; i++)
            blocks[i] = malloc(next_random() % 20000 + 1);
        for (size_t i = 0; i < 200; i++)
            free(blocks[i]);
        for (int i = 0; i < 20; i++)
            CHECK(backtrace(blocks, 200) > 2);
        call_first(1);
    }
}

static int burn_under_lock(struct dl_phdr_info *info, size_t size, void *milliseconds)
{
    /* Near the end of the address space, as without ASLR, samples are too small to fill a ring. */
    volatile char far_from_the_top[64 << 10];
    far_from_the_top[0] = 1;
    (void)info, (void)size;
    burn(*(int *)milliseconds);
    return far_from_the_top[0];
}

/* The sampler's thread needs the loader's lock for each sample. */
static void stall_sampler(int milliseconds)
{
    dl_iterate_phdr(burn_under_lock, &milliseconds);
}

static int switch_under_lock(struct dl_phdr_info *info, size_t size, void *milliseconds)
{
    burn_under_lock(info, size, milliseconds);
    prctl(PR_SET_TIMERSLACK, 1);
    for (int i = 0; i < 10000; i++)
        nanosleep(&(struct timespec){0, 20000}, NULL);
    return 1;
}

static void stall_sampler_and_switch(int milliseconds)
{
    dl_iterate_phdr(switch_under_lock, &milliseconds);
}

const struct step stack_steps[] = {
    {"in_handler", in_handler},
    {"realigned", realigned},
    {"large_frame", large_frame},
    {"recurse", recurse},
    {"many_stacks", many_stacks},
    {"zone_with_stack", zone_with_stack},
#ifdef __x86_64__
    {"garbage_stack", garbage_stack},
    {"generated_code", generated_code},
#endif
    {"plug_ins", plug_ins},
    {"in_libraries", in_libraries},
    {"stall_sampler", stall_sampler},
    {"stall_sampler_and_switch", stall_sampler_and_switch},
    {"self_profiling_plug_in", self_profiling_plug_in},
    {0},
};
