#include "cli/report/zones.h"

#include "cli/command.h"

/* A location as one track sees it. */
struct site {
    const struct zone_track *track;
    uint32_t location;
    uint32_t open;
    struct zone_stats *stats;

    /* In the tree: its function, and the node that it last had, below `parent`. */
    uint32_t function;
    uint32_t parent;
    uint32_t node;
};

struct open_zone {
    struct site *site;
    uint64_t begin;
    uint64_t children; /* The time of those that have ended. */
    uint32_t node;
    bool cut;
    bool hidden; /* The filter leaves out the thread that it began on. */
};

/* A thread or a fiber. When a thread exits its zones have ended, so another can take this over. */
struct zone_track {
    const struct zc_track *key;
    struct zc_map sites; /* By location. */
    struct zc_buffer
        stack; /* Of struct open_zone. The first is the root, so that each has a parent. */
};

static struct zone_track *select_track(struct zones *zones, const struct zc_track *key)
{
    if (zones->last && zones->last->key == key)
        return zones->last;
    struct zone_track *track = allocated(zc_map_get(&zones->tracks, (uintptr_t)key, sizeof *track));
    if (!track->key) {
        track->key = key;
        allocated(zc_buffer_reserve(&track->stack, sizeof(struct open_zone)));
        track->stack.size = sizeof(struct open_zone);
    }
    return zones->last = track;
}

ZC_HOT struct open_zone *stack_end(const struct zone_track *track)
{
    return (void *)(track->stack.data + track->stack.size);
}

uint32_t zone_function(struct zc_tree *tree, const struct zc_names *names, uint32_t location)
{
    const struct zc_location *source = zc_names_location(names, location);
    struct zc_tree_function function = {zc_names_label(names, location),
                                        zc_names_string(names, source->file), source->line};
    return zc_tree_intern(tree, &function);
}

static uint32_t add_path(struct zones *zones, uint32_t parent, uint32_t function)
{
    /* The outermost levels get further room, since they say the most. */
    struct zc_tree *tree = zones->tree;
    const struct zc_tree_node *above = zc_tree_node(tree, parent);
    if (zc_tree_node_count(tree) < (above->depth < 2 ? 2U : 1U) * ZONE_PATHS_MAX &&
        (!zones->other_function || above->function != zones->other_function))
        return zc_tree_child(tree, parent, function);

    if (!zones->other_function)
        zones->other_function =
            zc_tree_intern(tree, &(struct zc_tree_function){.name = zc_text_of(OTHER_ZONES)});
    if (above->function == zones->other_function)
        return parent;
    uint32_t known = zc_tree_find(tree, parent, function);
    return known ? known : zc_tree_child(tree, parent, zones->other_function);
}

static uint32_t node_of(struct zones *zones, const struct zc_names *names, struct site *site,
                        uint32_t parent)
{
    if (!site->function)
        site->function = zone_function(zones->tree, names, site->location);
    if (!site->node || site->parent != parent)
        site->node = add_path(zones, parent, site->function);
    site->parent = parent;
    return site->node;
}

/* ---- Edges. The usual ones make no call, and so save no registers. -------------------------- */

ZC_HOT bool is_usual(const struct zones *zones, const struct zc_decoder *decoder)
{
    return zones->last && zones->last->key == decoder->state.track && !zones->filter &&
           !zones->tree;
}

ZC_HOT bool has_room(const struct zone_track *track)
{
    return track->stack.capacity - track->stack.size >= sizeof(struct open_zone);
}

ZC_HOT bool is_site(const struct site *site, const struct zone_track *track, uint32_t location)
{
    return site && site->track == track && site->location == location;
}

ZC_HOT struct open_zone *push(struct zone_track *track, struct open_zone zone)
{
    struct open_zone *top = stack_end(track);
    *top = zone;
    zone.site->open += !zone.hidden;
    track->stack.size += sizeof zone;
    return top;
}

__attribute__((noinline)) static void
begin_any(struct zones *zones, const struct zc_decoder *decoder, const struct zc_event *event)
{
    struct zone_track *track = select_track(zones, decoder->state.track);
    struct site *site = zones->recent[event->id % RECENT_SITES];
    if (!is_site(site, track, event->id)) {
        site = allocated(zc_map_get(&track->sites, event->id, sizeof *site));
        site->track = track;
        site->location = event->id;
        zones->recent[event->id % RECENT_SITES] = site;
    }
    if (!has_room(track))
        allocated(zc_buffer_reserve(&track->stack, sizeof(struct open_zone)));
    bool hidden = zones->filter && !filter_has_track(zones->filter);
    struct open_zone *zone =
        push(track, (struct open_zone){site, event->time, .cut = decoder->follower.restoring,
                                       .hidden = hidden});
    if (zones->tree)
        zone->node = node_of(zones, decoder->names, site, zone[-1].node);
}

void zones_begin(struct zones *zones, const struct zc_decoder *decoder,
                 const struct zc_event *event)
{
    struct site *site = zones->recent[event->id % RECENT_SITES];
    if (zc_likely(is_usual(zones, decoder) && is_site(site, zones->last, event->id) &&
                  has_room(zones->last)))
        push(zones->last,
             (struct open_zone){site, event->time, .cut = decoder->follower.restoring});
    else
        begin_any(zones, decoder, event);
}

ZC_HOT void pop(struct zone_track *track, struct open_zone *zone, uint64_t duration)
{
    track->stack.size -= sizeof *zone;
    zone[-1].children += duration;
}

ZC_HOT void count(const struct open_zone *zone, uint64_t duration, bool cut)
{
    struct zone_stats *stats = zone->site->stats;
    stats->self += duration - zone->children;
    stats->total += zone->site->open ? 0 : duration;
    if (zc_unlikely(cut))
        stats->cut++;
    else
        histogram_add(&stats->durations, duration);
}

__attribute__((noinline)) static void end_any(struct zones *zones, const struct zc_decoder *decoder,
                                              const struct zc_event *event)
{
    struct zone_track *track = select_track(zones, decoder->state.track);
    struct open_zone *zone = stack_end(track) - 1;
    struct site *site = zone->site;
    uint64_t begin = zone->begin, end = event->time;
    enum coverage coverage = zones->filter ? filter_clip(zones->filter, &begin, &end) : COVERS_ALL;
    uint64_t duration = coverage == COVERS_NONE ? 0 : end - begin;
    pop(track, zone, duration);
    site->open -= !zone->hidden;
    if (zone->hidden || !duration)
        return;

    if (!site->stats)
        site->stats = allocated(zc_map_get(&zones->stats, site->location, sizeof *site->stats));
    if (zones->tree)
        zc_tree_node(zones->tree, zone->node)->self += duration - zone->children;
    count(zone, duration, zone->cut || decoder->unwinding || coverage == COVERS_PART);
}

void zones_end(struct zones *zones, const struct zc_decoder *decoder, const struct zc_event *event)
{
    struct open_zone *zone =
        zc_likely(is_usual(zones, decoder)) ? stack_end(zones->last) - 1 : NULL;
    if (zc_unlikely(!zone || !zone->site->stats)) {
        end_any(zones, decoder, event);
        return;
    }
    uint64_t duration = event->time - zone->begin;
    pop(zones->last, zone, duration);
    zone->site->open--;
    count(zone, duration, zone->cut | decoder->unwinding);
}

void zone_stats_free(struct zc_map *stats)
{
    ZC_MAP_FOR_EACH (slot, stats)
        histogram_free(&((struct zone_stats *)slot->object)->durations);
    zc_map_free(stats);
}

void zones_free(struct zones *zones)
{
    ZC_MAP_FOR_EACH (slot, &zones->tracks) {
        struct zone_track *track = slot->object;
        zc_map_free(&track->sites);
        zc_buffer_free(&track->stack);
    }
    zc_map_free(&zones->tracks);
    zone_stats_free(&zones->stats);
}
