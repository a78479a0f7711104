/* A call tree as a flame graph: one SVG file that needs nothing else, with zoom and search. */
#ifndef ZC_FORMATS_PROFILE_FLAME_H
#define ZC_FORMATS_PROFILE_FLAME_H

#include "formats/outlet.h"
#include "symbols/tree.h"

struct zc_flame {
    struct zc_text title;
    int (*show)(char *text, size_t size, uint64_t ticks); /* As snprintf(): "12 samples". */
};

/* Draws a summed tree, root at the top and children by name. Returns false if out of memory. */
bool zc_flame_write(struct zc_outlet out, const struct zc_tree *tree, const struct zc_flame *style);

#endif
