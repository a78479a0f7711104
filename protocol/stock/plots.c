/*
 * A recording has each plot in order of time. The client sends each thread's points in runs, so
 * they wait here until it has emptied all its queues.
 */
#include "protocol/stock/reader.h"

#include <stdlib.h>

/* A thread may have been preempted for this long between reading the time and queueing a point. */
static const uint64_t STRAGGLE_MAX = 500000000;

struct point {
    uint64_t time;
    uint64_t value;
    uint32_t place; /* Keeps the order of points that have one time. */
    enum zc_kind kind;
};

struct plot {
    struct zc_buffer points;
    size_t released; /* Bytes at the front. */
    uint64_t latest;
    bool disordered;
};

static int compare(const void *left, const void *right)
{
    const struct point *a = left;
    const struct point *b = right;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

/* Those before a time, and at least the oldest `share` of two. */
static void release(struct zc_stock *stock, uint32_t name, struct plot *plot, uint64_t before,
                    size_t share)
{
    size_t count = (plot->points.size - plot->released) / sizeof(struct point);
    if (!count)
        return;
    struct point *points = (struct point *)(plot->points.data + plot->released);
    if (plot->disordered) {
        for (size_t i = 0; i < count; i++)
            points[i].place = (uint32_t)i;
        qsort(points, count, sizeof *points, compare);
    }
    plot->disordered = false;

    size_t done = 0;
    for (; done < count && (points[done].time < before || 2 * done < share * count); done++)
        zc_composer_add_inline(stock->composer, (struct zc_event){.kind = points[done].kind,
                                                                  .id = name,
                                                                  .time = points[done].time,
                                                                  .value = points[done].value});
    stock->plot_bytes -= done * sizeof *points;
    plot->released += done * sizeof *points;
    zc_stock_compact(&plot->points, &plot->released);
    if (done == count)
        zc_buffer_free(&plot->points);
}

void zc_stock_release_points(struct zc_stock *stock, uint64_t before)
{
    bool crowded = stock->plot_bytes > stock->options.held_max;
    ZC_MAP_FOR_EACH (slot, &stock->plots)
        release(stock, (uint32_t)slot->key, slot->object, before, crowded);
}

void zc_stock_catch_up(struct zc_stock *stock, uint64_t time)
{
    /* Not every time, since each release may sort the points that stay. */
    if (time - stock->plots_time < STRAGGLE_MAX / 8)
        return;
    stock->plots_time = time;
    zc_stock_release_points(stock, time - zc_min(time, STRAGGLE_MAX));
}

void zc_stock_add_point(struct zc_stock *stock, enum zc_kind kind, uint32_t name, uint64_t time,
                        uint64_t value)
{
    struct plot *plot = zc_stock_get(stock, &stock->plots, name, sizeof *plot);
    struct point *point =
        plot ? (struct point *)zc_buffer_reserve(&plot->points, sizeof *point) : NULL;
    if (!point) {
        stock->failed = true;
        return;
    }
    *point = (struct point){.time = time, .value = value, .kind = kind};
    plot->points.size += sizeof *point;
    plot->disordered |= time < plot->latest;
    plot->latest = zc_max(plot->latest, time);
    stock->plot_bytes += sizeof *point;
    if (stock->plot_bytes > stock->options.held_max)
        zc_stock_release_points(stock, 0);
}

void zc_stock_free_plots(struct zc_stock *stock)
{
    ZC_MAP_FOR_EACH (slot, &stock->plots)
        zc_buffer_free(&((struct plot *)slot->object)->points);
    zc_map_free(&stock->plots);
}
