/* A report as JSON, and one of its tables as CSV. */
#include "cli/report/report.h"

#include "cli/dump_fields.h"

#include <stdlib.h>

const char *table_key(unsigned table)
{
    static const char *const others[] = {"slowest_frames", "top_down", "bottom_up"};
    return table < LISTINGS ? listing_key(table) : others[table - LISTINGS];
}

/* Threads by id, or fibers by name. */
static void write_tracks(struct zc_json *json, const struct profile *profile, bool threads)
{
    const struct zc_decoder *decoder = profile->capture.decoder;
    struct zc_map_slot *slots = sorted_by_key(threads ? &profile->threads : &decoder->state.fibers);
    zc_json_open(json, threads ? "threads" : "fibers", '[');
    for (const struct zc_map_slot *slot = slots; slot->object; slot++) {
        zc_json_open(json, NULL, '{');
        if (threads)
            zc_json_uint(json, "id", slot->key);
        uint64_t name = threads ? *(const uint32_t *)slot->object : slot->key;
        zc_json_text(json, "name", zc_names_string(decoder->names, name));
        zc_json_close(json, '}');
    }
    zc_json_close(json, ']');
    free(slots);
}

static void write_notices(struct zc_json *json, const struct profile *profile)
{
    const struct zc_decoder *decoder = profile->capture.decoder;
    zc_json_open(json, "app_info", '[');
    for (size_t place = 0, name; (name = zc_state_next_app_info(&decoder->state, &place));)
        zc_json_text(json, NULL, zc_names_string(decoder->names, name));
    zc_json_close(json, ']');

    const struct zc_event *repairs = (const void *)profile->repairs.data;
    zc_json_open(json, "mistakes", '[');
    for (size_t i = 0; i < profile->repairs.size / sizeof *repairs; i++)
        capture_write_description(&profile->capture, json, NULL, &repairs[i]);
    zc_json_close(json, ']');
}

static void write_crash(struct zc_json *json, const struct profile *profile)
{
    const struct capture *capture = &profile->capture;
    zc_json_open(json, "crash", '{');
    zc_json_int(json, "time", capture_time(capture, profile->crash.time));
    zc_json_uint(json, "thread", profile->crashed_thread);
    dump_write_crash(&(struct dump_line){json, capture, &profile->crash, NULL});
    zc_json_close(json, '}');
}

static void write_calls(struct sheet *sheet, const struct calls *calls,
                        const struct report_style *style)
{
    if (calls->samples || calls->lost) {
        zc_json_uint(sheet->json, "samples", calls->samples);
        zc_json_uint(sheet->json, "samples_lost", calls->lost);
        if (calls->interval)
            zc_json_uint(sheet->json, "sample_interval", calls->interval);
    }
    if (style->trees[TOP_DOWN] || style->trees[BOTTOM_UP])
        zc_json_string(sheet->json, "tree_of",
                       calls->source == CALLS_OF_ZONES ? "zones" : "samples");
    for (enum direction direction = TOP_DOWN; direction < DIRECTIONS; direction++) {
        if (style->trees[direction])
            write_tree(sheet, calls, style, direction);
    }
}

void report_json(const struct profile *profile, const struct report_style *style)
{
    const struct capture *capture = &profile->capture;
    struct zc_json *json = &(struct zc_json){.out = standard_output};
    zc_json_open(json, NULL, '{');
    capture_write_process(capture, json);
    capture_write_totals(capture, json);
    zc_json_uint(json, "messages", profile->messages);
    zc_json_double(json, "percentile_error", HISTOGRAM_ERROR);
    write_notices(json, profile);
    if (profile->crash.kind == ZC_EV_CRASH)
        write_crash(json, profile);
    write_tracks(json, profile, true);
    write_tracks(json, profile, false);

    struct sheet sheet = {.json = json};
    for (enum listing listing = 0; listing < LISTINGS; listing++)
        listing_write(&sheet, profile, listing, style->top);
    if (profile->images)
        zc_json_uint(json, "images", profile->images);
    write_calls(&sheet, &profile->calls, style);
    zc_json_close(json, '}');
    zc_json_flush(json);
}

void report_csv(const struct profile *profile, const struct report_style *style, unsigned table)
{
    struct sheet sheet = {0};
    if (table < LISTINGS)
        listing_write(&sheet, profile, table, style->top);
    else if (table == TABLE_SLOWEST_FRAMES)
        listing_write_slowest(&sheet, profile);
    else
        write_tree(&sheet, &profile->calls, style, table - TABLE_TOP_DOWN);
}
