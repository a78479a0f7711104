/*
 * What an FXT file has said so far. Its records come in any order of time and name their threads
 * afterwards, so nothing is composed before the end. Then its durations become nested zones.
 */
#ifndef ZC_FORMATS_FXT_TIMELINE_H
#define ZC_FORMATS_FXT_TIMELINE_H

#include "formats/sorter.h"
#include "protocol/composer.h"

struct zc_fxt_process {
    uint32_t pid; /* As events have it: 0 for the first, which is the capture's own. */
    uint32_t name;
    uint32_t generation;   /* Keeps its addresses apart from those of the others. */
    struct zc_map modules; /* Of struct zc_module, by FXT's id. */
};

struct zc_fxt_thread {
    uint32_t id;
    uint32_t name;
    uint64_t pid;           /* Its koid; or 0 while only the scheduler has named the thread. */
    struct zc_buffer begun; /* Open durations: each one's text, and then its struct zc_sorted. */
    struct zc_buffer ends;  /* While composing: when each open zone ends. */
    uint64_t log_time;      /* Of its latest log, and the timeline's count just after that. */
    uint64_t count_at_log;
};

/* All zeros, with `composer` set, is empty. */
struct zc_fxt_timeline {
    struct zc_composer *composer;
    struct zc_sorter edges; /* Begins and ends, until they are paired. */
    struct zc_sorter sorter;
    struct zc_map processes; /* By koid. */
    struct zc_map threads;   /* By id. */
    struct zc_map ids;       /* Of those that cannot have their koid as one, by pid and koid. */
    uint64_t count;
    uint64_t first_time;
    uint64_t last_time;
    bool has_times;
    bool composing;
};

/* These find or add. Out of memory they return null, and set the sorter's error. */
struct zc_fxt_process *zc_fxt_process(struct zc_fxt_timeline *timeline, uint64_t pid);
struct zc_fxt_thread *zc_fxt_thread(struct zc_fxt_timeline *timeline, uint64_t pid, uint64_t tid);

/* Adds an event, which may be a zone's edge; or with ZC_EV_COMPLETE, a zone of the entry's length.
 */
void zc_fxt_add(struct zc_fxt_timeline *timeline, struct zc_sorted entry);

/* The errno value of what has lost events, or 0. */
static inline int zc_fxt_error(const struct zc_fxt_timeline *timeline)
{
    return timeline->edges.error ? timeline->edges.error : timeline->sorter.error;
}

/* Composes the next few thousand events. Returns false when there are no more. */
bool zc_fxt_compose(struct zc_fxt_timeline *timeline);

void zc_fxt_timeline_free(struct zc_fxt_timeline *timeline);

#endif
