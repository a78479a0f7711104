/* A plug-in that profiles its own loading and unloading, during which the loader's lock is held. */
#include "sampled.h"

#include <string.h>

/* A C++ name, so that the demangler is loaded too. */
static void work(void) __asm__("_Z4workv");

APART static void work(void)
{
    struct timespec start;
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
    do {
        for (int i = 0; i < 200000; i++)
            __asm__ volatile("");
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    } while ((now.tv_sec - start.tv_sec) * 1000000000 + now.tv_nsec - start.tv_nsec < 100000000);
}

/* Prints how many ticks work() has. */
__attribute__((constructor, destructor)) static void profile_work(void)
{
    zc_cpu_profile *profile = zc_cpu_profile_start(NULL, 0);
    work();
    zc_cpu_profile_stop(profile);
    unsigned long ticks = 0;
    for (uint32_t i = 0; i < zc_cpu_profile_summarize(profile).node_count; i++) {
        struct zc_cpu_node node = zc_cpu_profile_node(profile, i);
        ticks += strncmp(node.function, "work", 4) == 0 ? node.total_ticks : 0;
    }
    printf("%lu\n", ticks);
    zc_cpu_profile_free(profile);
}

void enter(int count)
{
    (void)count;
}
