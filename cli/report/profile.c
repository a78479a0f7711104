#include "cli/report/profile.h"

#include "protocol/counter.h"

#include <math.h>

static void add_frame(struct frame_stats *set, const struct filter *filter, uint64_t end)
{
    set->seen++;
    if (!filter_has_time(filter, set->start) || !filter_has_time(filter, end))
        return;
    histogram_add(&set->durations, end - set->start);
    struct frame frame = {set->seen, set->start, end - set->start};
    for (struct frame *place = set->slowest; place < set->slowest + SLOWEST_FRAMES; place++) {
        if (place->number && frame.duration <= place->duration)
            continue;
        memmove(place + 1, place,
                (size_t)(set->slowest + SLOWEST_FRAMES - 1 - place) * sizeof frame);
        *place = frame;
        break;
    }
}

static void take_frame_event(struct profile *profile, const struct zc_event *event)
{
    struct frame_stats *set = allocated(zc_map_get(&profile->frame_sets, event->id, sizeof *set));
    bool follows_pause = event->kind == ZC_EV_FRAME_MARK && event->aux;
    if (set->start && !follows_pause && !profile->capture.decoder->unwinding)
        add_frame(set, profile->filter, event->time);
    set->start = event->kind == ZC_EV_FRAME_END ? 0 : event->time;
}

static long double exact_value(const struct zc_event *point)
{
    if (point->kind == ZC_EV_PLOT_INT)
        return (long double)(int64_t)point->value;
    return zc_plot_value(point);
}

static void take_point(const struct profile *profile, struct zc_map *plots,
                       const struct zc_event *point)
{
    if (!filter_has_time(profile->filter, point->time))
        return;
    struct plot_stats *plot = allocated(zc_map_get(plots, point->id, sizeof *plot));
    plot->count++;
    plot->last = *point;

    long double value = exact_value(point);
    if (!isfinite(value))
        return;
    if (!plot->finite || value < exact_value(&plot->min))
        plot->min = *point;
    if (!plot->finite || value > exact_value(&plot->max))
        plot->max = *point;
    plot->finite++;
    plot->sum += value;
}

static void take_counter(struct profile *profile, const struct zc_event *event)
{
    struct zc_counter_info info = zc_counter_info(profile->capture.decoder->names, event->id);
    if (info.owner == ZC_OWNER_THREAD && !filter_has_thread(profile->filter, info.parent))
        return;
    struct zc_event point = *event;
    point.kind = event->kind == ZC_EV_COUNTER_INT ? ZC_EV_PLOT_INT : ZC_EV_PLOT_DOUBLE;
    int64_t product;
    if (point.kind == ZC_EV_PLOT_INT &&
        !__builtin_mul_overflow((int64_t)point.value, info.multiplier, &product)) {
        point.value = (uint64_t)product;
    } else {
        double scaled = zc_plot_value(&point) * (double)info.multiplier;
        point.kind = ZC_EV_PLOT_DOUBLE;
        point.value = zc_load64(&scaled);
    }
    take_point(profile, &profile->counters, &point);
}

static void add_span(struct profile *profile, enum span_kind kind, uint32_t location,
                     uint64_t begin, uint64_t end, bool cut)
{
    enum coverage coverage = filter_clip(profile->filter, &begin, &end);
    if (coverage == COVERS_NONE)
        return;
    uint64_t key = (uint64_t)kind << 32 | location, duration = end - zc_min(begin, end);
    struct zone_stats *stats = allocated(zc_map_get(&profile->spans, key, sizeof *stats));
    stats->total += duration;
    if (cut || coverage == COVERS_PART)
        stats->cut++;
    else
        histogram_add(&stats->durations, duration);
}

static void take_span_event(struct profile *profile, const struct zc_event *event)
{
    const struct zc_decoder *decoder = profile->capture.decoder;
    if (event->kind == ZC_EV_COMPLETE) {
        if (filter_has_track(profile->filter))
            add_span(profile, SPAN_COMPLETE, event->id,
                     event->time - zc_min(event->value, event->time), event->time, false);
        return;
    }
    struct zc_span *span = decoder->state.span;
    if (event->kind == ZC_EV_ASYNC_BEGIN)
        span->mark = filter_has_track(profile->filter);
    else if (span->mark)
        add_span(profile, SPAN_ASYNC, span->location, span->begin, event->time,
                 decoder->unwinding || span->in_doubt);
}

static void note_thread(struct profile *profile, uint32_t id, uint32_t name)
{
    uint32_t *known = allocated(zc_map_get(&profile->threads, id, sizeof *known));
    if (name)
        *known = name;
}

static void take_sample(struct profile *profile, const struct zc_event *sample)
{
    note_thread(profile, sample->id, 0);
    if (!filter_has_thread(profile->filter, sample->id) ||
        !filter_has_time(profile->filter, sample->time))
        return;
    scheduling_of(&profile->scheduling, sample->id)->samples++;
    calls_add_sample(&profile->calls, sample->aux);
    if (profile->calls.source == CALLS_OF_EITHER)
        profile->zones.tree = NULL;
}

static void end_section(struct profile *profile, const struct zc_event *end)
{
    const struct section *section = zc_map_find(&profile->capture.labels.sections, end->value);
    if (!section)
        return;
    uint64_t key = (uint64_t)section->category << 32 | section->name;
    struct spans part = {0};
    enum coverage coverage = spans_add_within(&part, profile->filter, section->begin, end->time);
    if (coverage == COVERS_NONE)
        return;
    struct section_stats *stats = allocated(zc_map_get(&profile->sections, key, sizeof *stats));
    spans_merge(&stats->spans, part);
    stats->cut +=
        coverage == COVERS_PART || section->restored || profile->capture.decoder->unwinding;
}

static void take_gap(struct profile *profile, const struct zc_event *event)
{
    const struct zc_decoder *decoder = profile->capture.decoder;
    scheduling_take(&profile->scheduling, profile->filter, event);
    pools_take(&profile->pools, decoder, event);
    locks_take(&profile->locks, decoder, event);
    gpu_zones_take(&profile->gpu_zones, decoder, event);
    ZC_MAP_FOR_EACH (slot, &profile->frame_sets)
        ((struct frame_stats *)slot->object)->start = 0;
}

static void append(struct zc_buffer *buffer, const void *bytes, size_t size)
{
    allocated(zc_buffer_reserve(buffer, size));
    zc_buffer_append(buffer, bytes, size);
}

/* Out of line, so that the edges of zones do not pay for its registers. */
__attribute__((noinline)) static void take_other(struct profile *profile,
                                                 const struct zc_event *event)
{
    const struct zc_decoder *decoder = profile->capture.decoder;
    capture_take(&profile->capture, event);
    switch (event->kind) {
    case ZC_EV_THREAD:
    case ZC_EV_THREAD_NAME:
        note_thread(profile, decoder->state.thread->id, decoder->state.thread->name);
        break;
    case ZC_EV_MESSAGE:
        profile->messages +=
            filter_has_track(profile->filter) && filter_has_time(profile->filter, event->time);
        break;
    case ZC_EV_CRASH:
        profile->crash = *event;
        profile->crashed_thread = decoder->state.thread->id;
        break;
    case ZC_EV_PLOT_INT:
    case ZC_EV_PLOT_FLOAT:
    case ZC_EV_PLOT_DOUBLE:
        take_point(profile, &profile->plots, event);
        break;
    case ZC_EV_FRAME_MARK:
    case ZC_EV_FRAME_START:
    case ZC_EV_FRAME_END:
        take_frame_event(profile, event);
        break;
    case ZC_EV_ALLOC ... ZC_EV_DISCARD:
        pools_take(&profile->pools, decoder, event);
        break;
    case ZC_EV_LOCK_WAIT ... ZC_EV_LOCK_DESTROY:
        locks_take(&profile->locks, decoder, event);
        break;
    case ZC_EV_GPU_BEGIN ... ZC_EV_GPU_NEW:
        gpu_zones_take(&profile->gpu_zones, decoder, event);
        break;
    case ZC_EV_IMAGE:
        profile->images += filter_has_time(profile->filter, event->time);
        break;
    case ZC_EV_SECTION_END:
        end_section(profile, event);
        break;
    case ZC_EV_COUNTER_INT:
    case ZC_EV_COUNTER_DOUBLE:
        take_counter(profile, event);
        break;
    case ZC_EV_ASYNC_BEGIN:
    case ZC_EV_ASYNC_END:
    case ZC_EV_COMPLETE:
        take_span_event(profile, event);
        break;
    case ZC_EV_SAMPLE:
        take_sample(profile, event);
        break;
    case ZC_EV_SAMPLES_LOST:
        profile->calls.lost += filter_has_time(profile->filter, event->time) ? event->value : 0;
        break;
    case ZC_EV_SAMPLING:
        profile->calls.interval = event->value ? event->value : profile->calls.interval;
        break;
    case ZC_EV_SWITCH:
    case ZC_EV_WAKEUP:
        scheduling_take(&profile->scheduling, profile->filter, event);
        break;
    case ZC_EV_GAP:
        if (!event->id)
            take_gap(profile, event);
        break;
    case ZC_EV_REPAIR:
        append(&profile->repairs, event, sizeof *event);
        break;
    case ZC_EV_APP_INFO:
        append(&profile->app_info, &event->id, sizeof event->id);
        break;
    default:
        break;
    }
    labels_forget(&profile->capture.labels, event);
}

void profile_set_filter(struct profile *profile, const struct filter *filter)
{
    profile->filter = profile->zones.filter = profile->locks.filter = filter;
    profile->gpu_zones.filter = profile->pools.filter = filter;
}

void profile_take(void *context, const struct zc_event *event)
{
    struct profile *profile = context;
    if (event->kind == ZC_EV_ZONE_BEGIN)
        zones_begin(&profile->zones, profile->capture.decoder, event);
    else if (event->kind == ZC_EV_ZONE_END)
        zones_end(&profile->zones, profile->capture.decoder, event);
    else
        take_other(profile, event);
}

void profile_finish(struct profile *profile)
{
    locks_finish(&profile->locks);
    pools_finish(&profile->pools);
    ZC_MAP_FOR_EACH (slot, &profile->scheduling)
        note_thread(profile, (uint32_t)slot->key, 0);
}

void profile_free(struct profile *profile)
{
    labels_free(&profile->capture.labels);
    pools_free(&profile->pools);
    gpu_zones_free(&profile->gpu_zones);
    zc_map_free(&profile->locks.stats);
    zc_map_free(&profile->sections);
    zones_free(&profile->zones);
    ZC_MAP_FOR_EACH (slot, &profile->frame_sets)
        histogram_free(&((struct frame_stats *)slot->object)->durations);
    zc_map_free(&profile->frame_sets);
    zc_map_free(&profile->plots);
    zc_map_free(&profile->counters);
    zc_map_free(&profile->scheduling);
    zone_stats_free(&profile->spans);
    calls_free(&profile->calls);
    zc_map_free(&profile->threads);
    zc_buffer_free(&profile->app_info);
    zc_buffer_free(&profile->repairs);
}
