/* The statistics of a stream of events. Memory grows with what is named or live, not with length.
 */
#ifndef ZC_CLI_REPORT_PROFILE_H
#define ZC_CLI_REPORT_PROFILE_H

#include "cli/capture.h"
#include "cli/report/calls.h"
#include "cli/report/gpu_zones.h"
#include "cli/report/locks.h"
#include "cli/report/pools.h"
#include "cli/report/scheduling.h"
#include "cli/report/sorted.h"
#include "cli/report/zones.h"

enum {
    SLOWEST_FRAMES = 5
};

struct frame {
    uint64_t number; /* Among the set's whole frames, from 1, whatever the filter. */
    uint64_t start;
    uint64_t duration;
};

/* Only frames with both edges in the capture count. */
struct frame_stats {
    struct histogram durations;
    struct frame slowest[SLOWEST_FRAMES]; /* Slowest first. An unused one has number 0. */
    uint64_t seen;
    uint64_t start; /* Of the frame that is open, or 0. */
};

/* Points are kept as events, so that an integer stays exact. A counter's have been multiplied. */
struct plot_stats {
    uint64_t count;
    uint64_t finite; /* The points that `sum`, `min` and `max` cover. */
    long double sum;
    struct zc_event min, max, last;
};

struct section_stats {
    struct spans spans;
    uint64_t cut; /* Of those, the ones of which only a part was seen. */
};

enum span_kind {
    SPAN_ASYNC,
    SPAN_COMPLETE
};

/* All zeros, with capture.decoder set, is empty. */
struct profile {
    struct capture capture;
    const struct filter *filter; /* See profile_set_filter(). */
    struct calls calls;
    struct zones zones;
    struct locks locks;
    struct gpu_zones gpu_zones;
    struct pools pools;
    struct zc_map scheduling; /* Of struct thread_stats, by id. */
    struct zc_map spans; /* Of struct zone_stats without `self`, by span_kind << 32 | location. */
    struct zc_map counters;    /* Of struct plot_stats, by the handle of counter.h. */
    struct zc_map sections;    /* Of struct section_stats, by category << 32 | name. */
    struct zc_map frame_sets;  /* Of struct frame_stats, by name. */
    struct zc_map plots;       /* Of struct plot_stats, by name. */
    struct zc_map threads;     /* Of their names as uint32_t, by id. It keeps those that exited. */
    struct zc_buffer app_info; /* Names as uint32_t, in order. */
    struct zc_buffer repairs;  /* Their ZC_EV_REPAIR events, in order. */
    struct zc_event crash;     /* Its kind is ZC_EV_CRASH only if there was one. */
    uint32_t crashed_thread;
    uint64_t messages;
    uint64_t images;
};

/* Before the first event. The profile applies threads and times; listings.h applies names. */
void profile_set_filter(struct profile *profile, const struct filter *filter);

/* A sink, whose context is the profile. */
void profile_take(void *context, const struct zc_event *event);

/* Call this after the last event, and before reading the statistics or freeing them. */
void profile_finish(struct profile *profile);
void profile_free(struct profile *profile);

/* The plot must have a finite point. */
static inline double plot_mean(const struct plot_stats *plot)
{
    return (double)(plot->sum / plot->finite);
}

#endif
