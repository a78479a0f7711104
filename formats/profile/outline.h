/* A call tree as text: a line for each node, heaviest first, indented by its depth. */
#ifndef ZC_FORMATS_PROFILE_OUTLINE_H
#define ZC_FORMATS_PROFILE_OUTLINE_H

#include "formats/outlet.h"
#include "symbols/tree.h"

/* All zeros prints every node, with its total and self ticks as numbers. */
struct zc_outline {
    uint64_t least;    /* Nodes with fewer total ticks are left out. */
    bool is_bottom_up; /* Its self ticks mean nothing, so they are left out. */
    bool omits_folders;
    size_t width;                                         /* Of a column of ticks, at least. */
    int (*show)(char *text, size_t size, uint64_t ticks); /* As snprintf(). */
};

/*
 * Prints a summed tree. Characters that could act on a terminal are escaped. Past 64 levels the
 * depth is a number, so that the text grows no faster than the tree. False if out of memory.
 */
bool zc_outline_print(struct zc_outlet out, const struct zc_tree *tree,
                      const struct zc_outline *style);

#endif
