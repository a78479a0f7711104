#include "cli/report/listings.h"

#include "protocol/counter.h"

#include <inttypes.h>
#include <stdlib.h>
#include <zonecast/zonecast.h>

/* One row. For the heading of CSV, its key and its object are all zeros. */
struct row {
    struct sheet *sheet;
    const struct profile *profile;
    const struct zc_names *names;
    uint32_t high, low; /* The halves of its key. */
    const void *object;
};

union any_object {
    struct zone_stats zone;
    struct frame_stats frames;
    struct plot_stats plot;
    struct pool_stats pool;
    struct holding holding;
    struct lock_stats lock;
    struct section_stats section;
    struct thread_stats thread;
    struct function_stats function;
};

/* ---- Cells that several have ---------------------------------------------------------------- */

static void write_source(const struct row *row, uint32_t location)
{
    const struct zc_location *source = zc_names_location(row->names, location);
    cell_text(row->sheet, "function", zc_names_string(row->names, source->function));
    cell_text(row->sheet, "file", zc_names_string(row->names, source->file));
    cell_uint(row->sheet, "line", source->line);
}

static void write_label(const struct row *row, const char *key, uint32_t name)
{
    if (name)
        cell_text(row->sheet, key, zc_names_string(row->names, name));
    else
        cell_absent(row->sheet, key);
}

static void write_durations(struct sheet *sheet, const struct histogram *durations)
{
    cell_uint(sheet, "count", durations->count);
    for (enum statistic i = 0; i < STATISTICS; i++) {
        if (durations->count)
            cell_uint(sheet, statistic_key(i), histogram_statistic(durations, i));
        else
            cell_null(sheet, statistic_key(i));
    }
}

static void write_spans(struct sheet *sheet, const struct spans *spans)
{
    cell_uint(sheet, "count", spans->count);
    cell_uint(sheet, "total", spans->total);
    cell_uint(sheet, "mean", spans_mean(spans));
    cell_uint(sheet, "max", spans->max);
}

/* ---- Rows, after their names ---------------------------------------------------------------- */

static void write_zone(const struct row *row)
{
    const struct zone_stats *zone = row->object;
    write_source(row, row->low);
    cell_uint(row->sheet, "total", zone->total);
    cell_uint(row->sheet, "self", zone->self);
    write_durations(row->sheet, &zone->durations);
    cell_uint(row->sheet, "cut", zone->cut);
}

static void write_span(const struct row *row)
{
    const struct zone_stats *span = row->object;
    write_source(row, row->low);
    cell_string(row->sheet, "kind", row->high == SPAN_ASYNC ? "async" : "complete");
    cell_uint(row->sheet, "total", span->total);
    write_durations(row->sheet, &span->durations);
    cell_uint(row->sheet, "cut", span->cut);
}

static void write_frame(struct sheet *sheet, const struct profile *profile,
                        const struct frame *frame)
{
    cell_uint(sheet, "number", frame->number);
    cell_int(sheet, "time", capture_time(&profile->capture, frame->start));
    cell_uint(sheet, "duration", frame->duration);
}

static void write_frame_set(const struct row *row)
{
    const struct frame_stats *set = row->object;
    write_durations(row->sheet, &set->durations);
    if (!row->sheet->json)
        return;
    sheet_open(row->sheet, "slowest");
    for (size_t i = 0; i < SLOWEST_FRAMES && set->slowest[i].number; i++) {
        row_open(row->sheet);
        write_frame(row->sheet, row->profile, &set->slowest[i]);
        row_close(row->sheet);
    }
    sheet_close(row->sheet);
}

static void write_plot(const struct row *row)
{
    const struct plot_stats *plot = row->object;
    cell_uint(row->sheet, "count", plot->count);
    cell_uint(row->sheet, "not_finite", plot->count - plot->finite);
    if (plot->finite) {
        cell_point(row->sheet, "min", &plot->min);
        cell_double(row->sheet, "mean", plot_mean(plot));
        cell_point(row->sheet, "max", &plot->max);
    } else {
        cell_null(row->sheet, "min");
        cell_null(row->sheet, "mean");
        cell_null(row->sheet, "max");
    }
    cell_point(row->sheet, "last", &plot->last);
}

struct zc_text counter_unit(const struct zc_names *names, uint32_t counter)
{
    static const char *const units[] = {"", "ns", "count", "bytes"};
    struct zc_counter_info info = zc_counter_info(names, counter);
    if (info.unit_name)
        return zc_names_string(names, info.unit_name);
    return zc_text_of(info.unit < ZC_COUNT(units) ? units[info.unit] : "");
}

static void write_counter(const struct row *row)
{
    struct zc_counter_info info = zc_counter_info(row->names, row->low);
    cell_text(row->sheet, "unit", counter_unit(row->names, row->low));
    cell_uint(row->sheet, "id", info.id);
    if (info.owner == ZC_OWNER_THREAD)
        cell_uint(row->sheet, "thread", info.parent);
    else
        cell_absent(row->sheet, "thread");
    write_label(row, "parent",
                info.owner == ZC_OWNER_TRACK ? zc_counter_info(row->names, info.parent).name : 0);
    write_plot(row);
}

static void write_pool(const struct row *row)
{
    const struct pool_stats *pool = row->object;
    cell_uint(row->sheet, "allocations", pool->allocations);
    cell_uint(row->sheet, "frees", pool->frees);
    cell_uint(row->sheet, "peak_bytes", pool->peak_bytes);
    cell_uint(row->sheet, "live_bytes", pool->live_bytes);
    cell_uint(row->sheet, "live_blocks", pool->live.count);
}

struct shown frame_line(const struct zc_stack_frame *frame)
{
    const char *function = *frame->function ? frame->function : "?";
    if (*frame->file)
        return show("%s (%s:%" PRIu32 ")", function, frame->file, frame->line);
    if (*frame->module)
        return show("%s (%s+0x%" PRIx64 ")", function, frame->module, frame->offset);
    return show("%s", function);
}

static void write_stack(const struct row *row, uint32_t stack)
{
    static struct zc_stack_frame frames[4 * ZC_CALLSTACK_MAX];
    size_t count =
        zc_decoder_frames(row->profile->capture.decoder, stack, frames, ZC_COUNT(frames));
    if (row->sheet->json) {
        zc_json_open(row->sheet->json, "stack", '[');
        for (size_t i = 0; i < count; i++)
            zc_json_string(row->sheet->json, NULL, frame_line(&frames[i]).text);
        zc_json_close(row->sheet->json, ']');
        return;
    }
    struct zc_buffer joined = {0};
    for (size_t i = 0; i < count; i++) {
        struct shown part = show("%s%s", i ? "; " : "", frame_line(&frames[i]).text);
        allocated(zc_buffer_reserve(&joined, strlen(part.text)));
        zc_buffer_append(&joined, part.text, strlen(part.text));
    }
    cell_text(row->sheet, "stack", (struct zc_text){(const char *)joined.data, joined.size});
    zc_buffer_free(&joined);
}

static void write_holding(const struct row *row)
{
    const struct holding *holding = row->object;
    cell_uint(row->sheet, "bytes", holding->bytes);
    cell_uint(row->sheet, "blocks", holding->blocks);
    if (row->low & ORIGIN_IS_ZONE)
        cell_text(row->sheet, "zone", zc_names_label(row->names, row->low - ORIGIN_IS_ZONE));
    else
        cell_absent(row->sheet, "zone");
    write_stack(row, row->low & ORIGIN_IS_ZONE ? 0 : row->low);
}

static void write_lock(const struct row *row)
{
    const struct lock_stats *lock = row->object;
    write_source(row, row->high);
    cell_uint(row->sheet, "holds", lock->holds.count);
    cell_uint(row->sheet, "contended", lock->contended);
    cell_uint(row->sheet, "wait_total", lock->waits.total);
    cell_uint(row->sheet, "wait_max", lock->waits.max);
    cell_uint(row->sheet, "hold_total", lock->holds.total);
    cell_uint(row->sheet, "hold_max", lock->holds.max);
}

static void write_gpu_zone(const struct row *row)
{
    write_source(row, row->low);
    cell_uint(row->sheet, "gpu", row->high);
    write_label(row, "gpu_name", label_in(&row->profile->capture.labels.gpus, row->high));
    write_spans(row->sheet, row->object);
}

static void write_section(const struct row *row)
{
    const struct section_stats *section = row->object;
    cell_uint(row->sheet, "category", row->high);
    write_label(row, "category_name",
                label_in(&row->profile->capture.labels.categories, row->high));
    write_spans(row->sheet, &section->spans);
    cell_uint(row->sheet, "cut", section->cut);
}

static void write_thread(const struct row *row)
{
    const struct thread_stats *thread = row->object;
    cell_uint(row->sheet, "id", row->low);
    cell_uint(row->sheet, "samples", thread->samples);
    cell_uint(row->sheet, "switches", thread->switches);
    cell_uint(row->sheet, "running", thread->times[ACTIVITY_RUNNING]);
    cell_uint(row->sheet, "preempted", thread->times[ACTIVITY_PREEMPTED]);
    cell_uint(row->sheet, "blocked", thread->times[ACTIVITY_BLOCKED]);
}

static void write_function(const struct row *row)
{
    const struct function_stats *stats = row->object;
    struct zc_tree_function function = zc_tree_function(&row->profile->calls.of_samples, row->low);
    cell_text(row->sheet, "file", function.file);
    cell_uint(row->sheet, "line", function.line);
    cell_uint(row->sheet, "self", stats->self);
    cell_uint(row->sheet, "total", stats->total);
}

/* ---- The listings --------------------------------------------------------------------------- */

#define IN_PROFILE(member) offsetof(struct profile, member)

static const struct {
    const char *key;
    size_t map;
    struct zc_map_slot *(*sorted)(const struct zc_map *map);
    void (*write)(const struct row *row);
} listings[LISTINGS] = {
    [LIST_ZONES] = {"zones", IN_PROFILE(zones.stats), sorted_by_total, write_zone},
    [LIST_FRAME_SETS] = {"frame_sets", IN_PROFILE(frame_sets), sorted_by_key, write_frame_set},
    [LIST_PLOTS] = {"plots", IN_PROFILE(plots), sorted_by_key, write_plot},
    [LIST_POOLS] = {"memory", IN_PROFILE(pools.stats), sorted_by_key, write_pool},
    [LIST_PEAKS] = {"peaks", IN_PROFILE(pools.at_peak), sorted_by_total, write_holding},
    [LIST_LEAKS] = {"leaks", IN_PROFILE(pools.at_end), sorted_by_total, write_holding},
    [LIST_LOCKS] = {"locks", IN_PROFILE(locks.stats), sorted_by_spans, write_lock},
    [LIST_GPU_ZONES] = {"gpu_zones", IN_PROFILE(gpu_zones.stats), sorted_by_spans, write_gpu_zone},
    [LIST_SECTIONS] = {"sections", IN_PROFILE(sections), sorted_by_spans, write_section},
    [LIST_COUNTERS] = {"counters", IN_PROFILE(counters), sorted_by_key, write_counter},
    [LIST_SPANS] = {"spans", IN_PROFILE(spans), sorted_by_total, write_span},
    [LIST_SCHEDULING] = {"scheduling", IN_PROFILE(scheduling), sorted_by_total, write_thread},
    [LIST_FUNCTIONS] = {"functions", IN_PROFILE(calls.functions), sorted_functions, write_function},
};

const char *listing_key(enum listing listing)
{
    return listings[listing].key;
}

size_t listing_limit(enum listing listing, size_t top)
{
    return listing == LIST_FRAME_SETS || listing == LIST_PLOTS ? SIZE_MAX : top;
}

struct zc_text listing_name(const struct profile *profile, enum listing listing, uint64_t key)
{
    const struct capture *capture = &profile->capture;
    const struct zc_names *names = capture->decoder->names;
    uint32_t high = (uint32_t)(key >> 32), low = (uint32_t)key;
    switch (listing) {
    case LIST_FRAME_SETS:
        return capture_frame_set(capture, low);
    case LIST_PLOTS:
    case LIST_SECTIONS:
        return zc_names_string(names, low);
    case LIST_POOLS:
        return capture_pool(capture, low);
    case LIST_PEAKS:
    case LIST_LEAKS:
        return capture_pool(capture, high);
    case LIST_LOCKS:
        return capture_lock(capture, high, low);
    case LIST_COUNTERS:
        return zc_names_string(names, zc_counter_info(names, low).name);
    case LIST_SCHEDULING:
        return zc_names_string(names, label_in(&profile->threads, low));
    case LIST_FUNCTIONS:
        return zc_tree_function(&profile->calls.of_samples, low).name;
    default:
        return zc_names_label(names, low);
    }
}

struct rows listing_rows(const struct profile *profile, enum listing listing)
{
    const void *map = (const char *)profile + listings[listing].map;
    struct rows rows = {listings[listing].sorted(map), 0};
    for (const struct zc_map_slot *slot = rows.slots; slot->object; slot++) {
        if (filter_has_name(profile->filter, listing_name(profile, listing, slot->key)))
            rows.slots[rows.count++] = *slot;
    }
    return rows;
}

static void write_row(struct sheet *sheet, const struct profile *profile, enum listing listing,
                      struct zc_map_slot slot)
{
    row_open(sheet);
    cell_text(sheet, listing == LIST_PEAKS || listing == LIST_LEAKS ? "pool" : "name",
              listing_name(profile, listing, slot.key));
    listings[listing].write(&(struct row){sheet, profile, profile->capture.decoder->names,
                                          (uint32_t)(slot.key >> 32), (uint32_t)slot.key,
                                          slot.object});
    row_close(sheet);
}

void listing_write(struct sheet *sheet, const struct profile *profile, enum listing listing,
                   size_t top)
{
    static union any_object nothing;
    struct rows rows = listing_rows(profile, listing);
    if (rows.count || !sheet->json || listing < LIST_POOLS) {
        sheet_open(sheet, listing_key(listing));
        if (sheet->is_heading)
            write_row(sheet, profile, listing, (struct zc_map_slot){0, &nothing});
        for (size_t i = 0; i < zc_min(rows.count, listing_limit(listing, top)); i++)
            write_row(sheet, profile, listing, rows.slots[i]);
        sheet_close(sheet);
    }
    free(rows.slots);
}

static void write_slow_frame(struct sheet *sheet, const struct profile *profile, uint64_t set,
                             const struct frame *frame)
{
    row_open(sheet);
    cell_text(sheet, "name", listing_name(profile, LIST_FRAME_SETS, set));
    write_frame(sheet, profile, frame);
    row_close(sheet);
}

void listing_write_slowest(struct sheet *sheet, const struct profile *profile)
{
    struct rows rows = listing_rows(profile, LIST_FRAME_SETS);
    sheet_open(sheet, "slowest_frames");
    if (sheet->is_heading)
        write_slow_frame(sheet, profile, 0, &(struct frame){0});
    for (const struct zc_map_slot *slot = rows.slots; slot < rows.slots + rows.count; slot++) {
        const struct frame_stats *set = slot->object;
        for (size_t i = 0; i < SLOWEST_FRAMES && set->slowest[i].number; i++)
            write_slow_frame(sheet, profile, slot->key, &set->slowest[i]);
    }
    sheet_close(sheet);
    free(rows.slots);
}
