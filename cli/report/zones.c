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

__attribute__((noinline)) static void select_track(struct zones *zones, const struct zc_track *key)
{
    struct zone_track *track = allocated(zc_map_get(&zones->tracks, (uintptr_t)key, sizeof *track));
    if (!track->key) {
        track->key = key;
        allocated(zc_buffer_reserve(&track->stack, sizeof(struct open_zone)));
        track->stack.size = sizeof(struct open_zone);
    }
    zones->last = track;
}

__attribute__((noinline)) static struct site *find_site(struct zone_track *track, uint32_t location)
{
    struct site *site = allocated(zc_map_get(&track->sites, location, sizeof *site));
    site->track = track;
    site->location = location;
    return site;
}

ZC_HOT struct zone_track *current_track(struct zones *zones, const struct zc_decoder *decoder)
{
    const struct zc_track *key = decoder->state.track;
    if (zc_unlikely(!zones->last || zones->last->key != key))
        select_track(zones, key);
    return zones->last;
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

__attribute__((noinline)) static void find_node(struct zones *zones, const struct zc_names *names,
                                                struct site *site, uint32_t location,
                                                uint32_t parent)
{
    if (!site->function)
        site->function = zone_function(zones->tree, names, location);
    site->parent = parent;
    site->node = add_path(zones, parent, site->function);
}

void zones_begin(struct zones *zones, const struct zc_decoder *decoder,
                 const struct zc_event *event)
{
    struct zone_track *track = current_track(zones, decoder);
    struct site *site = zones->recent[event->id % RECENT_SITES];
    if (zc_unlikely(!site || site->track != track || site->location != event->id))
        site = zones->recent[event->id % RECENT_SITES] = find_site(track, event->id);
    if (zc_unlikely(track->stack.capacity - track->stack.size < sizeof(struct open_zone)))
        allocated(zc_buffer_reserve(&track->stack, sizeof(struct open_zone)));

    struct open_zone *zone = stack_end(track);
    *zone = (struct open_zone){site, event->time, .cut = decoder->follower.restoring};
    zone->hidden = zc_unlikely(zones->filter) && !filter_has_track(zones->filter);
    site->open += !zone->hidden;
    if (zones->tree) {
        uint32_t parent = zone[-1].node;
        if (!site->node || site->parent != parent)
            find_node(zones, decoder->names, site, event->id, parent);
        zone->node = site->node;
    }
    track->stack.size += sizeof *zone;
}

/* Narrows a zone that ends to the filter. Returns its length, or 0 if none of it is left. */
__attribute__((noinline)) static uint64_t clip(const struct filter *filter, struct open_zone *zone,
                                               uint64_t end)
{
    enum coverage coverage = filter_clip(filter, &zone->begin, &end);
    zone->cut |= coverage != COVERS_ALL;
    return coverage == COVERS_NONE ? 0 : end - zone->begin;
}

void zones_end(struct zones *zones, const struct zc_decoder *decoder, const struct zc_event *event)
{
    struct zone_track *track = current_track(zones, decoder);
    track->stack.size -= sizeof(struct open_zone);
    struct open_zone *zone = stack_end(track);
    struct site *site = zone->site;
    uint64_t duration = event->time - zone->begin;
    if (zc_unlikely(zones->filter))
        duration = clip(zones->filter, zone, event->time);

    zone[-1].children += duration;
    site->open -= !zone->hidden;
    if (zc_unlikely(zone->hidden || !duration))
        return;

    if (zc_unlikely(!site->stats))
        site->stats = allocated(zc_map_get(&zones->stats, event->id, sizeof *site->stats));
    struct zone_stats *stats = site->stats;
    stats->self += duration - zone->children;
    stats->total += site->open ? 0 : duration;
    if (zones->tree)
        zc_tree_node(zones->tree, zone->node)->self += duration - zone->children;
    if (zc_unlikely(zone->cut || decoder->unwinding))
        stats->cut++;
    else
        histogram_add(&stats->durations, duration);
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
