/* Lays out text on standard output, for a screen of a given width. All text is fit to show. */
#ifndef ZC_CLI_TABLE_H
#define ZC_CLI_TABLE_H

#include "protocol/buffer.h"

/*
 * The first column has names and the others numbers. All zeros, with `width` set, is empty.
 *
 * Numbers are never cut: if the table is too wide, a long name gets a line of its own.
 */
struct table {
    size_t width;
    bool ends_in_note; /* The last column is text, which is cut or left out for want of room. */
    size_t columns;
    struct zc_buffer cells; /* Each ends in a NUL. */
    size_t count;
};

/* Adds the next cell. The first row is the heading, and table_end_heading() follows it. */
void table_add(struct table *table, const char *cell);
void table_end_heading(struct table *table);

/* Prints a blank line and the table, unless it has only a heading, and frees it. */
void table_print(struct table *table);

/* The line below a heading. */
void print_rule(size_t columns);

/* Prints `label`, and beside it `text`, which starts at column `indent` and wraps to there. */
void print_wrapped(const char *label, size_t indent, const char *text, size_t width);

#endif
