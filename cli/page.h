/* What the parts of a text report share. */
#ifndef ZC_CLI_PAGE_H
#define ZC_CLI_PAGE_H

#include "cli/report/listings.h"
#include "cli/table.h"

struct page {
    const struct profile *profile;
    const struct zc_decoder *decoder;
    size_t width;
    size_t top; /* The most rows of zones, of locks, and so on. */
};

struct shown show_name(const struct page *page, uint64_t name);
struct shown show_source(const struct page *page, uint64_t location); /* file.c:12 */

#define ADD_HEADINGS(table, ...) add_headings(table, (const char *const[]){__VA_ARGS__, NULL})

/* `headings` ends in a null. */
void add_headings(struct table *table, const char *const headings[]);
void add_duration(struct table *table, uint64_t nanoseconds);

#define STATISTIC_HEADINGS "Mean", "Min", "p50", "p99", "Max"

void add_statistics(struct table *table, const struct histogram *durations);

/* Prints a table that has at most the page's `top` of `count` rows. */
void print_top(const struct page *page, struct table *table, size_t count);

/* The tables of all but zones and frames: those that have rows. */
void print_resources(const struct page *page);

#endif
