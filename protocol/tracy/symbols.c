#include "protocol/tracy/symbols.h"

#include "protocol/tracy/tracy.h"

uint8_t *zc_tracy_stack_payload(struct zc_tracy *tracy, uint8_t *at, uint32_t stack)
{
    (void)stack;
    at = zc_put64(zc_tracy_record(tracy, at, ZC_T_CALLSTACK_PAYLOAD), 0);
    return zc_put64(zc_put16(at, 8), 1);
}
