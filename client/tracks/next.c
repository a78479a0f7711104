/* Ending one zone and beginning the next on one reading of the clock. */
#include "client/tracks/probes.h"

ZC_HOT void put_edges(struct zc_tail *tail, uint8_t *record, uint32_t ending, uint32_t beginning,
                      uint64_t ticks)
{
    zc_put_head(record, ending, ZC_EV_ZONE_END, ticks);
    zc_put_head(record + ZC_EDGE_SIZE, beginning, ZC_EV_ZONE_BEGIN, ticks);
    zc_tail_publish(tail, record + ZC_EDGE_SIZE + ZC_EDGE_SIZE);
}

ZC_HOT bool try_next(zc_zone zone, uint32_t location)
{
    uint8_t *record;
    struct zc_tail *tail = zone.location && location > ZC_LOCATION_OVERFLOW
                               ? zc_try_enter(ZC_EDGE_SIZE + ZC_EDGE_SIZE, &record)
                               : NULL;
    if (tail) {
        put_edges(tail, record, zone.location, location, zc_read_counter());
        zc_tail_leave(tail);
    }
    return tail != NULL;
}

/* In all rare cases, these two are an end and a begin. */

zc_zone zc_record_next(zc_zone zone, struct zc_site *site)
{
    /* Acquire: the thread that stored the handle defined the location, which the loop will read. */
    zc_zone next = {__atomic_load_n(&site->location, __ATOMIC_ACQUIRE)};
    if (zc_likely(try_next(zone, next.location)))
        return next;
    zc_zone_end(zone);
    return zc_site_begin(site);
}

zc_zone zc_zone_next_at(zc_zone zone, const struct zc_source *source)
{
    struct zc_queue *queue = zone.location ? zc_enter(ZC_EV_ZONE_BEGIN) : NULL;
    if (queue) {
        zc_zone next = {zc_intern_source(source)};
        zc_leave(queue);
        if (try_next(zone, next.location))
            return next;
    }
    zc_zone_end(zone);
    return zc_zone_begin_at(source);
}
