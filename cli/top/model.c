#include "cli/top/model.h"

#include "protocol/describe.h"

#include <zonecast/zonecast.h>

static const uint64_t NOTE_NANOSECONDS = 1000000000;

/* ---- What is recent ------------------------------------------------------------------------- */

static struct zone_totals totals_of(const struct zone_stats *stats)
{
    return (struct zone_totals){stats->durations.count + stats->cut, stats->total, stats->self};
}

/* By the program's clock, so that a history which arrives all at once is not all recent. */
static void take_note(struct model *model, uint64_t time)
{
    size_t note = model->note_count++ % NOTES;
    model->next_note_time = time + NOTE_NANOSECONDS;
    model->note_times[note] = time;
    model->note_events[note] = model->events;
    ZC_MAP_FOR_EACH (slot, &model->profile.zones.stats) {
        struct zone_totals *notes =
            allocated(zc_map_get(&model->zone_notes, slot->key, NOTES * sizeof *notes));
        notes[note] = totals_of(slot->object);
    }
}

static size_t oldest_note(const struct model *model)
{
    return model->note_count < NOTES ? 0 : model->note_count % NOTES;
}

uint64_t model_recent_time(const struct model *model)
{
    return model->profile.capture.decoder->time - model->note_times[oldest_note(model)];
}

uint64_t model_recent_events(const struct model *model)
{
    return model->events - model->note_events[oldest_note(model)];
}

struct zone_totals model_recent_zones(const struct model *model, uint32_t location)
{
    struct zone_totals now = totals_of(zc_map_find(&model->profile.zones.stats, location));
    const struct zone_totals *notes = zc_map_find(&model->zone_notes, location);
    struct zone_totals then = notes ? notes[oldest_note(model)] : (struct zone_totals){0};
    return (struct zone_totals){now.count - then.count, now.total - then.total,
                                now.self - then.self};
}

/* ---- Events --------------------------------------------------------------------------------- */

static void add_to_series(struct zc_map *all, const struct zc_event *event, double value)
{
    series_add(allocated(zc_map_get(all, event->id, sizeof(struct series))), event->time, value);
}

static void take_frame(struct model *model, const struct zc_event *event)
{
    const struct frame_stats *set = zc_map_find(&model->profile.frame_sets, event->id);
    uint64_t start = set ? set->start : 0;
    uint64_t seen = set ? set->seen : 0;
    profile_take(&model->profile, event);
    if (set && set->seen != seen)
        add_to_series(&model->frame_sets, event, (double)(event->time - start));
}

static void take_point(struct model *model, const struct zc_map *plots, struct zc_map *series,
                       const struct zc_event *event)
{
    profile_take(&model->profile, event);
    const struct plot_stats *plot = zc_map_find(plots, event->id);
    add_to_series(series, event, zc_plot_value(&plot->last));
}

static void add_message(struct model *model, const struct zc_thread *thread, uint32_t severity,
                        uint64_t time, struct zc_text text)
{
    struct message *message = &model->messages.kept[model->messages.count++ % MESSAGES_KEPT];
    message->time = time;
    message->thread = thread ? thread->id : 0;
    message->thread_name = thread ? thread->name : 0;
    message->severity = severity;
    message->size = (uint32_t)zc_text_copy(message->text, text, sizeof message->text);
}

static void take_notice(struct model *model, const struct zc_event *event)
{
    char line[ZC_DESCRIPTION_MAX];
    profile_take(&model->profile, event);
    add_message(model, NULL, ZC_SEVERITY_WARNING, event->time,
                zc_describe(line, event, model->profile.capture.decoder->names));
}

/* The profile gets only what is shown, so that it keeps no allocations or stacks. */
void model_take(struct model *model, const struct zc_event *event)
{
    struct profile *profile = &model->profile;
    const struct zc_decoder *decoder = profile->capture.decoder;
    if (zc_unlikely(decoder->time >= model->next_note_time))
        take_note(model, decoder->time);
    model->events += zc_is_on_timeline(event->kind);
    switch (event->kind) {
    case ZC_EV_ZONE_END ... ZC_EV_ZONE_BEGIN:
        profile_take(profile, event);
        break;
    case ZC_EV_FRAME_MARK ... ZC_EV_FRAME_END:
        take_frame(model, event);
        break;
    case ZC_EV_PLOT_INT ... ZC_EV_PLOT_DOUBLE:
        take_point(model, &profile->plots, &model->plots, event);
        break;
    case ZC_EV_COUNTER_INT ... ZC_EV_COUNTER_DOUBLE:
        take_point(model, &profile->counters, &model->counters, event);
        break;
    case ZC_EV_MESSAGE:
        add_message(model, decoder->state.thread, event->id, event->time,
                    (struct zc_text){event->text, event->size});
        break;
    case ZC_EV_CRASH:
        add_message(model, decoder->state.thread, ZC_SEVERITY_FATAL, event->time,
                    zc_names_string(decoder->names, event->id));
        break;
    case ZC_EV_REPAIR:
    case ZC_EV_DROPS:
    case ZC_EV_GAP:
        take_notice(model, event);
        break;
    default:
        break;
    }
}

/* ---- Forgetting ----------------------------------------------------------------------------- */

static void free_recent(struct model *model)
{
    zc_map_free(&model->frame_sets);
    zc_map_free(&model->plots);
    zc_map_free(&model->counters);
    zc_map_free(&model->zone_notes);
}

static void clear_histogram(struct histogram *histogram)
{
    histogram_free(histogram);
    *histogram = (struct histogram){0};
}

/* Open zones point to their statistics, which therefore stay where they are. */
void model_clear(struct model *model)
{
    struct profile *profile = &model->profile;
    ZC_MAP_FOR_EACH (slot, &profile->zones.stats) {
        struct zone_stats *stats = slot->object;
        clear_histogram(&stats->durations);
        stats->total = stats->self = stats->cut = 0;
    }
    ZC_MAP_FOR_EACH (slot, &profile->frame_sets)
        clear_histogram(&((struct frame_stats *)slot->object)->durations);
    zc_map_free(&profile->plots);
    zc_map_free(&profile->counters);
    free_recent(model);
    model->messages.count = model->note_count = 0;
    take_note(model, profile->capture.decoder->time);
}

void model_free(struct model *model)
{
    free_recent(model);
    profile_finish(&model->profile);
    profile_free(&model->profile);
}
