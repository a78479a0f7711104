#include "client/memory.h"

_Atomic bool zc_memory_recorded;
_Atomic bool zc_memory_traces_us;

void zc_memory_alloc(const void *address, size_t size)
{
    zc_emit_memory(ZC_EV_ALLOC, NULL, address, size, ZC_STACK_GIVEN(0));
}

void zc_memory_free(const void *address)
{
    zc_emit_memory(ZC_EV_FREE, NULL, address, 0, ZC_STACK_GIVEN(0));
}

void zc_memory_alloc_in(const char *pool, const void *address, size_t size, zc_callstack stack)
{
    zc_emit_memory(ZC_EV_ALLOC, pool, address, size, ZC_STACK_GIVEN(stack.handle));
}

void zc_memory_free_in(const char *pool, const void *address, zc_callstack stack)
{
    zc_emit_memory(ZC_EV_FREE, pool, address, 0, ZC_STACK_GIVEN(stack.handle));
}

void zc_memory_discard(const char *pool, zc_callstack stack)
{
    zc_emit_memory(ZC_EV_DISCARD, pool, NULL, 0, ZC_STACK_GIVEN(stack.handle));
}
