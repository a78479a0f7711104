/* The calls of Tracy's C ABI that a comparison with its client leaves out. It ends with its input.
 */
#include <stdio.h>
#include <tracy/client/TracyAbi.h>

static const struct ___tracy_source_location_data location = {"named", "function", "file.c", 10, 0};

static uint64_t allocated(void)
{
    return ___tracy_alloc_srcloc(30, "script.lua", 10, "allocated", 9, 0);
}

static void memory(void)
{
    static const char heap[2];
    ___tracy_emit_memory_alloc_callstack(heap, 1, 4, 0);
    ___tracy_emit_memory_free_callstack(heap, 4, 0);
    ___tracy_emit_memory_alloc_callstack_named(heap, 2, 4, 0, "pool");
    ___tracy_emit_memory_free_callstack_named(heap, 4, 0, "pool");
    ___tracy_emit_memory_alloc_callstack_named(heap + 1, 3, 4, 0, "pool");
    ___tracy_emit_memory_discard_callstack("pool", 0, 4);
}

static void gpu(void)
{
    uint64_t at = (uintptr_t)&location;
    ___tracy_emit_gpu_new_context((struct ___tracy_gpu_new_context_data){0, 1, 0, 0, 1});
    ___tracy_emit_gpu_zone_begin_callstack(
        (struct ___tracy_gpu_zone_begin_callstack_data){at, 4, 0, 0});
    ___tracy_emit_gpu_zone_begin_callstack_serial(
        (struct ___tracy_gpu_zone_begin_callstack_data){at, 4, 1, 0});
    ___tracy_emit_gpu_zone_begin_alloc_callstack(
        (struct ___tracy_gpu_zone_begin_callstack_data){allocated(), 4, 2, 0});
    ___tracy_emit_gpu_zone_begin_alloc_callstack_serial(
        (struct ___tracy_gpu_zone_begin_callstack_data){allocated(), 4, 3, 0});
    for (uint16_t query = 4; query < 8; query++)
        ___tracy_emit_gpu_zone_end((struct ___tracy_gpu_zone_end_data){query, 0});
}

int main(void)
{
    TracyCLockCtx lock = ___tracy_announce_lockable_ctx(&location);
    ___tracy_after_try_lock_lockable_ctx(lock, 1);
    ___tracy_after_unlock_lockable_ctx(lock);
    ___tracy_terminate_lockable_ctx(lock);
    memory();
    gpu();
    while (getchar() != EOF)
        continue;
    return 0;
}
