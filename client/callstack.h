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

/* The address of a frame that is only a label, such as "(truncated)"; or 0 if there is no room. */
uint64_t zc_label_address(const char *label);

#endif
