/* The tables of a report that have a row for each slot of a map: their rows, and their cells. */
#ifndef ZC_CLI_REPORT_LISTINGS_H
#define ZC_CLI_REPORT_LISTINGS_H

#include "cli/report/profile.h"
#include "cli/report/sheet.h"

/* In the order of the JSON, which leaves out the empty ones from LIST_POOLS on. */
enum listing {
    LIST_ZONES,
    LIST_FRAME_SETS,
    LIST_PLOTS,
    LIST_POOLS,
    LIST_PEAKS,
    LIST_LEAKS,
    LIST_LOCKS,
    LIST_GPU_ZONES,
    LIST_SECTIONS,
    LIST_COUNTERS,
    LIST_SPANS,
    LIST_SCHEDULING,
    LIST_FUNCTIONS,
    LISTINGS
};

/* The slots whose names pass the filter, in order. The caller frees `slots`. */
struct rows {
    struct zc_map_slot *slots;
    size_t count;
};

struct rows listing_rows(const struct profile *profile, enum listing listing);

/* What a row is called. A NUL follows it. */
struct zc_text listing_name(const struct profile *profile, enum listing listing, uint64_t key);

/* Its key in the JSON, and its name for --table. */
const char *listing_key(enum listing listing);

/* How many rows to give, for a --top of `top`. */
size_t listing_limit(enum listing listing, size_t top);

void listing_write(struct sheet *sheet, const struct profile *profile, enum listing listing,
                   size_t top);

/* The slowest frames of all sets, which the JSON has within each. */
void listing_write_slowest(struct sheet *sheet, const struct profile *profile);

/* What a counter's values are in: "ns", "bytes", the program's own word, or nothing. */
struct zc_text counter_unit(const struct zc_names *names, uint32_t counter);

/* A frame of a stack as "function (file:line)", not yet fit to show. */
struct shown frame_line(const struct zc_stack_frame *frame);

#endif
