#include "cli/report.h"

#include <stdlib.h>

typedef void write_fields(struct json *json, const struct capture *capture,
                          const struct zc_map_slot *slot);

static void write_name(struct json *json, const struct capture *capture, uint64_t name)
{
    json_text(json, "name", zc_names_string(capture->decoder->names, name));
}

static void write_durations(struct json *json, const struct histogram *durations)
{
    static const char *const keys[STATISTICS] = {"mean", "min", "p50", "p99", "max"};
    json_uint(json, "count", durations->count);
    for (enum statistic i = 0; i < STATISTICS; i++) {
        if (durations->count)
            json_uint(json, keys[i], histogram_statistic(durations, i));
        else
            json_null(json, keys[i]);
    }
}

static void write_thread(struct json *json, const struct capture *capture,
                         const struct zc_map_slot *slot)
{
    json_uint(json, "id", slot->key);
    write_name(json, capture, *(const uint32_t *)slot->object);
}

static void write_fiber(struct json *json, const struct capture *capture,
                        const struct zc_map_slot *slot)
{
    write_name(json, capture, slot->key);
}

static void write_zone(struct json *json, const struct capture *capture,
                       const struct zc_map_slot *slot)
{
    const struct zone_stats *zone = slot->object;
    capture_write_location(capture, json, (uint32_t)slot->key);
    json_uint(json, "total", zone->total);
    json_uint(json, "self", zone->self);
    write_durations(json, &zone->durations);
    json_uint(json, "cut", zone->cut);
}

static void write_frame_set(struct json *json, const struct capture *capture,
                            const struct zc_map_slot *slot)
{
    const struct frame_stats *set = slot->object;
    json_text(json, "name", capture_frame_set(capture, (uint32_t)slot->key));
    write_durations(json, &set->durations);
    json_open(json, "slowest", '[');
    for (size_t i = 0; i < SLOWEST_FRAMES && set->slowest[i].number; i++) {
        json_open(json, NULL, '{');
        json_uint(json, "number", set->slowest[i].number);
        json_int(json, "time", capture_time(capture, set->slowest[i].start));
        json_uint(json, "duration", set->slowest[i].duration);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void write_plot(struct json *json, const struct capture *capture,
                       const struct zc_map_slot *slot)
{
    const struct plot_stats *plot = slot->object;
    write_name(json, capture, slot->key);
    json_uint(json, "count", plot->count);
    json_uint(json, "not_finite", plot->count - plot->finite);
    if (plot->finite) {
        write_plot_value(json, "min", &plot->min);
        json_double(json, "mean", plot_mean(plot));
        write_plot_value(json, "max", &plot->max);
    } else {
        json_null(json, "min");
        json_null(json, "mean");
        json_null(json, "max");
    }
    write_plot_value(json, "last", &plot->last);
}

/* Writes an object for each of the sorted slots, and frees them. */
static void write_array(struct json *json, const char *key, const struct capture *capture,
                        struct zc_map_slot *slots, write_fields *write)
{
    json_open(json, key, '[');
    for (const struct zc_map_slot *slot = slots; slot->object; slot++) {
        json_open(json, NULL, '{');
        write(json, capture, slot);
        json_close(json, '}');
    }
    json_close(json, ']');
    free(slots);
}

static void write_notices(struct json *json, const struct profile *profile)
{
    const struct zc_decoder *decoder = profile->capture.decoder;
    const struct zc_buffer *app_info = &decoder->state.app_info;
    json_open(json, "app_info", '[');
    for (size_t at = 0; at < app_info->size; at += sizeof(uint32_t))
        json_text(json, NULL, zc_names_string(decoder->names, zc_load32(app_info->data + at)));
    json_close(json, ']');

    const struct zc_event *repairs = (const void *)profile->repairs.data;
    json_open(json, "mistakes", '[');
    for (size_t i = 0; i < profile->repairs.size / sizeof *repairs; i++)
        capture_write_description(&profile->capture, json, NULL, &repairs[i]);
    json_close(json, ']');
}

void report_json(const struct profile *profile, size_t top)
{
    const struct capture *capture = &profile->capture;
    struct zc_map_slot *zones = sorted_zones(profile);
    zones[zc_min(top, profile->zones.stats.count)].object = NULL;

    struct json *json = &(struct json){0};
    json_open(json, NULL, '{');
    capture_write_process(capture, json);
    capture_write_totals(capture, json);
    json_uint(json, "messages", profile->messages);
    json_double(json, "percentile_error", HISTOGRAM_ERROR);
    write_notices(json, profile);
    write_array(json, "threads", capture, sorted_by_key(&profile->threads), write_thread);
    write_array(json, "fibers", capture, sorted_by_key(&capture->decoder->state.fibers),
                write_fiber);
    write_array(json, "zones", capture, zones, write_zone);
    write_array(json, "frame_sets", capture, sorted_by_key(&profile->frame_sets), write_frame_set);
    write_array(json, "plots", capture, sorted_by_key(&profile->plots), write_plot);
    json_close(json, '}');
    json_flush(json);
}
