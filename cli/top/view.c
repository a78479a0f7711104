#include "cli/top/view.h"

#include "protocol/counter.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>
#include <zonecast/zonecast.h>

const char *const zone_column_names[ZONE_COLUMNS] = {"name", "self", "total", "rate", "count",
                                                     "mean", "p50",  "p99",   "max"};

static void append(struct zc_buffer *buffer, const void *bytes, size_t size)
{
    allocated(zc_buffer_reserve(buffer, size));
    zc_buffer_append(buffer, bytes, size);
}

/* Fills in the mean, p50, p99 and maximum. */
static void summarise(double figures[4], const struct histogram *durations)
{
    static const enum statistic wanted[] = {STATISTIC_MEAN, STATISTIC_P50, STATISTIC_P99,
                                            STATISTIC_MAX};
    for (size_t i = 0; i < ZC_COUNT(wanted); i++)
        figures[i] = durations->count ? (double)histogram_statistic(durations, wanted[i]) : -1;
}

static void add_zones(struct view *view, const struct model *model, double seconds)
{
    ZC_MAP_FOR_EACH (slot, &model->profile.zones.stats) {
        const struct zone_stats *stats = slot->object;
        uint32_t location = (uint32_t)slot->key;
        struct zone_totals recent = model_recent_zones(model, location);
        struct zone_row row = {zc_names_label(view->decoder->names, location),
                               location,
                               stats->self,
                               {[COLUMN_SELF] = (double)recent.self / seconds / 1e7,
                                [COLUMN_TOTAL] = (double)recent.total / seconds / 1e7,
                                [COLUMN_RATE] = (double)recent.count / seconds,
                                [COLUMN_COUNT] = (double)(stats->durations.count + stats->cut)}};
        summarise(row.figures + COLUMN_MEAN, &stats->durations);
        if (row.figures[COLUMN_COUNT] > 0)
            append(&view->rows[PANE_ZONES], &row, sizeof row);
    }
}

static void describe_frames(struct series_row *row, const struct profile *profile, uint32_t name)
{
    const struct frame_stats *set = zc_map_find(&profile->frame_sets, name);
    row->name = capture_frame_set(&profile->capture, name);
    row->unit = UNIT_NANOSECONDS;
    summarise(row->figures, &set->durations);
}

static void summarise_points(struct series_row *row, const struct plot_stats *plot)
{
    row->figures[0] = zc_plot_value(&plot->last);
    row->figures[1] = plot->finite ? zc_plot_value(&plot->min) : NAN;
    row->figures[2] = plot->finite ? plot_mean(plot) : NAN;
    row->figures[3] = plot->finite ? zc_plot_value(&plot->max) : NAN;
}

static void describe_plot(struct series_row *row, const struct profile *profile, uint32_t name)
{
    const struct zc_decoder *decoder = profile->capture.decoder;
    const struct zc_plot *plot = zc_map_find(&decoder->state.plots, name);
    uint8_t format = plot ? (uint8_t)plot->style : ZC_PLOT_NUMBER;
    row->name = zc_names_string(decoder->names, name);
    row->unit = format == ZC_PLOT_BYTES     ? UNIT_BYTES
                : format == ZC_PLOT_PERCENT ? UNIT_PERCENT
                                            : UNIT_NUMBER;
    row->unit_name = zc_text_of(format == ZC_PLOT_WATTS ? "W" : NULL);
    summarise_points(row, zc_map_find(&profile->plots, name));
}

static void describe_counter(struct series_row *row, const struct profile *profile, uint32_t handle)
{
    static const enum unit units[] = {UNIT_NUMBER, UNIT_NANOSECONDS, UNIT_NUMBER, UNIT_BYTES};
    const struct zc_names *names = profile->capture.decoder->names;
    struct zc_counter_info info = zc_counter_info(names, handle);
    row->name = zc_names_string(names, info.name);
    row->thread = info.owner == ZC_OWNER_THREAD ? info.parent : 0;
    row->unit = info.unit < ZC_COUNT(units) ? units[info.unit] : UNIT_NUMBER;
    row->unit_name = zc_names_string(names, info.unit_name);
    summarise_points(row, zc_map_find(&profile->counters, handle));
}

static void add_series(struct zc_buffer *rows, const struct model *model, const struct zc_map *all,
                       void (*describe)(struct series_row *, const struct profile *, uint32_t))
{
    struct zc_map_slot *slots = sorted_by_key(all);
    for (const struct zc_map_slot *slot = slots; slot->object; slot++) {
        struct series_row row = {.series = *(const struct series *)slot->object};
        describe(&row, &model->profile, (uint32_t)slot->key);
        append(rows, &row, sizeof row);
    }
    free(slots);
}

static void add_messages(struct view *view, const struct messages *messages)
{
    for (uint64_t i = messages->count - zc_min(messages->count, MESSAGES_KEPT); i < messages->count;
         i++) {
        struct message *message = &view->messages[i % MESSAGES_KEPT];
        *message = messages->kept[i % MESSAGES_KEPT];
        struct message_row row = {{message->text, message->size}, message};
        append(&view->rows[PANE_MESSAGES], &row, sizeof row);
    }
}

void view_update(struct view *view, const struct model *model)
{
    const struct capture *capture = &model->profile.capture;
    const struct zc_decoder *decoder = view->decoder = capture->decoder;
    double seconds = (double)zc_max(model_recent_time(model), 1) / 1e9;
    view->age = decoder->time - zc_min(decoder->time, decoder->process.start);
    view->event_rate = (double)model_recent_events(model) / seconds;
    view->threads = decoder->state.threads.count;
    view->faults = capture_show_faults(capture);
    view->has_losses = decoder->state.drops > 0;

    for (size_t pane = 0; pane < PANES; pane++)
        view->rows[pane].size = 0;
    add_zones(view, model, seconds);
    add_series(&view->rows[PANE_FRAMES], model, &model->frame_sets, describe_frames);
    add_series(&view->rows[PANE_PLOTS], model, &model->plots, describe_plot);
    add_series(&view->rows[PANE_PLOTS], model, &model->counters, describe_counter);
    add_messages(view, &model->messages);
}

/* ---- Filtering and sorting ------------------------------------------------------------------ */

static bool holds(struct zc_text text, const char *filter)
{
    return strcasestr(show_text(text).text, filter);
}

static bool passes(const struct view *view, enum pane pane, const void *row, const char *filter)
{
    if (!*filter || holds(*(const struct zc_text *)row, filter))
        return true;
    if (pane != PANE_ZONES)
        return false;
    const struct zc_names *names = view->decoder->names;
    const struct zone_row *zone = row;
    struct zc_text path = zc_names_string(names, zc_names_location(names, zone->location)->file);
    const char *slash = memrchr(path.data, '/', path.size);
    return holds(slash ? zc_text_of(slash + 1) : path, filter);
}

static int compare_zones(const void *left, const void *right, void *context)
{
    const struct zone_row *a = *(const struct zone_row *const *)left;
    const struct zone_row *b = *(const struct zone_row *const *)right;
    const struct order *order = context;
    double x = a->figures[order->column], y = b->figures[order->column];
    int result =
        order->column == COLUMN_NAME ? strcasecmp(a->name.data, b->name.data) : (x < y) - (x > y);
    if (!result)
        result = (a->self < b->self) - (a->self > b->self);
    if (!result)
        result = (a->location > b->location) - (a->location < b->location);
    return order->reversed ? -result : result;
}

void view_arrange(struct view *view, const char *filter, struct order order)
{
    static const size_t row_sizes[PANES] = {sizeof(struct zone_row), sizeof(struct series_row),
                                            sizeof(struct series_row), sizeof(struct message_row)};
    for (enum pane pane = 0; pane < PANES; pane++) {
        view->listed[pane].size = 0;
        for (size_t at = 0; at < view->rows[pane].size; at += row_sizes[pane]) {
            const void *row = view->rows[pane].data + at;
            if (passes(view, pane, row, filter))
                append(&view->listed[pane], &row, sizeof row);
        }
    }
    if (view_count(view, PANE_ZONES))
        qsort_r(view->listed[PANE_ZONES].data, view_count(view, PANE_ZONES), sizeof(void *),
                compare_zones, &order);
}

void view_free(struct view *view)
{
    for (size_t pane = 0; pane < PANES; pane++) {
        zc_buffer_free(&view->rows[pane]);
        zc_buffer_free(&view->listed[pane]);
    }
}
