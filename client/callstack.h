/* Call stacks of the calling thread, as the string handles that events carry. */
#ifndef ZC_CLIENT_CALLSTACK_H
#define ZC_CLIENT_CALLSTACK_H

#include <stdint.h>

/*
 * The innermost `depth` frames, from the one that `return_address` lies in: an API function passes
 * its __builtin_return_address(0). The caller has entered its queue. Returns 0 if `depth` is not
 * positive.
 */
uint32_t zc_capture_stack(int depth, const void *return_address);

#endif
