/* What `top` knows of a program: a report's statistics, and beside them what is recent. */
#ifndef ZC_CLI_TOP_MODEL_H
#define ZC_CLI_TOP_MODEL_H

#include "cli/report/profile.h"
#include "cli/top/series.h"

enum {
    /* Totals are noted once a second, and rates are since the oldest note. */
    NOTES = 4,
    MESSAGES_KEPT = 1000
};

struct zone_totals {
    uint64_t count;
    uint64_t total;
    uint64_t self;
};

struct message {
    uint64_t time;
    uint32_t thread;
    uint32_t thread_name;
    uint32_t severity;
    uint32_t size;
    char text[1000];
};

struct messages {
    uint64_t count; /* Ever. */
    struct message kept[MESSAGES_KEPT];
};

/* All zeros, with profile.capture.decoder set, is empty. */
struct model {
    struct profile profile;

    /* Of struct series, with the keys of the profile's maps of the same names. */
    struct zc_map frame_sets;
    struct zc_map plots;
    struct zc_map counters;

    uint64_t events;
    uint64_t next_note_time;
    uint64_t note_count;
    uint64_t note_times[NOTES];
    uint64_t note_events[NOTES];
    struct zc_map zone_notes; /* Of struct zone_totals[NOTES], by location. */

    struct messages messages;
};

void model_take(struct model *model, const struct zc_event *event);

/* The length of the time that is recent, and what happened in it. */
uint64_t model_recent_time(const struct model *model);
uint64_t model_recent_events(const struct model *model);
struct zone_totals model_recent_zones(const struct model *model, uint32_t location);

/* Has the statistics and the messages start from now. */
void model_clear(struct model *model);

void model_free(struct model *model);

#endif
