/* The part of a recording that a report is about. Everywhere, a null filter is all of it. */
#ifndef ZC_CLI_REPORT_FILTER_H
#define ZC_CLI_REPORT_FILTER_H

#include "protocol/decoder.h"

/* Each is a whole name, or has the wildcards of fnmatch(). Case is ignored. None match anything. */
struct patterns {
    const char **texts;
    size_t count;
};

struct filter {
    uint64_t from, to; /* Since the program started profiling. */
    struct patterns names;
    struct patterns threads;

    /* For one recording. The sets are what `threads` matched: ids, and the names of fibers. */
    const struct zc_decoder *decoder;
    struct zc_map chosen_threads, chosen_fibers;
};

static const uint64_t FILTER_NO_END = 1ULL << 62;

enum coverage {
    COVERS_NONE,
    COVERS_PART,
    COVERS_ALL
};

/* A NUL follows `name`. */
bool pattern_matches(const char *pattern, struct zc_text name);
bool filter_has_name(const struct filter *filter, struct zc_text name);

bool filter_has_thread(const struct filter *filter, uint32_t id);

/* Whether it has the current thread, or the fiber that this is running. */
bool filter_has_track(const struct filter *filter);

/* Narrows an interval to the filter's times. */
enum coverage filter_clip(const struct filter *filter, uint64_t *begin, uint64_t *end);

bool filter_has_time(const struct filter *filter, uint64_t time);
bool filter_has_ended(const struct filter *filter, uint64_t time);

#endif
