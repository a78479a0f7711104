/*
 * The call tree. A node is a path of calls, and ticks are whatever is counted along it: samples,
 * nanoseconds or bytes. Nothing recurses, so a path may have any depth.
 *
 * It asks protocol/memory.h only for whole pages, so any one thread at a time may use a tree.
 */
#ifndef ZC_SYMBOLS_TREE_H
#define ZC_SYMBOLS_TREE_H

#include "protocol/buffer.h"
#include "protocol/text.h"

enum {
    ZC_TREE_ROOT = 0 /* Its node, and its function, "(root)". As a link, it means none. */
};

/* Two frames are the same function if all three match. */
struct zc_tree_function {
    struct zc_text name;
    struct zc_text file; /* Empty if unknown. */
    uint32_t line;       /* The function's, from 1; or 0 if unknown. */
};

/* Nodes are numbered as they are made, so a parent's number is below its children's. */
struct zc_tree_node {
    uint32_t function;
    uint32_t parent;
    uint32_t first_child; /* In order of first appearance. */
    uint32_t last_child;
    uint32_t next_sibling;
    uint32_t depth;
    uint64_t self;
    uint64_t total; /* As of the last zc_tree_sum(). */
};

struct zc_tree_sample {
    uint64_t time;
    uint32_t node;
};

struct zc_tree_index {
    struct zc_tree_slot *slots;
    size_t capacity;
    size_t count;
};

struct zc_tree {
    bool keeps_samples;
    bool failed; /* Memory ran out, so some ticks are with a caller, or some samples are missing. */
    struct zc_buffer nodes, samples, functions, texts;
    struct zc_tree_index node_index, function_index, text_index;
};

/* Makes a tree that has only its root. Returns false, with nothing to free, if out of memory. */
bool zc_tree_init(struct zc_tree *tree, bool keeps_samples);
void zc_tree_free(struct zc_tree *tree);

/* ---- Building ------------------------------------------------------------------------------- */

/* A function's number in this tree, which copies the texts. 0 if out of memory. */
uint32_t zc_tree_intern(struct zc_tree *tree, const struct zc_tree_function *function);

/* A child, or 0 if there is none for that function. */
uint32_t zc_tree_find(const struct zc_tree *tree, uint32_t parent, uint32_t function);

/* Finds a child or adds it. For function 0, or if out of memory, it is `parent` itself. */
uint32_t zc_tree_child(struct zc_tree *tree, uint32_t parent, uint32_t function);

/* Adds one self tick, and a sample if they are kept. */
void zc_tree_tick(struct zc_tree *tree, uint32_t node, uint64_t time);

/* Ticks the node of a path of functions, innermost first, and returns it. It skips each 0. */
uint32_t zc_tree_add_path(struct zc_tree *tree, const uint32_t *path, size_t depth, uint64_t time);

/* Sets every node's total. */
void zc_tree_sum(struct zc_tree *tree);

/* ---- Reading. What these point to lasts until something is added. --------------------------- */

static inline uint32_t zc_tree_node_count(const struct zc_tree *tree)
{
    return (uint32_t)(tree->nodes.size / sizeof(struct zc_tree_node));
}

static inline struct zc_tree_node *zc_tree_node(const struct zc_tree *tree, uint32_t node)
{
    return (struct zc_tree_node *)tree->nodes.data + node;
}

static inline size_t zc_tree_sample_count(const struct zc_tree *tree)
{
    return tree->samples.size / sizeof(struct zc_tree_sample);
}

static inline struct zc_tree_sample zc_tree_sample(const struct zc_tree *tree, size_t index)
{
    return ((const struct zc_tree_sample *)tree->samples.data)[index];
}

uint32_t zc_tree_function_count(const struct zc_tree *tree);

/* A NUL follows each text. */
struct zc_tree_function zc_tree_function(const struct zc_tree *tree, uint32_t function);

/* A number that the functions of one file share, and no others. 0 where the file is unknown. */
uint32_t zc_tree_file_number(const struct zc_tree *tree, uint32_t function);

/* ---- Views of a tree that has been summed --------------------------------------------------- */

enum zc_tree_order {
    ZC_TREE_HEAVIEST_FIRST,
    ZC_TREE_BY_NAME
};

/* Nodes in the order of an outline: the root first, and each followed by its descendants. */
struct zc_tree_walk {
    uint32_t *nodes;
    uint32_t count;
    size_t size;
};

/*
 * Leaves out the nodes, other than the root, with under `least` total ticks. Returns false if out
 * of memory. It calls qsort_r(), which may call malloc().
 */
bool zc_tree_walk(struct zc_tree_walk *walk, const struct zc_tree *tree, enum zc_tree_order order,
                  uint64_t least);
void zc_tree_walk_free(struct zc_tree_walk *walk);

/*
 * Makes the summed bottom-up tree. Its root's children are the functions with at least `least`
 * self ticks, and below each are its callers, to `depth` levels in all. A node's total is the self
 * ticks that came that way. Returns false, with nothing to free, if out of memory.
 */
bool zc_tree_invert(struct zc_tree *bottom_up, const struct zc_tree *top_down, uint64_t least,
                    uint32_t depth);

#endif
