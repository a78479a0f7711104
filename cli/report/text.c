#include "cli/report/report.h"

#include "cli/page.h"
#include "protocol/describe.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <zonecast/zonecast.h>

enum {
    LABEL_COLUMNS = 10,
    NAMES_LISTED = 12,
    CRASH_FRAMES_LISTED = 20
};

/* ---- Summary -------------------------------------------------------------------------------- */

static void print_field(const struct page *page, const char *label, const char *text)
{
    print_wrapped(label, LABEL_COLUMNS, text, page->width);
}

static struct shown show_thread(const struct page *page, const struct zc_map_slot *slot)
{
    uint32_t name = *(const uint32_t *)slot->object;
    return name ? show_name(page, name) : show("thread %" PRIu64, slot->key);
}

static struct shown show_fiber(const struct page *page, const struct zc_map_slot *slot)
{
    return show_name(page, slot->key);
}

static void print_names(const struct page *page, const char *label, const struct zc_map *map,
                        struct shown (*show_slot)(const struct page *, const struct zc_map_slot *))
{
    if (!map->count)
        return;
    struct zc_map_slot *slots = sorted_by_key(map);
    struct shown list = show_count(map->count);
    for (size_t i = 0; i < zc_min(map->count, NAMES_LISTED); i++)
        list = show("%s%c %s", list.text, i ? ',' : ':',
                    show_within(show_slot(page, &slots[i]).text, 40).text);
    print_field(page, label, show("%s%s", list.text, map->count > NAMES_LISTED ? ", …" : "").text);
    free(slots);
}

static struct shown show_condition(const struct zc_decoder *decoder)
{
    const char *end = decoder->complete ? "complete" : "INCOMPLETE";
    if (!decoder->damaged_bytes)
        return show("%s", end);
    return show("DAMAGED (%s skipped)%s", show_bytes((double)decoder->damaged_bytes).text,
                decoder->complete ? "" : " and INCOMPLETE");
}

static void print_crash(const struct page *page)
{
    const struct profile *profile = page->profile;
    uint32_t id = profile->crashed_thread;
    const struct zc_map_slot thread = {.key = id, .object = zc_map_find(&profile->threads, id)};
    print_field(page, "Crash",
                show("%s, on %s", show_name(page, profile->crash.id).text,
                     thread.object ? show_thread(page, &thread).text : "a thread")
                    .text);

    struct zc_stack_frame frames[CRASH_FRAMES_LISTED];
    size_t count = zc_decoder_frames(page->decoder, profile->crash.aux, frames, ZC_COUNT(frames));
    for (const struct zc_stack_frame *frame = frames; frame < frames + count; frame++) {
        struct shown place = *frame->file ? show("%s:%" PRIu32, frame->file, frame->line)
                                          : show("%s+0x%" PRIx64, frame->module, frame->offset);
        struct shown line = show("%s (%s)", *frame->function ? frame->function : "?", place.text);
        print_field(page, "", show_text(zc_text_of(line.text)).text);
    }
}

static void print_summary(const struct page *page)
{
    const struct profile *profile = page->profile;
    const struct capture *capture = &profile->capture;
    const struct zc_decoder *decoder = page->decoder;

    if (decoder->process.pid)
        print_field(page, "Program",
                    show("%s, pid %" PRIu32 ", started %s",
                         show_text(zc_text_of(decoder->process.name)).text, decoder->process.pid,
                         capture_show_start(capture).text)
                        .text);
    size_t place = 0;
    for (uint32_t name, n = 0; (name = zc_state_next_app_info(&decoder->state, &place)); n++)
        print_field(page, n ? "" : "Info", show_name(page, name).text);

    uint64_t zones = 0;
    ZC_MAP_FOR_EACH (slot, &profile->zones.stats)
        zones += ((const struct zone_stats *)slot->object)->durations.count;
    print_field(page, "Capture",
                show("%s, %s (%s, %s)", show_duration((double)capture_duration(capture)).text,
                     show_counted(capture_events(capture), "event").text,
                     show_counted(zones, "zone").text,
                     show_counted(profile->messages, "message").text)
                    .text);
    if (profile->images)
        print_field(page, "Images", show_count(profile->images).text);
    print_names(page, "Threads", &profile->threads, show_thread);
    print_names(page, "Fibers", &decoder->state.fibers, show_fiber);
    print_field(
        page, "State",
        show("%s; %s", show_condition(decoder).text, capture_show_faults(capture).text).text);
    if (profile->crash.kind == ZC_EV_CRASH)
        print_crash(page);

    const struct zc_event *repairs = (const void *)profile->repairs.data;
    for (size_t i = 0; i < profile->repairs.size / sizeof *repairs; i++) {
        char line[ZC_DESCRIPTION_MAX];
        struct shown repair = show_text(zc_describe(line, &repairs[i], decoder->names));
        print_field(page, "Repair", repair.text + strlen("zonecast: "));
    }
}

/* ---- Tables --------------------------------------------------------------------------------- */

#define STATISTIC_HEADINGS "Mean", "Min", "p50", "p99", "Max"

static void add_statistics(struct table *table, const struct histogram *durations)
{
    for (enum statistic i = 0; i < STATISTICS; i++) {
        if (durations->count)
            add_duration(table, histogram_statistic(durations, i));
        else
            table_add(table, "-");
    }
}

/* Equal labels have one handle, since names are interned by content. */
static uint32_t label_handle(const struct page *page, uint64_t location)
{
    const struct zc_location *source = zc_names_location(page->decoder->names, location);
    return source->name ? source->name : source->function;
}

/* A label that several locations share gets its source, as that column may find no room. */
static struct shown show_label(const struct page *page, const struct zc_map *uses,
                               uint64_t location)
{
    struct shown label = show_text(zc_names_label(page->decoder->names, location));
    struct shown source = show_source(page, location);
    const size_t *count = zc_map_find(uses, label_handle(page, location));
    return *count > 1 && *source.text ? show("%s (%s)", label.text, source.text) : label;
}

/* Returns whether any of those listed was cut. */
static bool print_zones(const struct page *page)
{
    size_t count = page->profile->zones.stats.count;
    struct zc_map_slot *slots = sorted_zones(page->profile);
    struct zc_map uses = {0};
    bool any_cut = false;
    size_t top = zc_min(page->top, count);
    for (size_t i = 0; i < top; i++) {
        ++*(size_t *)allocated(zc_map_get(&uses, label_handle(page, slots[i].key), sizeof(size_t)));
        any_cut |= ((const struct zone_stats *)slots[i].object)->cut > 0;
    }

    struct table table = {.width = page->width, .ends_in_note = true};
    ADD_HEADINGS(&table, "Zone", "Count");
    if (any_cut)
        table_add(&table, "Cut");
    ADD_HEADINGS(&table, "Total", "Self", STATISTIC_HEADINGS, "Source");
    table_end_heading(&table);
    for (size_t i = 0; i < top; i++) {
        const struct zone_stats *zone = slots[i].object;
        table_add(&table, show_label(page, &uses, slots[i].key).text);
        table_add(&table, show_count(zone->durations.count).text);
        if (any_cut)
            table_add(&table, zone->cut ? show_count(zone->cut).text : "");
        add_duration(&table, zone->total);
        add_duration(&table, zone->self);
        add_statistics(&table, &zone->durations);
        table_add(&table, show_source(page, slots[i].key).text);
    }
    print_top(page, &table, count);

    zc_map_free(&uses);
    free(slots);
    return any_cut;
}

static void print_frames(const struct page *page)
{
    const struct capture *capture = &page->profile->capture;
    struct table sets = {.width = page->width};
    struct table slowest = {.width = page->width};
    ADD_HEADINGS(&sets, "Frame set", "Count", STATISTIC_HEADINGS);
    ADD_HEADINGS(&slowest, "Slowest frames", "Number", "Start", "Duration");
    table_end_heading(&sets);
    table_end_heading(&slowest);

    struct zc_map_slot *slots = sorted_by_key(&page->profile->frame_sets);
    for (const struct zc_map_slot *slot = slots; slot->object; slot++) {
        const struct frame_stats *set = slot->object;
        struct shown name = show_text(capture_frame_set(capture, (uint32_t)slot->key));
        table_add(&sets, name.text);
        table_add(&sets, show_count(set->durations.count).text);
        add_statistics(&sets, &set->durations);

        for (size_t i = 0; i < SLOWEST_FRAMES && set->slowest[i].number; i++) {
            const struct frame *frame = &set->slowest[i];
            table_add(&slowest, i ? "" : name.text);
            table_add(&slowest, show_count(frame->number).text);
            table_add(&slowest,
                      show("%.3fs", (double)capture_time(capture, frame->start) / 1e9).text);
            add_duration(&slowest, frame->duration);
        }
    }
    table_print(&sets);
    table_print(&slowest);
    free(slots);
}

static struct shown show_plot_value(double value, const struct zc_plot *plot)
{
    enum zc_plot_format format = (enum zc_plot_format)(plot->style & 0xff);
    const char *unit = format == ZC_PLOT_PERCENT ? "%" : format == ZC_PLOT_WATTS ? " W" : "";
    if (!isfinite(value))
        return show("%s", isnan(value) ? "NaN" : value < 0 ? "-Infinity" : "Infinity");
    if (fabs(value) < 1e15 && format == ZC_PLOT_BYTES)
        return show_bytes(value);
    if (fabs(value) < 1e15 && fabs(value) >= 999.95)
        return show("%s%s%s", value < 0 ? "-" : "", show_count((uint64_t)(fabs(value) + 0.5)).text,
                    unit);
    return show("%.4g%s", value, unit);
}

static void print_plots(const struct page *page)
{
    struct table table = {.width = page->width, .ends_in_note = true};
    ADD_HEADINGS(&table, "Plot", "Count", "Min", "Mean", "Max", "Last", "");
    table_end_heading(&table);

    struct zc_map_slot *slots = sorted_by_key(&page->profile->plots);
    for (const struct zc_map_slot *slot = slots; slot->object; slot++) {
        const struct plot_stats *plot = slot->object;
        const struct zc_plot *style = zc_map_find(&page->decoder->state.plots, slot->key);
        double figures[] = {zc_plot_value(&plot->min), plot->finite ? plot_mean(plot) : 0,
                            zc_plot_value(&plot->max)};
        uint64_t left_out = plot->count - plot->finite;

        table_add(&table, show_name(page, slot->key).text);
        table_add(&table, show_count(plot->count).text);
        for (size_t i = 0; i < ZC_COUNT(figures); i++)
            table_add(&table, plot->finite ? show_plot_value(figures[i], style).text : "-");
        table_add(&table, show_plot_value(zc_plot_value(&plot->last), style).text);
        table_add(&table, left_out ? show("%s not finite", show_count(left_out).text).text : "");
    }
    table_print(&table);
    free(slots);
}

void report_text(const struct profile *profile, size_t top)
{
    struct page page = {profile, profile->capture.decoder, screen_columns(STDOUT_FILENO), top};
    print_summary(&page);
    bool any_cut = print_zones(&page);
    print_frames(&page);
    print_plots(&page);
    print_resources(&page);

    if (profile->zones.stats.count || profile->frame_sets.count)
        printf("\np50 and p99 are within %.1f%%.\n", 100 * HISTOGRAM_ERROR);
    if (any_cut)
        print_wrapped("", 0,
                      "A cut zone was open at a gap, or at the start or end of the capture. What "
                      "was seen of it counts only in Total and Self.",
                      page.width);
}
