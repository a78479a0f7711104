#include "client/callstack.h"

#include "client/emit.h"

uint32_t zc_capture_stack(int depth, const void *return_address)
{
    uint64_t address = (uintptr_t)return_address;
    return depth > 0 ? zc_intern_text((struct zc_text){(const char *)&address, sizeof address}) : 0;
}

zc_callstack zc_callstack_capture(int depth)
{
    struct zc_queue *queue = zc_enter(ZC_EV_ZONE_BEGIN);
    if (!queue)
        return (zc_callstack){0};
    zc_callstack stack = {zc_capture_stack(depth, __builtin_return_address(0))};
    zc_leave(queue);
    return stack;
}

zc_callstack zc_callstack_of(const struct zc_source *frames, size_t count)
{
    (void)frames, (void)count;
    return (zc_callstack){0};
}
