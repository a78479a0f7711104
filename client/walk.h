/* Walks the calling thread's stack. It needs no frame pointers, and never calls malloc. */
#ifndef ZC_CLIENT_WALK_H
#define ZC_CLIENT_WALK_H

#include <stddef.h>
#include <stdint.h>

/*
 * Writes 1 to `depth` addresses as stack.h has them, from the frame that `return_address` lies in.
 * Returns how many. The caller has entered its queue.
 */
size_t zc_walk_stack(uint64_t *addresses, size_t depth, uintptr_t return_address);

#endif
