#include "cli/report/calls.h"

#include "cli/report/paths.h"

#include <stdlib.h>

enum {
    /* Each path with self ticks can add all its frames to the bottom-up tree. */
    BOTTOM_UP_NODES_MAX = 1 << 22,
    BOTTOM_UP_DEPTH_MIN = 4
};

struct zc_tree *calls_start(struct calls *calls, enum calls_source source)
{
    calls->source = source;
    require_memory(zc_tree_init(&calls->of_samples, false) &&
                   zc_tree_init(&calls->of_zones, false));
    return source == CALLS_OF_SAMPLES ? NULL : &calls->of_zones;
}

void calls_add_sample(struct calls *calls, uint32_t stack)
{
    calls->samples++;
    ++*(uint64_t *)allocated(zc_map_get(&calls->stacks, stack, sizeof(uint64_t)));
}

static void focus(struct zc_tree *tree, const struct filter *filter)
{
    bool *matches = allocated(calloc(zc_tree_function_count(tree), sizeof *matches));
    bool *kept = allocated(calloc(zc_tree_node_count(tree), sizeof *kept));
    for (uint32_t i = 1; i < zc_tree_function_count(tree); i++)
        matches[i] = filter_has_name(filter, zc_tree_function(tree, i).name);
    for (uint32_t i = 0; i < zc_tree_node_count(tree); i++) {
        struct zc_tree_node *node = zc_tree_node(tree, i);
        kept[i] = matches[node->function] || kept[node->parent];
        node->self = kept[i] ? node->self : 0;
    }
    free(matches);
    free(kept);
}

static void finish_tree(struct zc_tree *tree, const struct filter *filter)
{
    require_memory(!tree->failed);
    if (filter && filter->names.count)
        focus(tree, filter);
    zc_tree_sum(tree);
}

/* Goes around the tree, and counts how often each function is on the path. */
static void count_functions(struct calls *calls)
{
    const struct zc_tree *tree = &calls->of_samples;
    uint32_t *open = allocated(calloc(zc_tree_function_count(tree), sizeof *open));
    for (uint32_t at = zc_tree_node(tree, ZC_TREE_ROOT)->first_child; at;) {
        const struct zc_tree_node *node = zc_tree_node(tree, at);
        if (node->total) {
            struct function_stats *stats =
                allocated(zc_map_get(&calls->functions, node->function, sizeof *stats));
            stats->self += node->self;
            stats->total += open[node->function] ? 0 : node->total;
        }
        open[node->function]++;
        for (at = node->first_child; !at && node->depth; node = zc_tree_node(tree, node->parent)) {
            open[node->function]--;
            at = node->next_sibling;
        }
    }
    free(open);
}

void calls_finish(struct calls *calls, const struct zc_decoder *decoder,
                  const struct filter *filter)
{
    if (calls->source == CALLS_OF_EITHER)
        calls->source = calls->samples ? CALLS_OF_SAMPLES : CALLS_OF_ZONES;

    struct paths paths = {.tree = &calls->of_samples, .decoder = decoder};
    ZC_MAP_FOR_EACH (slot, &calls->stacks) {
        uint32_t node = paths_node(&paths, (uint32_t)slot->key);
        zc_tree_node(paths.tree, node)->self += *(const uint64_t *)slot->object;
    }
    paths_free(&paths);
    finish_tree(&calls->of_samples, filter);
    finish_tree(&calls->of_zones, filter);
    count_functions(calls);
}

void calls_invert(const struct calls *calls, struct zc_tree *bottom_up, uint64_t least)
{
    const struct zc_tree *tree = calls_tree(calls);
    uint64_t paths = 1, frames = 0;
    for (uint32_t i = 0; i < zc_tree_node_count(tree); i++) {
        const struct zc_tree_node *node = zc_tree_node(tree, i);
        paths += node->self > 0;
        frames += node->self ? node->depth : 0;
    }
    uint64_t depth = frames <= BOTTOM_UP_NODES_MAX
                         ? frames
                         : zc_max(BOTTOM_UP_NODES_MAX / paths, BOTTOM_UP_DEPTH_MIN);
    require_memory(zc_tree_invert(bottom_up, tree, least, (uint32_t)depth));
}

void calls_free(struct calls *calls)
{
    zc_map_free(&calls->stacks);
    zc_map_free(&calls->functions);
    zc_tree_free(&calls->of_samples);
    zc_tree_free(&calls->of_zones);
}
