#include "client/memory.h"
#include "client/tracy/abi.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are Tracy's. */

#define SECURE int32_t secure __attribute__((unused))

void ___tracy_emit_memory_alloc(const void *address, size_t size, SECURE)
{
    zc_memory_alloc(address, size);
}

void ___tracy_emit_memory_free(const void *address, SECURE)
{
    zc_memory_free(address);
}

void ___tracy_emit_memory_alloc_named(const void *address, size_t size, SECURE, const char *pool)
{
    zc_memory_alloc_in(pool, address, size, (zc_callstack){0});
}

void ___tracy_emit_memory_free_named(const void *address, SECURE, const char *pool)
{
    zc_memory_free_in(pool, address, (zc_callstack){0});
}

void ___tracy_emit_memory_discard(const char *pool, SECURE)
{
    zc_memory_discard(pool, (zc_callstack){0});
}

void ___tracy_emit_memory_alloc_callstack(const void *address, size_t size, int32_t depth, SECURE)
{
    zc_emit_memory(ZC_EV_ALLOC, NULL, address, size, ZC_STACK_HERE(depth));
}

void ___tracy_emit_memory_free_callstack(const void *address, int32_t depth, SECURE)
{
    zc_emit_memory(ZC_EV_FREE, NULL, address, 0, ZC_STACK_HERE(depth));
}

void ___tracy_emit_memory_alloc_callstack_named(const void *address, size_t size, int32_t depth,
                                                SECURE, const char *pool)
{
    zc_emit_memory(ZC_EV_ALLOC, pool, address, size, ZC_STACK_HERE(depth));
}

void ___tracy_emit_memory_free_callstack_named(const void *address, int32_t depth, SECURE,
                                               const char *pool)
{
    zc_emit_memory(ZC_EV_FREE, pool, address, 0, ZC_STACK_HERE(depth));
}

void ___tracy_emit_memory_discard_callstack(const char *pool, SECURE, int32_t depth)
{
    zc_emit_memory(ZC_EV_DISCARD, pool, NULL, 0, ZC_STACK_HERE(depth));
}

/* NOLINTEND(bugprone-reserved-identifier) */
