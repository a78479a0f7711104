/*
 * Threads queue their updates of a counter, and the drain, which has them in order, applies them to
 * the total in the log's state. In a queue, an update is a ZC_EV_COUNTER_INT whose `aux` says how;
 * the two usual ways have shorter records of their own.
 */
#ifndef ZC_CLIENT_TRACKS_TOTALS_H
#define ZC_CLIENT_TRACKS_TOTALS_H

#include "protocol/log.h"

#include <zonecast/tracks.h>

enum {
    ZC_UPDATE_HIDDEN = 4 /* It came during a pause: it counts, but is logged only after that. */
};

/* For any thread: adds an amount that could not be queued, so that the total stays right. */
void zc_totals_add_aside(uint32_t counter, unsigned how, uint64_t value);

/* Applies those amounts and, if `logs`, logs each total that the log lacks. */
void zc_totals_catch_up(struct zc_log *log, bool logs);

void zc_totals_update(struct zc_log *log, uint32_t counter, unsigned how, uint64_t value,
                      uint64_t time);

/* The same, with `how` a constant for integers. */
ZC_HOT void zc_totals_update_int(struct zc_log *log, uint32_t counter, unsigned how, uint64_t value,
                                 uint64_t time)
{
    struct zc_total *total = zc_map_find(&log->state.counters, counter);
    if (zc_unlikely(!total || total->kind != ZC_EV_COUNTER_INT || total->mark)) {
        zc_totals_update(log, counter, how, value, time);
        return;
    }
    total->value = value += how & ZC_UPDATE_ADD_ ? total->value : 0;
    total->time = time = zc_max(time, total->time);
    zc_log_write(log, &(struct zc_event){
                          .kind = ZC_EV_COUNTER_INT, .id = counter, .time = time, .value = value});
}

#endif
