#include "cli/command.h"
#include "cli/report/report.h"

#include "cli/dump_fields.h"

#include <stdlib.h>

typedef void write_fields(struct zc_json *json, const struct capture *capture,
                          const struct zc_map_slot *slot);

static void write_name(struct zc_json *json, const struct capture *capture, uint64_t name)
{
    zc_json_text(json, "name", zc_names_string(capture->decoder->names, name));
}

static void write_durations(struct zc_json *json, const struct histogram *durations)
{
    static const char *const keys[STATISTICS] = {"mean", "min", "p50", "p99", "max"};
    zc_json_uint(json, "count", durations->count);
    for (enum statistic i = 0; i < STATISTICS; i++) {
        if (durations->count)
            zc_json_uint(json, keys[i], histogram_statistic(durations, i));
        else
            zc_json_null(json, keys[i]);
    }
}

static void write_thread(struct zc_json *json, const struct capture *capture,
                         const struct zc_map_slot *slot)
{
    zc_json_uint(json, "id", slot->key);
    write_name(json, capture, *(const uint32_t *)slot->object);
}

static void write_fiber(struct zc_json *json, const struct capture *capture,
                        const struct zc_map_slot *slot)
{
    write_name(json, capture, slot->key);
}

static void write_zone(struct zc_json *json, const struct capture *capture,
                       const struct zc_map_slot *slot)
{
    const struct zone_stats *zone = slot->object;
    capture_write_location(capture, json, (uint32_t)slot->key);
    zc_json_uint(json, "total", zone->total);
    zc_json_uint(json, "self", zone->self);
    write_durations(json, &zone->durations);
    zc_json_uint(json, "cut", zone->cut);
}

static void write_frame_set(struct zc_json *json, const struct capture *capture,
                            const struct zc_map_slot *slot)
{
    const struct frame_stats *set = slot->object;
    zc_json_text(json, "name", capture_frame_set(capture, (uint32_t)slot->key));
    write_durations(json, &set->durations);
    zc_json_open(json, "slowest", '[');
    for (size_t i = 0; i < SLOWEST_FRAMES && set->slowest[i].number; i++) {
        zc_json_open(json, NULL, '{');
        zc_json_uint(json, "number", set->slowest[i].number);
        zc_json_int(json, "time", capture_time(capture, set->slowest[i].start));
        zc_json_uint(json, "duration", set->slowest[i].duration);
        zc_json_close(json, '}');
    }
    zc_json_close(json, ']');
}

static void write_plot(struct zc_json *json, const struct capture *capture,
                       const struct zc_map_slot *slot)
{
    const struct plot_stats *plot = slot->object;
    write_name(json, capture, slot->key);
    zc_json_uint(json, "count", plot->count);
    zc_json_uint(json, "not_finite", plot->count - plot->finite);
    if (plot->finite) {
        write_plot_value(json, "min", &plot->min);
        zc_json_double(json, "mean", plot_mean(plot));
        write_plot_value(json, "max", &plot->max);
    } else {
        zc_json_null(json, "min");
        zc_json_null(json, "mean");
        zc_json_null(json, "max");
    }
    write_plot_value(json, "last", &plot->last);
}

static void write_pool(struct zc_json *json, const struct capture *capture,
                       const struct zc_map_slot *slot)
{
    const struct pool_stats *pool = slot->object;
    zc_json_text(json, "name", capture_pool(capture, (uint32_t)slot->key));
    zc_json_uint(json, "allocations", pool->allocations);
    zc_json_uint(json, "frees", pool->frees);
    zc_json_uint(json, "peak_bytes", pool->peak_bytes);
    zc_json_uint(json, "live_bytes", pool->live_bytes);
    zc_json_uint(json, "live_blocks", pool->live.count);
}

static void write_lock(struct zc_json *json, const struct capture *capture,
                       const struct zc_map_slot *slot)
{
    const struct lock_stats *lock = slot->object;
    zc_json_text(json, "name", capture_lock(capture, slot->key >> 32, (uint32_t)slot->key));
    capture_write_source(capture, json, slot->key >> 32);
    zc_json_uint(json, "holds", lock->holds.count);
    zc_json_uint(json, "contended", lock->contended);
    zc_json_uint(json, "wait_total", lock->waits.total);
    zc_json_uint(json, "wait_max", lock->waits.max);
    zc_json_uint(json, "hold_total", lock->holds.total);
    zc_json_uint(json, "hold_max", lock->holds.max);
}

static void write_spans(struct zc_json *json, const struct spans *spans)
{
    zc_json_uint(json, "count", spans->count);
    zc_json_uint(json, "total", spans->total);
    zc_json_uint(json, "mean", spans_mean(spans));
    zc_json_uint(json, "max", spans->max);
}

static void write_gpu_zone(struct zc_json *json, const struct capture *capture,
                           const struct zc_map_slot *slot)
{
    capture_write_location(capture, json, (uint32_t)slot->key);
    capture_write_gpu(capture, json, (uint8_t)(slot->key >> 32));
    write_spans(json, slot->object);
}

static void write_section(struct zc_json *json, const struct capture *capture,
                          const struct zc_map_slot *slot)
{
    const struct section_stats *section = slot->object;
    write_name(json, capture, (uint32_t)slot->key);
    capture_write_category(capture, json, slot->key >> 32);
    write_spans(json, &section->spans);
    zc_json_uint(json, "cut", section->cut);
}

/* Writes an object for each of the sorted slots, and frees them. */
static void write_array(struct zc_json *json, const char *key, const struct capture *capture,
                        struct zc_map_slot *slots, write_fields *write)
{
    zc_json_open(json, key, '[');
    for (const struct zc_map_slot *slot = slots; slot->object; slot++) {
        zc_json_open(json, NULL, '{');
        write(json, capture, slot);
        zc_json_close(json, '}');
    }
    zc_json_close(json, ']');
    free(slots);
}

/* Ends the sorted slots after the first `top`. */
static struct zc_map_slot *first(size_t top, struct zc_map_slot *slots)
{
    size_t count = 0;
    while (count < top && slots[count].object)
        count++;
    slots[count].object = NULL;
    return slots;
}

static void write_resources(struct zc_json *json, const struct profile *profile, size_t top)
{
    const struct {
        const char *key;
        const struct zc_map *map;
        struct zc_map_slot *(*sorted)(const struct zc_map *map);
        write_fields *write;
    } parts[] = {
        {"memory", &profile->pools, sorted_by_key, write_pool},
        {"locks", &profile->locks.stats, sorted_by_spans, write_lock},
        {"gpu_zones", &profile->gpu_zones.stats, sorted_by_spans, write_gpu_zone},
        {"sections", &profile->sections, sorted_by_spans, write_section},
    };
    for (size_t i = 0; i < ZC_COUNT(parts); i++) {
        if (parts[i].map->count)
            write_array(json, parts[i].key, &profile->capture,
                        first(top, parts[i].sorted(parts[i].map)), parts[i].write);
    }
    if (profile->images)
        zc_json_uint(json, "images", profile->images);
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

void report_json(const struct profile *profile, size_t top)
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
    write_array(json, "threads", capture, sorted_by_key(&profile->threads), write_thread);
    write_array(json, "fibers", capture, sorted_by_key(&capture->decoder->state.fibers),
                write_fiber);
    write_array(json, "zones", capture, first(top, sorted_zones(profile)), write_zone);
    write_array(json, "frame_sets", capture, sorted_by_key(&profile->frame_sets), write_frame_set);
    write_array(json, "plots", capture, sorted_by_key(&profile->plots), write_plot);
    write_resources(json, profile, top);
    zc_json_close(json, '}');
    zc_json_flush(json);
}
