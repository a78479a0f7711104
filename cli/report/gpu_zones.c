#include "cli/report/gpu_zones.h"

#include "cli/capture.h"

#include <math.h>
#include <stdlib.h>

enum edge {
    BEGIN,
    END,
    EDGES
};

/* It lasts while it is open or a query waits for it. */
struct gpu_zone {
    struct gpu_zone *outer;
    uint64_t ticks[EDGES];
    uint32_t location;
    unsigned timed_edges;
    unsigned references;
    bool counts;
};

struct stack {
    struct gpu_zone *innermost;
};

struct query {
    struct gpu_zone *zone;
    enum edge edge;
};

static void let_go(struct gpu_zone *zone)
{
    if (!--zone->references)
        free(zone);
}

static void await_time(struct gpu_zones *zones, uint64_t number, struct query awaited)
{
    struct query *query = allocated(zc_map_get(&zones->queries, number, sizeof *query));
    struct gpu_zone *displaced = query->zone;
    *query = awaited;
    if (displaced)
        let_go(displaced);
}

static void take_edge(struct gpu_zones *zones, uint32_t thread, const struct zc_event *event)
{
    uint8_t gpu = zc_gpu_of(event);
    uint64_t key = (uint64_t)gpu << 32 | (zones->gpus[gpu].one_stack ? 0 : thread);
    struct stack *stack = allocated(zc_map_get(&zones->stacks, key, sizeof *stack));
    struct gpu_zone *zone = stack->innermost;
    if (event->kind == ZC_EV_GPU_BEGIN) {
        stack->innermost = allocated(malloc(sizeof *zone));
        *stack->innermost =
            (struct gpu_zone){.outer = zone, .location = event->id, .references = 2};
        stack->innermost->counts =
            filter_has_track(zones->filter) && filter_has_time(zones->filter, event->time);
        await_time(zones, event->value, (struct query){stack->innermost, BEGIN});
    } else if (zone) {
        /* The stack's reference passes to the query. */
        stack->innermost = zone->outer;
        await_time(zones, event->value, (struct query){zone, END});
    }
}

static void count(struct gpu_zones *zones, uint8_t gpu, const struct gpu_zone *zone)
{
    double duration =
        (double)(int64_t)(zone->ticks[END] - zone->ticks[BEGIN]) * (double)zones->gpus[gpu].period;
    /* The GPU's counter has wrapped, or its period is nonsense. */
    if (!(duration >= 0 && duration < 0x1p62))
        return;
    uint64_t key = (uint64_t)gpu << 32 | zone->location;
    struct spans *stats = allocated(zc_map_get(&zones->stats, key, sizeof *stats));
    spans_add(stats, 0, (uint64_t)llround(duration));
}

static void take_time(struct gpu_zones *zones, const struct zc_event *event)
{
    const struct query *query = zc_map_find(&zones->queries, event->id);
    if (!query)
        return;
    struct gpu_zone *zone = query->zone;
    zone->ticks[query->edge] = event->value;
    if (++zone->timed_edges == EDGES && zone->counts)
        count(zones, zc_gpu_of(event), zone);
    let_go(zone);
    zc_map_remove(&zones->queries, event->id);
}

static void forget_unfinished(struct gpu_zones *zones)
{
    ZC_MAP_FOR_EACH (slot, &zones->stacks) {
        struct gpu_zone *zone = ((struct stack *)slot->object)->innermost;
        for (struct gpu_zone *outer; zone; zone = outer) {
            outer = zone->outer;
            let_go(zone);
        }
    }
    ZC_MAP_FOR_EACH (slot, &zones->queries)
        let_go(((struct query *)slot->object)->zone);
    zc_map_free(&zones->stacks);
    zc_map_free(&zones->queries);
}

void gpu_zones_take(struct gpu_zones *zones, const struct zc_decoder *decoder,
                    const struct zc_event *event)
{
    if (event->kind == ZC_EV_GAP || decoder->unwinding) {
        forget_unfinished(zones);
    } else if (event->kind == ZC_EV_GPU_NEW) {
        zones->gpus[zc_gpu_of(event)].period = float_of(event->aux);
        zones->gpus[zc_gpu_of(event)].one_stack = event->id & ZC_GPU_ONE_STACK;
    } else if (event->kind == ZC_EV_GPU_TIME) {
        take_time(zones, event);
    } else if (decoder->state.thread) {
        take_edge(zones, decoder->state.thread->id, event);
    }
}

void gpu_zones_free(struct gpu_zones *zones)
{
    forget_unfinished(zones);
    zc_map_free(&zones->stats);
}
