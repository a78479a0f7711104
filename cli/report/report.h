/* The forms that a report takes. Each writes to standard output, but for the flame graph. */
#ifndef ZC_CLI_REPORT_REPORT_H
#define ZC_CLI_REPORT_REPORT_H

#include "cli/report/listings.h"

enum direction {
    TOP_DOWN,
    BOTTOM_UP,
    DIRECTIONS
};

struct report_style {
    size_t top;       /* The most rows of a listing. */
    double min_share; /* A tree leaves out the nodes with less, from 0 to 1. */
    bool trees[DIRECTIONS];
};

/* The tables that --csv can give: the listings, and these. */
enum {
    TABLE_SLOWEST_FRAMES = LISTINGS,
    TABLE_TOP_DOWN,
    TABLE_BOTTOM_UP,
    TABLES
};

const char *table_key(unsigned table);

void report_text(const struct profile *profile, const struct report_style *style);
void report_json(const struct profile *profile, const struct report_style *style);
void report_csv(const struct profile *profile, const struct report_style *style, unsigned table);
void report_flame_graph(const struct profile *profile, struct zc_outlet out);

/* For the first three. */
void print_tree(const struct calls *calls, const struct report_style *style,
                enum direction direction);
void write_tree(struct sheet *sheet, const struct calls *calls, const struct report_style *style,
                enum direction direction);

#endif
