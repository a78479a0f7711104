/* Finds the node of a call tree for each stack of a recording whose symbols have all been read. */
#ifndef ZC_CLI_REPORT_PATHS_H
#define ZC_CLI_REPORT_PATHS_H

#include "protocol/decoder.h"
#include "symbols/tree.h"

/* All zeros, with the first two set, is ready for use. */
struct paths {
    struct zc_tree *tree;
    const struct zc_decoder *decoder;

    struct zc_map nodes;        /* As uint32_t, by stack. */
    struct zc_map addresses;    /* Where in `functions` each one's list starts, as size_t. */
    struct zc_buffer functions; /* Lists of uint32_t: a count, then those, innermost first. */
    struct zc_buffer chain;     /* Scratch space. */
};

/* An inlined function is a node of its own. What is no stack gives the root. */
uint32_t paths_node(struct paths *paths, uint32_t stack);
void paths_free(struct paths *paths);

#endif
