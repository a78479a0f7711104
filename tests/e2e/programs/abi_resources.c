/* Like abi_events.c, for memory, locks, GPUs and frame images. */
#include <stdio.h>
#include <tracy/client/TracyAbi.h>

static const struct ___tracy_source_location_data named = {"named", "function", "file.c", 10,
                                                           0x123456};
static const struct ___tracy_source_location_data unnamed = {NULL, "just_a_function", "other.c", 20,
                                                             0};

static void memory(void)
{
    static const char pool[] = "pool", arena[] = "arena", other_arena[] = "other arena";
    static const char heap[8];
    ___tracy_emit_memory_alloc(heap, 10, 0);
    ___tracy_emit_memory_alloc(heap + 1, (size_t)1 << 40, 1);
    ___tracy_emit_memory_alloc_callstack(heap + 2, 30, 0, 0);
    ___tracy_emit_memory_alloc_named(heap, 40, 0, pool);
    ___tracy_emit_memory_alloc_callstack_named(heap + 1, 50, 0, 1, pool);
    ___tracy_emit_memory_alloc_named(heap + 2, 60, 1, pool);
    ___tracy_emit_memory_alloc_named(heap, 70, 0, arena);
    ___tracy_emit_memory_alloc_named(heap, 80, 0, other_arena);
    ___tracy_emit_memory_free(heap, 0);
    ___tracy_emit_memory_free_callstack(heap + 2, 0, 1);
    ___tracy_emit_memory_free_named(heap, 0, pool);
    ___tracy_emit_memory_free_callstack_named(heap + 1, 0, 1, pool);
    ___tracy_emit_memory_discard(arena, 0);
    ___tracy_emit_memory_discard_callstack(other_arena, 1, 0);
}

static void take(TracyCLockCtx lock)
{
    if (___tracy_before_lock_lockable_ctx(lock))
        ___tracy_after_lock_lockable_ctx(lock);
}

/* A try-lock that succeeds is left out: Tracy's client breaks its viewer's rules with it. */
static void locks(void)
{
    TracyCLockCtx first = ___tracy_announce_lockable_ctx(&named);
    TracyCLockCtx second = ___tracy_announce_lockable_ctx(&unnamed);
    ___tracy_custom_name_lockable_ctx(second, "custom and no more", 6);
    take(first);
    ___tracy_mark_lockable_ctx(first, &unnamed);
    take(second);
    take(second);
    ___tracy_after_unlock_lockable_ctx(second);
    ___tracy_after_unlock_lockable_ctx(second);
    ___tracy_after_try_lock_lockable_ctx(second, 0);
    ___tracy_after_unlock_lockable_ctx(first);
    ___tracy_terminate_lockable_ctx(first);
}

static uint64_t allocated(void)
{
    return ___tracy_alloc_srcloc_name(30, "script.lua", 10, "f", 1, "allocated", 9, 0x445566);
}

/* The same calls in their plain or their serial form. */
#define USE_GPU(form, gpu)                                                                        \
    ___tracy_emit_gpu_new_context##form(                                                          \
        (struct ___tracy_gpu_new_context_data){1000, 0.5F, gpu, 1, 2});                           \
    ___tracy_emit_gpu_context_name##form(                                                         \
        (struct ___tracy_gpu_context_name_data){gpu, "gpu" #form "!", 3 + (gpu)});                \
    ___tracy_emit_gpu_zone_begin##form(                                                           \
        (struct ___tracy_gpu_zone_begin_data){(uintptr_t)&named, 0, gpu});                        \
    ___tracy_emit_gpu_zone_begin_alloc##form(                                                     \
        (struct ___tracy_gpu_zone_begin_data){allocated(), 1, gpu});                              \
    for (uint16_t query = 2; query < 4; query++)                                                  \
        ___tracy_emit_gpu_zone_end##form((struct ___tracy_gpu_zone_end_data){query, gpu});        \
    for (uint16_t query = 0; query < 4; query++)                                                  \
        ___tracy_emit_gpu_time##form((struct ___tracy_gpu_time_data){2000 + query, query, gpu});  \
    ___tracy_emit_gpu_calibration##form((struct ___tracy_gpu_calibration_data){3000, 1000, gpu}); \
    ___tracy_emit_gpu_new_context##form(                                                          \
        (struct ___tracy_gpu_new_context_data){-5, 2, 200 + (gpu), 0, 1});                        \
    ___tracy_emit_gpu_time_sync##form((struct ___tracy_gpu_time_sync_data){4000, 200 + (gpu)})

static void frame_image(void)
{
    uint32_t pixels[8 * 4];
    for (int i = 0; i < 8 * 4; i++)
        pixels[i] = 0xff0000ff;
    ___tracy_emit_frame_mark(NULL);
    ___tracy_emit_frame_mark(NULL);
    ___tracy_emit_frame_image(pixels, 8, 4, 1, 1);
}

int main(void)
{
    printf("%d\n", ___tracy_connected());
    fflush(stdout);
    getchar();

    memory();
    locks();
    USE_GPU(, 0);
    USE_GPU(_serial, 7);
    frame_image();

    while (getchar() != EOF)
        continue;
    return 0;
}
