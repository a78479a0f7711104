/* From a tree of code addresses, which is quick to add to, to the tree of functions that it means.
 */
#ifndef ZC_CLIENT_SAMPLER_NAMING_H
#define ZC_CLIENT_SAMPLER_NAMING_H

#include "symbols/tree.h"

/* The "function" of a tree that stands for an address, as protocol/stack.h has them. */
uint32_t zc_naming_intern(struct zc_tree *raw, uint64_t address);

/*
 * Adds all of `raw` to the empty tree `named`, with each address replaced by its functions and the
 * samples in order of time. Returns false if something is missing, for lack of memory.
 */
bool zc_naming_translate(struct zc_tree *named, const struct zc_tree *raw);

#endif
