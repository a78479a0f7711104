/* Samples, and the call trees of a report: of samples, or of zones. */
#ifndef ZC_CLI_REPORT_CALLS_H
#define ZC_CLI_REPORT_CALLS_H

#include "cli/command.h"
#include "cli/report/filter.h"
#include "symbols/tree.h"

enum calls_source {
    CALLS_OF_SAMPLES,
    CALLS_OF_ZONES,
    CALLS_OF_EITHER /* Zones, unless there is a sample. */
};

/* In samples. */
struct function_stats {
    uint64_t self;
    uint64_t total; /* Recursion counts once. */
};

/* All zeros is empty, and needs no more than calls_add_sample() and calls_free(). */
struct calls {
    uint64_t samples;
    uint64_t lost;
    uint64_t interval;    /* Nanoseconds between samples, or 0 if that is unknown. */
    struct zc_map stacks; /* Of counts as uint64_t. */

    enum calls_source source; /* calls_finish() settles it. */
    struct zc_tree of_samples, of_zones;
    struct zc_map functions; /* By their numbers in `of_samples`. */
};

static inline void require_memory(bool had_memory)
{
    if (!had_memory)
        die("out of memory");
}

/* Returns the tree for zones to fill, or null if there is no need. */
struct zc_tree *calls_start(struct calls *calls, enum calls_source source);

void calls_add_sample(struct calls *calls, uint32_t stack);

/* Sums the trees. With names in the filter, they keep the paths through a function that matches. */
void calls_finish(struct calls *calls, const struct zc_decoder *decoder,
                  const struct filter *filter);
void calls_free(struct calls *calls);

/* The top-down tree. Its ticks are samples, or nanoseconds of zones. */
static inline const struct zc_tree *calls_tree(const struct calls *calls)
{
    return calls->source == CALLS_OF_ZONES ? &calls->of_zones : &calls->of_samples;
}

/* Makes the bottom-up tree, as deep as a bounded memory allows. See zc_tree_invert(). */
void calls_invert(const struct calls *calls, struct zc_tree *bottom_up, uint64_t least);

#endif
