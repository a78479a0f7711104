/* Everything at once, on 8 threads, and all of it correct. test_stress.py has the counts. */
#include "puppet.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <tracy/client/TracyAbi.h>
#include <zonecast/mutex.h>

enum {
    THREADS = 8,
    ROUNDS_PER_FRAME = 50
};

struct stress {
    uint64_t rounds;
    struct zc_mutex mutex;
    struct zc_rwlock rwlock;
    pthread_mutex_t abi_mutex;
    TracyCLockCtx abi_lock;
    zc_gpu gpu;
    void *_Atomic mailbox; /* A block for whichever thread comes next to free. */
};

static void post(struct stress *stress, void *block)
{
    block = atomic_exchange(&stress->mailbox, block);
    zc_memory_free(block);
    free(block);
}

static void use_memory(struct stress *stress, int index, uint64_t round)
{
    size_t size = 16 + round % 64;
    void *block = malloc(size);
    zc_memory_alloc_in(NULL, block, size, zc_callstack_capture(round % 2 ? 8 : 0));
    post(stress, block);

    char arena[16];
    snprintf(arena, sizeof arena, "arena %d", index);
    zc_memory_alloc_in(arena, address(64 + 64 * (round % 10)), 64, (zc_callstack){0});
    if (round % 10 == 9)
        zc_memory_discard(arena, zc_callstack_capture(4));
}

static void use_locks(struct stress *stress, uint64_t round)
{
    zc_mutex_lock(&stress->mutex);
    ZC_LOCK_MARK(&stress->mutex.lock);
    zc_fiber_enter("fiber");
    zc_zone_end(ZC_ZONE_BEGIN("step"));
    zc_fiber_leave();
    if (round % 8 == 0)
        sched_yield();
    zc_mutex_unlock(&stress->mutex);

    if (round % 5 == 0)
        zc_rwlock_wrlock(&stress->rwlock);
    else
        zc_rwlock_rdlock(&stress->rwlock);
    if (round % 8 == 1)
        sched_yield();
    zc_rwlock_unlock(&stress->rwlock);

    int32_t wanted = ___tracy_before_lock_lockable_ctx(stress->abi_lock);
    pthread_mutex_lock(&stress->abi_mutex);
    if (wanted)
        ___tracy_after_lock_lockable_ctx(stress->abi_lock);
    pthread_mutex_unlock(&stress->abi_mutex);
    if (round % 8 == 2)
        sched_yield();
    ___tracy_after_unlock_lockable_ctx(stress->abi_lock);
}

static void use_gpu(struct stress *stress, int index, uint64_t round)
{
    static const struct zc_source source = {.name = "draw", .name_size = 4};
    uint16_t query = (uint16_t)(2 * index);
    zc_callstack stack = zc_callstack_capture(round % 2 ? 4 : 0);
    zc_gpu_zone_end(zc_gpu_zone_begin_with(stress->gpu, query, &source, stack), query + 1);
    zc_gpu_time(stress->gpu, query, (int64_t)(1000 * round + 100));
    zc_gpu_time(stress->gpu, query + 1, (int64_t)(1000 * round + 600));
}

static void end_frame(void)
{
    static const uint32_t pixels[16 * 16];
    static const struct zc_source script = {
        .function = "tick", .function_size = 4, .file = "game.lua", .file_size = 8, .line = 3};
    zc_frame_image(pixels, 16, 16, 0, false);
    zc_log_with(ZC_SEVERITY_WARNING, 0, "frame", 5, zc_callstack_of(&script, 1));
    zc_frame_mark();
}

static void work(int index, void *context)
{
    struct stress *stress = context;
    zc_section section = zc_section_begin(1, "shift");
    for (uint64_t round = 0; round < stress->rounds; round++) {
        ZC_ZONE_CALLSTACK("round", 8);
        ZC_ZONE_AS(zone, "work");
        zc_zone_value(zone, round);
        use_memory(stress, index, round);
        use_locks(stress, round);
        use_gpu(stress, index, round);
        zc_plot_int("round", (int64_t)round);
        if (index == 0 && round % ROUNDS_PER_FRAME == 0)
            end_frame();
    }
    zc_log_with(ZC_SEVERITY_INFO, 0, "done", 4, zc_callstack_capture(8));
    zc_section_end(section);
}

static void ignore(void *context, int32_t value)
{
    (void)context;
    (void)value;
}

/* ROUNDS, a multiple of 50. */
static void stress(char **args)
{
    static const struct ___tracy_source_location_data location = {"abi", "stress", __FILE__,
                                                                  __LINE__, 0};
    struct stress stress = {
        .rounds = number(args[0]),
        .mutex = ZC_MUTEX_INIT("mutex"),
        .rwlock = ZC_RWLOCK_INIT("rwlock"),
        .abi_mutex = PTHREAD_MUTEX_INITIALIZER,
        .abi_lock = ___tracy_announce_lockable_ctx(&location),
        .gpu = zc_gpu_new("gpu", ZC_GPU_WEBGPU, 0, 1, false),
    };
    zc_section_category(1, "shifts");
    zc_parameter("button", ZC_PARAMETER_BUTTON, 1, ignore, NULL);
    run_threads(THREADS, work, &stress);
    post(&stress, NULL);
    zc_mutex_destroy(&stress.mutex);
    zc_rwlock_destroy(&stress.rwlock);
    ___tracy_terminate_lockable_ctx(stress.abi_lock);
}

const struct command stress_commands[] = {
    {"stress", stress},
    {0},
};
