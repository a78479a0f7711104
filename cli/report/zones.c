#include "cli/report/zones.h"

#include "cli/command.h"

/* A location as one track sees it. */
struct site {
    struct zone_stats *stats;
    uint32_t open;
};

struct open_zone {
    struct site *site;
    uint64_t begin;
    uint64_t children; /* The time of those that have ended. */
    bool cut;
};

/* A thread or a fiber. When a thread exits its zones have ended, so another can take this over. */
struct zone_track {
    const struct zc_track *key;
    struct zc_map sites;    /* By location. */
    struct zc_buffer stack; /* Of struct open_zone. */
};

ZC_HOT struct zone_track *current_track(struct zones *zones, const struct zc_decoder *decoder)
{
    const struct zc_track *key = decoder->state.track;
    if (zc_unlikely(!zones->last || zones->last->key != key)) {
        zones->last = allocated(zc_map_get(&zones->tracks, (uintptr_t)key, sizeof *zones->last));
        zones->last->key = key;
    }
    return zones->last;
}

ZC_HOT struct open_zone *stack_end(const struct zone_track *track)
{
    return (void *)(track->stack.data + track->stack.size);
}

void zones_begin(struct zones *zones, const struct zc_decoder *decoder,
                 const struct zc_event *event)
{
    struct zone_track *track = current_track(zones, decoder);
    struct site *site = allocated(zc_map_get(&track->sites, event->id, sizeof *site));
    if (zc_unlikely(!site->stats))
        site->stats = allocated(zc_map_get(&zones->stats, event->id, sizeof *site->stats));
    site->open++;

    struct open_zone zone = {site, event->time, 0, decoder->follower.restoring};
    if (zc_unlikely(track->stack.capacity - track->stack.size < sizeof zone))
        allocated(zc_buffer_reserve(&track->stack, sizeof zone));
    *stack_end(track) = zone;
    track->stack.size += sizeof zone;
}

void zones_end(struct zones *zones, const struct zc_decoder *decoder, const struct zc_event *event)
{
    struct zone_track *track = current_track(zones, decoder);
    track->stack.size -= sizeof(struct open_zone);
    struct open_zone *zone = stack_end(track);
    struct zone_stats *stats = zone->site->stats;
    uint64_t duration = event->time - zone->begin;

    if (track->stack.size)
        zone[-1].children += duration;
    stats->self += duration - zone->children;
    stats->total += --zone->site->open ? 0 : duration;
    if (zc_unlikely(zone->cut || decoder->unwinding))
        stats->cut++;
    else
        histogram_add(&stats->durations, duration);
}

void zones_free(struct zones *zones)
{
    ZC_MAP_FOR_EACH (slot, &zones->tracks) {
        struct zone_track *track = slot->object;
        zc_map_free(&track->sites);
        zc_buffer_free(&track->stack);
    }
    ZC_MAP_FOR_EACH (slot, &zones->stats)
        histogram_free(&((struct zone_stats *)slot->object)->durations);
    zc_map_free(&zones->tracks);
    zc_map_free(&zones->stats);
}
