#include "cli/page.h"

#include <stdlib.h>

typedef void add_cells(const struct page *page, struct table *table,
                       const struct zc_map_slot *slot);

static void add_spans(struct table *table, const struct spans *spans)
{
    table_add(table, show_count(spans->count).text);
    add_duration(table, spans->total);
    add_duration(table, spans_mean(spans));
    add_duration(table, spans->max);
}

static void add_pool(const struct page *page, struct table *table, const struct zc_map_slot *slot)
{
    const struct pool_stats *pool = slot->object;
    table_add(table, show_text(capture_pool(&page->profile->capture, (uint32_t)slot->key)).text);
    table_add(table, show_count(pool->allocations).text);
    table_add(table, show_count(pool->frees).text);
    table_add(table, show_bytes((double)pool->peak_bytes).text);
    table_add(table, show_bytes((double)pool->live_bytes).text);
    table_add(table, show_count(pool->live.count).text);
}

static void add_lock(const struct page *page, struct table *table, const struct zc_map_slot *slot)
{
    const struct lock_stats *lock = slot->object;
    const struct capture *capture = &page->profile->capture;
    table_add(table, show_text(capture_lock(capture, slot->key >> 32, (uint32_t)slot->key)).text);
    table_add(table, show_count(lock->holds.count).text);
    table_add(table, show_count(lock->contended).text);
    add_duration(table, lock->waits.total);
    add_duration(table, lock->waits.max);
    add_duration(table, lock->holds.total);
    add_duration(table, lock->holds.max);
    table_add(table, show_source(page, slot->key >> 32).text);
}

/* The name that the program gave to a number, or else that number. */
static struct shown show_numbered(const struct page *page, const struct zc_map *names,
                                  uint32_t number)
{
    uint32_t name = label_in(names, number);
    return name ? show_name(page, name) : show("%u", (unsigned)number);
}

static void add_gpu_zone(const struct page *page, struct table *table,
                         const struct zc_map_slot *slot)
{
    table_add(table, show_text(zc_names_label(page->decoder->names, (uint32_t)slot->key)).text);
    add_spans(table, slot->object);
    table_add(table,
              show_numbered(page, &page->profile->capture.labels.gpus, slot->key >> 32).text);
}

static void add_section(const struct page *page, struct table *table,
                        const struct zc_map_slot *slot)
{
    const struct section_stats *section = slot->object;
    const struct zc_map *categories = &page->profile->capture.labels.categories;
    table_add(table, show_name(page, (uint32_t)slot->key).text);
    add_spans(table, &section->spans);
    table_add(table, show_count(section->cut).text);
    table_add(table, show_numbered(page, categories, slot->key >> 32).text);
}

/* The table has its headings. This frees `slots`. */
static void print_rows(const struct page *page, struct table *table, struct zc_map_slot *slots,
                       add_cells *add)
{
    size_t count = 0;
    table_end_heading(table);
    for (; slots[count].object; count++) {
        if (count < page->top)
            add(page, table, &slots[count]);
    }
    print_top(page, table, count);
    free(slots);
}

void print_resources(const struct page *page)
{
    const struct profile *profile = page->profile;
    struct table table = {.width = page->width};
    ADD_HEADINGS(&table, "Memory pool", "Allocations", "Frees", "Peak", "Live at end", "Blocks");
    print_rows(page, &table, sorted_by_key(&profile->pools), add_pool);

    const struct table with_note = {.width = page->width, .ends_in_note = true};
    table = with_note;
    ADD_HEADINGS(&table, "Lock", "Holds", "Contended", "Waited", "Max wait", "Held", "Max hold",
                 "Source");
    print_rows(page, &table, sorted_by_spans(&profile->locks.stats), add_lock);

    table = with_note;
    ADD_HEADINGS(&table, "GPU zone", "Count", "Total", "Mean", "Max", "GPU");
    print_rows(page, &table, sorted_by_spans(&profile->gpu_zones.stats), add_gpu_zone);

    table = with_note;
    ADD_HEADINGS(&table, "Section", "Count", "Total", "Mean", "Max", "Cut", "Category");
    print_rows(page, &table, sorted_by_spans(&profile->sections), add_section);
}
