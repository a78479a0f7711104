/* Statistics of zones, by source location, and their tree. */
#ifndef ZC_CLI_REPORT_ZONES_H
#define ZC_CLI_REPORT_ZONES_H

#include "cli/report/filter.h"
#include "cli/report/histogram.h"
#include "symbols/tree.h"

enum {
    /* Past this many paths, the tree has new ones under one name, so that its memory is bounded. */
    ZONE_PATHS_MAX = 1 << 19,

    RECENT_SITES = 4096
};

#define OTHER_ZONES "(other zones)"

/*
 * A zone is cut if a gap, a filter, or the start or end of the capture hides one of its edges. What
 * was seen of it counts in `total` and `self`, but it has no duration.
 */
struct zone_stats {
    uint64_t total; /* Time in which a track had one or more open, so recursion counts once. */
    uint64_t self;  /* Time in which one was the innermost. */
    uint64_t cut;
    struct histogram durations;
};

/* All zeros is empty. */
struct zones {
    struct zc_map stats; /* By location. */
    const struct filter *filter;
    struct zc_tree *tree;    /* If it is set, it gets each path's self time as ticks. */
    uint32_t other_function; /* OTHER_ZONES in the tree, or 0 if there was no need. */

    struct zc_map tracks;              /* By the address of the decoder's track. */
    struct zone_track *last;           /* The current track, or null if it is not known. */
    struct site *recent[RECENT_SITES]; /* By location, to spare a probe of the track's map. */
};

void zones_begin(struct zones *zones, const struct zc_decoder *decoder,
                 const struct zc_event *event);
void zones_end(struct zones *zones, const struct zc_decoder *decoder, const struct zc_event *event);

void zones_free(struct zones *zones);

/* Frees a map of struct zone_stats. */
void zone_stats_free(struct zc_map *stats);

/* The function in a tree that stands for the zones of a location. */
uint32_t zone_function(struct zc_tree *tree, const struct zc_names *names, uint32_t location);

#endif
