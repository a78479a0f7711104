/* What each thread did with the CPU, from the kernel's samples and switches. */
#ifndef ZC_CLI_REPORT_SCHEDULING_H
#define ZC_CLI_REPORT_SCHEDULING_H

#include "cli/report/filter.h"

enum activity {
    ACTIVITY_UNKNOWN, /* Before its first switch, after a gap, and once it has died. */
    ACTIVITY_RUNNING,
    ACTIVITY_PREEMPTED, /* Or woken, and waiting for a CPU. */
    ACTIVITY_BLOCKED,
    ACTIVITIES
};

struct thread_stats {
    uint64_t samples;
    uint64_t switches;          /* The times that it left a CPU. */
    uint64_t times[ACTIVITIES]; /* From one of its switches to the next. */

    enum activity activity;
    uint64_t since;
};

/* `threads` is of struct thread_stats, by id. */
struct thread_stats *scheduling_of(struct zc_map *threads, uint32_t id);

/* Takes switches, wakeups and gaps. */
void scheduling_take(struct zc_map *threads, const struct filter *filter,
                     const struct zc_event *event);

#endif
