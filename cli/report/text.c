#include "cli/report/report.h"

#include "cli/page.h"
#include "protocol/describe.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    LABEL_COLUMNS = 10,
    NAMES_LISTED = 12,
    REPAIRS_LISTED = 8,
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
    for (size_t i = 0; i < count; i++)
        print_field(page, "", show_text(zc_text_of(frame_line(&frames[i]).text)).text);
}

static void print_sampling(const struct page *page)
{
    const struct calls *calls = &page->profile->calls;
    struct shown line = show_count(calls->samples);
    if (calls->interval)
        line = show("%s, one every %s (%s of CPU time)", line.text,
                    show_duration((double)calls->interval).text,
                    show_duration((double)calls->interval * (double)calls->samples).text);
    if (calls->samples || calls->lost)
        print_field(page, "Samples",
                    show("%s; %s lost", line.text, show_count(calls->lost).text).text);
}

static struct shown show_patterns(const char *label, struct patterns patterns)
{
    struct shown list = show("%s", "");
    for (size_t i = 0; i < patterns.count; i++)
        list = show("%s %s '%s'", list.text, i ? "or" : label,
                    show_text(zc_text_of(patterns.texts[i])).text);
    return list;
}

static void print_filter(const struct page *page, const struct filter *filter)
{
    struct shown line = show("only what is%s%s", show_patterns("named", filter->names).text,
                             show_patterns("on", filter->threads).text);
    if (filter->from)
        line = show("%s from %.9gs", line.text, (double)filter->from / 1e9);
    if (filter->to != FILTER_NO_END)
        line = show("%s up to %.9gs", line.text, (double)filter->to / 1e9);
    print_field(page, "Filter", line.text);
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
    if (profile->filter)
        print_filter(page, profile->filter);
    print_sampling(page);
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
    size_t count = profile->repairs.size / sizeof *repairs;
    size_t listed = page->top == SIZE_MAX ? count : zc_min(count, REPAIRS_LISTED);
    for (size_t i = 0; i < listed; i++) {
        char line[ZC_DESCRIPTION_MAX];
        struct shown repair = show_text(zc_describe(line, &repairs[i], decoder->names));
        print_field(page, "Repair", repair.text + strlen("zonecast: "));
    }
    if (listed < count)
        print_field(page, "", show("… and %zu more, which --top all lists", count - listed).text);
}

/* ---- Tables --------------------------------------------------------------------------------- */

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
    struct rows rows = listing_rows(page->profile, LIST_ZONES);
    struct zc_map_slot *slots = rows.slots;
    struct zc_map uses = {0};
    bool any_cut = false;
    size_t top = zc_min(page->top, rows.count);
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
    print_top(page, &table, rows.count);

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

    struct rows rows = listing_rows(page->profile, LIST_FRAME_SETS);
    for (const struct zc_map_slot *slot = rows.slots; slot < rows.slots + rows.count; slot++) {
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
    free(rows.slots);
}

void report_text(const struct profile *profile, const struct report_style *style)
{
    struct page page = {profile, profile->capture.decoder, screen_columns(STDOUT_FILENO),
                        style->top};
    print_summary(&page);
    bool any_cut = print_zones(&page);
    print_frames(&page);
    print_resources(&page);
    for (enum direction direction = TOP_DOWN; direction < DIRECTIONS; direction++) {
        if (style->trees[direction])
            print_tree(&profile->calls, style, direction);
    }
    if ((style->trees[TOP_DOWN] || style->trees[BOTTOM_UP]) && style->min_share > 0)
        printf("… and what has under %g%%, which --min-share 0 lists\n", 100 * style->min_share);

    if (profile->zones.stats.count || profile->frame_sets.count)
        printf("\np50 and p99 are within %.1f%%.\n", 100 * HISTOGRAM_ERROR);
    if (any_cut)
        print_wrapped(
            "", 0,
            "A cut zone was open at a gap, or at the start or end of the capture or filter. What "
            "was seen of it counts only in Total and Self.",
            page.width);
}
