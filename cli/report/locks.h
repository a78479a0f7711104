/* Statistics of locks. Those of one declaration and one name count together. */
#ifndef ZC_CLI_REPORT_LOCKS_H
#define ZC_CLI_REPORT_LOCKS_H

#include "cli/report/spans.h"
#include "protocol/decoder.h"

struct lock_stats {
    struct spans waits;
    struct spans holds; /* A thread's nested holds are one. */
    uint64_t contended; /* Waits during which another thread's hold was in the way. */
};

/* All zeros is empty. */
struct locks {
    struct zc_map stats; /* By location << 32 | name. A lock joins these when it is retired. */
    struct zc_map live;  /* By number. */
    const struct filter *filter;
};

/* Takes the events of locks, and gaps. */
void locks_take(struct locks *locks, const struct zc_decoder *decoder,
                const struct zc_event *event);

/* Retires every lock, which leaves only `stats` to free. */
void locks_finish(struct locks *locks);

#endif
