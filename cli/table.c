#include "cli/table.h"

#include "cli/show.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    GAP = 2,
    NAME_COLUMNS_MIN = 8,
    NAME_COLUMNS_MAX = 40,
    NOTE_COLUMNS_MIN = 12
};

void table_add(struct table *table, const char *cell)
{
    allocated(zc_buffer_reserve(&table->cells, strlen(cell) + 1));
    zc_buffer_append(&table->cells, cell, strlen(cell) + 1);
    table->count++;
}

void table_end_heading(struct table *table)
{
    table->columns = table->count;
}

static const char *next_cell(const char *cell)
{
    return cell + strlen(cell) + 1;
}

/* Fills in the width of each column, 0 for one that is left out, and returns the table's. */
static size_t fit(const struct table *table, size_t *widths)
{
    const char *cell = (const char *)table->cells.data;
    for (size_t i = 0; i < table->count; i++, cell = next_cell(cell))
        widths[i % table->columns] = zc_max(widths[i % table->columns], columns_of(cell));

    size_t numbers_end = table->columns - table->ends_in_note;
    size_t used = 0;
    for (size_t i = 1; i < numbers_end; i++)
        used += GAP + widths[i];

    size_t room = table->width - zc_min(used, table->width);
    widths[0] = zc_min(widths[0], zc_min(zc_max(room, NAME_COLUMNS_MIN), NAME_COLUMNS_MAX));
    used += widths[0];
    if (!table->ends_in_note)
        return used;

    size_t *note = &widths[numbers_end];
    room = table->width - zc_min(used + GAP, table->width);
    if (*note > room)
        *note = room < NOTE_COLUMNS_MIN ? 0 : room;
    return *note ? used + GAP + *note : used;
}

/* Returns the cell after the row. */
static const char *print_row(const struct table *table, const size_t *widths, const char *cell)
{
    fputs(show_within(cell, table->width).text, stdout);
    if (columns_of(cell) > widths[0])
        printf("\n%*s", (int)widths[0], "");
    else
        printf("%*s", (int)(widths[0] - columns_of(cell)), "");

    for (size_t i = 1; i < table->columns; i++) {
        cell = next_cell(cell);
        if (!table->ends_in_note || i + 1 < table->columns)
            printf("%*s%s", (int)(GAP + widths[i] - columns_of(cell)), "", cell);
        else if (widths[i] && *cell)
            printf("%*s%s", GAP, "", show_within(cell, widths[i]).text);
    }
    putchar('\n');
    return next_cell(cell);
}

void print_rule(size_t columns)
{
    while (columns--)
        fputs("─", stdout);
    putchar('\n');
}

void table_print(struct table *table)
{
    if (table->count > table->columns) {
        size_t *widths = allocated(calloc(table->columns, sizeof *widths));
        size_t width = fit(table, widths);

        putchar('\n');
        const char *cell = print_row(table, widths, (const char *)table->cells.data);
        print_rule(width);
        for (size_t row = 1; row < table->count / table->columns; row++)
            cell = print_row(table, widths, cell);
        free(widths);
    }
    zc_buffer_free(&table->cells);
}

void print_wrapped(const char *label, size_t indent, const char *text, size_t width)
{
    do {
        size_t size = bytes_within(text, width - indent);
        const char *space = text[size] ? memrchr(text, ' ', size + 1) : NULL;
        if (space)
            size = (size_t)(space - text);
        printf("%-*s%.*s\n", (int)indent, label, (int)size, text);
        text += size + (space != NULL);
        label = "";
    } while (*text);
}
