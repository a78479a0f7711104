#include "cli/page.h"

#include "protocol/counter.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <zonecast/zonecast.h>

enum {
    ORIGINS_LISTED = 5, /* Each takes several lines. With --top all there is no limit. */
    FRAMES_LISTED = 8
};

typedef void add_cells(const struct page *page, struct table *table,
                       const struct zc_map_slot *slot);

static void add_spans(struct table *table, const struct spans *spans)
{
    table_add(table, show_count(spans->count).text);
    add_duration(table, spans->total);
    add_duration(table, spans_mean(spans));
    add_duration(table, spans->max);
}

/* `unit` follows a plain number. */
static struct shown show_value(double value, const char *unit)
{
    if (!isfinite(value))
        return show("%s", isnan(value) ? "NaN" : value < 0 ? "-Infinity" : "Infinity");
    if (fabs(value) < 1e15 && strcmp(unit, " bytes") == 0)
        return show_bytes(value);
    if (fabs(value) < 1e15 && strcmp(unit, " ns") == 0)
        return show_duration(value);
    if (fabs(value) < 1e15 && fabs(value) >= 999.95)
        return show("%s%s%s", value < 0 ? "-" : "", show_count((uint64_t)(fabs(value) + 0.5)).text,
                    unit);
    return show("%.4g%s", value, unit);
}

static void add_points(struct table *table, const struct plot_stats *plot, const char *unit)
{
    double figures[] = {zc_plot_value(&plot->min), plot->finite ? plot_mean(plot) : 0,
                        zc_plot_value(&plot->max)};
    uint64_t left_out = plot->count - plot->finite;
    table_add(table, show_count(plot->count).text);
    for (size_t i = 0; i < ZC_COUNT(figures); i++)
        table_add(table, plot->finite ? show_value(figures[i], unit).text : "-");
    table_add(table, show_value(zc_plot_value(&plot->last), unit).text);
    table_add(table, left_out ? show("%s not finite", show_count(left_out).text).text : "");
}

static void add_plot(const struct page *page, struct table *table, const struct zc_map_slot *slot)
{
    const struct zc_plot *plot = zc_map_find(&page->decoder->state.plots, slot->key);
    enum zc_plot_format format = (enum zc_plot_format)(plot->style & 0xff);
    table_add(table, show_name(page, slot->key).text);
    add_points(table, slot->object,
               format == ZC_PLOT_PERCENT ? "%"
               : format == ZC_PLOT_WATTS ? " W"
               : format == ZC_PLOT_BYTES ? " bytes"
                                         : "");
}

static struct shown show_thread_of(const struct page *page, uint32_t id)
{
    uint32_t name = label_in(&page->profile->threads, id);
    return name ? show("%s %" PRIu32, show_name(page, name).text, id) : show("thread %" PRIu32, id);
}

/* Counters of one name differ by their parent, or by their id. */
static void add_counter(const struct page *page, struct table *table,
                        const struct zc_map_slot *slot)
{
    const struct zc_names *names = page->decoder->names;
    struct zc_counter_info info = zc_counter_info(names, (uint32_t)slot->key);
    struct shown name = show_name(page, info.name);
    if (info.owner == ZC_OWNER_TRACK)
        name = show("%s/%s", show_name(page, zc_counter_info(names, info.parent).name).text,
                    name.text);
    if (info.owner == ZC_OWNER_THREAD)
        name = show("%s (%s)", name.text, show_thread_of(page, info.parent).text);
    if (info.id)
        name = show("%s #%" PRIu64, name.text, info.id);
    table_add(table, name.text);

    struct shown unit = show_within(show_text(counter_unit(names, (uint32_t)slot->key)).text, 12);
    bool is_plain = !*unit.text || strcmp(unit.text, "count") == 0;
    add_points(table, slot->object, is_plain ? "" : show(" %s", unit.text).text);
}

static void add_span(const struct page *page, struct table *table, const struct zc_map_slot *slot)
{
    const struct zone_stats *span = slot->object;
    table_add(table, show_text(zc_names_label(page->decoder->names, (uint32_t)slot->key)).text);
    table_add(table, show_count(span->durations.count).text);
    table_add(table, show_count(span->cut).text);
    add_duration(table, span->total);
    add_statistics(table, &span->durations);
    table_add(table, slot->key >> 32 == SPAN_ASYNC ? "async" : "complete");
}

static void add_sampled_thread(const struct page *page, struct table *table,
                               const struct zc_map_slot *slot)
{
    table_add(table, show_thread_of(page, (uint32_t)slot->key).text);
    table_add(table, show_count(((const struct thread_stats *)slot->object)->samples).text);
}

static void add_thread(const struct page *page, struct table *table, const struct zc_map_slot *slot)
{
    const struct thread_stats *thread = slot->object;
    add_sampled_thread(page, table, slot);
    table_add(table, thread->since ? show_count(thread->switches).text : "-");
    for (enum activity activity = ACTIVITY_RUNNING; activity < ACTIVITIES; activity++)
        table_add(table, thread->since ? show_duration((double)thread->times[activity]).text : "-");
}

static void add_function(const struct page *page, struct table *table,
                         const struct zc_map_slot *slot)
{
    const struct calls *calls = &page->profile->calls;
    const struct function_stats *stats = slot->object;
    struct zc_tree_function function = zc_tree_function(&calls->of_samples, (uint32_t)slot->key);
    const uint64_t figures[] = {stats->self, stats->total};
    table_add(table, show_text(function.name).text);
    for (size_t i = 0; i < ZC_COUNT(figures); i++) {
        table_add(table, show_count(figures[i]).text);
        table_add(table, show("%.1f%%", 100 * (double)figures[i] / (double)calls->samples).text);
    }
    struct shown file = show_text(zc_text_of(basename(function.file.data)));
    table_add(table, *file.text && function.line
                         ? show("%s:%" PRIu32, file.text, function.line).text
                         : file.text);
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

/* `headings` ends in a null. */
static void print_listing(const struct page *page, enum listing listing, add_cells *add,
                          const char *const headings[])
{
    bool has_note = listing != LIST_POOLS && listing != LIST_SCHEDULING;
    struct table table = {.width = page->width, .ends_in_note = has_note};
    struct rows rows = listing_rows(page->profile, listing);
    struct page limited = *page;
    limited.top = listing_limit(listing, page->top);
    add_headings(&table, headings);
    table_end_heading(&table);
    for (size_t i = 0; i < zc_min(rows.count, limited.top); i++)
        add(page, &table, &rows.slots[i]);
    print_top(&limited, &table, rows.count);
    free(rows.slots);
}

#define PRINT_LISTING(page, listing, add, ...) \
    print_listing(page, listing, add, (const char *const[]){__VA_ARGS__, NULL})

static void print_indented(const struct page *page, const char *text)
{
    printf("    %s\n", show_within(show_text(zc_text_of(text)).text, page->width - 4).text);
}

static void print_origin(const struct page *page, uint32_t origin)
{
    if (origin & ORIGIN_IS_ZONE) {
        uint32_t zone = origin - ORIGIN_IS_ZONE;
        const char *label = zc_names_label(page->decoder->names, zone).data;
        print_indented(page, show("no stack, in the zone %s", label).text);
        return;
    }
    struct zc_stack_frame frames[FRAMES_LISTED + 1];
    size_t count = zc_decoder_frames(page->decoder, origin, frames, ZC_COUNT(frames));
    for (size_t i = 0; i < count; i++) {
        frames[i].file = basename(frames[i].file);
        frames[i].module = basename(frames[i].module);
        print_indented(page, i < FRAMES_LISTED ? frame_line(&frames[i]).text : "…");
    }
    if (!count)
        print_indented(page, "no stack");
}

/* It says no more than the table of pools unless some block has a stack or a zone. */
static void print_holdings(const struct page *page, enum listing listing, const char *title)
{
    struct rows rows = listing_rows(page->profile, listing);
    struct page limited = *page;
    limited.top = page->top == SIZE_MAX ? SIZE_MAX : zc_min(page->top, ORIGINS_LISTED);
    bool says_more = false;
    for (size_t i = 0; i < rows.count; i++)
        says_more |= (uint32_t)rows.slots[i].key != 0;
    if (says_more) {
        printf("\n%s\n", title);
        print_rule(columns_of(title));
        for (size_t i = 0; i < zc_min(rows.count, limited.top); i++) {
            const struct holding *holding = rows.slots[i].object;
            struct shown pool = show_text(listing_name(page->profile, listing, rows.slots[i].key));
            struct shown line = show("%s in %s of %s", show_bytes((double)holding->bytes).text,
                                     show_counted(holding->blocks, "block").text, pool.text);
            puts(show_within(line.text, page->width).text);
            print_origin(page, (uint32_t)rows.slots[i].key);
        }
        print_top(&limited, &(struct table){0}, rows.count);
    }
    free(rows.slots);
}

static void print_threads(const struct page *page)
{
    const struct zc_map *threads = &page->profile->scheduling;
    bool has_switches = false;
    ZC_MAP_FOR_EACH (slot, threads)
        has_switches |= ((const struct thread_stats *)slot->object)->since != 0;
    if (has_switches)
        PRINT_LISTING(page, LIST_SCHEDULING, add_thread, "Thread", "Samples", "Switches", "Running",
                      "Preempted", "Blocked");
    else if (threads->count > 1)
        PRINT_LISTING(page, LIST_SCHEDULING, add_sampled_thread, "Thread", "Samples");
}

void print_resources(const struct page *page)
{
    PRINT_LISTING(page, LIST_PLOTS, add_plot, "Plot", "Count", "Min", "Mean", "Max", "Last", "");
    PRINT_LISTING(page, LIST_COUNTERS, add_counter, "Counter", "Count", "Min", "Mean", "Max",
                  "Last", "");
    PRINT_LISTING(page, LIST_SPANS, add_span, "Span", "Count", "Cut", "Total", STATISTIC_HEADINGS,
                  "Kind");
    PRINT_LISTING(page, LIST_POOLS, add_pool, "Memory pool", "Allocations", "Frees", "Peak",
                  "Live at end", "Blocks");
    print_holdings(page, LIST_PEAKS, "Memory at its peak, by stack");
    print_holdings(page, LIST_LEAKS, "Leaks: live at the end, by stack");
    PRINT_LISTING(page, LIST_LOCKS, add_lock, "Lock", "Holds", "Contended", "Waited", "Max wait",
                  "Held", "Max hold", "Source");
    PRINT_LISTING(page, LIST_GPU_ZONES, add_gpu_zone, "GPU zone", "Count", "Total", "Mean", "Max",
                  "GPU");
    PRINT_LISTING(page, LIST_SECTIONS, add_section, "Section", "Count", "Total", "Mean", "Max",
                  "Cut", "Category");
    print_threads(page);
    PRINT_LISTING(page, LIST_FUNCTIONS, add_function, "Function", "Self", "Share", "Total", "Share",
                  "Source");
}
