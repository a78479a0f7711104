/* Fibers through Tracy's C ABI, where a fiber is known by the address of its name. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <tracy/client/TracyAbi.h>

static char first[] = "twin", second[] = "twin";

static TracyCZoneCtx begin(const char *name)
{
    return ___tracy_emit_zone_begin_alloc(___tracy_alloc_srcloc(1, "f.c", 3, name, 1, 0), 1);
}

static void *resume_first(void *zone)
{
    ___tracy_set_thread_name("helper");
    ___tracy_fiber_enter(first);
    ___tracy_emit_zone_end(begin("c"));
    ___tracy_emit_zone_end(*(TracyCZoneCtx *)zone);
    ___tracy_fiber_leave();
    return NULL;
}

int main(void)
{
    ___tracy_set_thread_name("main");
    ___tracy_fiber_enter(first);
    TracyCZoneCtx moving = begin("a");
    ___tracy_fiber_enter(second);
    ___tracy_emit_zone_end(begin("b"));
    ___tracy_fiber_leave();

    pthread_t thread;
    if (pthread_create(&thread, NULL, resume_first, &moving) != 0)
        abort();
    pthread_join(thread, NULL);
    ___tracy_emit_zone_end(begin("d"));

    while (getchar() != EOF)
        continue;
    return 0;
}
