#include "cli/page.h"

#include <inttypes.h>
#include <stdio.h>

struct shown show_name(const struct page *page, uint64_t name)
{
    return show_text(zc_names_string(page->decoder->names, name));
}

struct shown show_source(const struct page *page, uint64_t location)
{
    const struct zc_location *source = zc_names_location(page->decoder->names, location);
    if (!source->file)
        return show("%s", "");
    return show("%s:%" PRIu32, basename(show_name(page, source->file).text), source->line);
}

void add_headings(struct table *table, const char *const headings[])
{
    while (*headings)
        table_add(table, *headings++);
}

void add_duration(struct table *table, uint64_t nanoseconds)
{
    table_add(table, show_duration((double)nanoseconds).text);
}

void add_statistics(struct table *table, const struct histogram *durations)
{
    for (enum statistic i = 0; i < STATISTICS; i++) {
        if (durations->count)
            add_duration(table, histogram_statistic(durations, i));
        else
            table_add(table, "-");
    }
}

void print_top(const struct page *page, struct table *table, size_t count)
{
    table_print(table);
    if (page->top < count)
        printf("… and %s more, which --top all lists\n", show_count(count - page->top).text);
}
