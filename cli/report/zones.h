/* Statistics of zones, by source location. */
#ifndef ZC_CLI_REPORT_ZONES_H
#define ZC_CLI_REPORT_ZONES_H

#include "cli/report/histogram.h"
#include "protocol/decoder.h"

/*
 * A zone is cut if a gap, or the start or end of the capture, hides one of its edges. What was seen
 * of it counts in `total` and `self`, but it has no duration.
 */
struct zone_stats {
    uint64_t total; /* Time in which a track had one or more open, so recursion counts once. */
    uint64_t self;  /* Time in which one was the innermost. */
    uint64_t cut;
    struct histogram durations;
};

/* All zeros is empty. */
struct zones {
    struct zc_map stats;     /* By location. */
    struct zc_map tracks;    /* By the address of the decoder's track. */
    struct zone_track *last; /* The current track, or null if it is not known. */
};

void zones_begin(struct zones *zones, const struct zc_decoder *decoder,
                 const struct zc_event *event);
void zones_end(struct zones *zones, const struct zc_decoder *decoder, const struct zc_event *event);

void zones_free(struct zones *zones);

#endif
