/*
 * Threads queue their updates of a counter, and the drain, which has them in order, keeps the
 * total. In a queue, an update is a ZC_EV_COUNTER_INT whose `aux` says how to apply its value.
 */
#ifndef ZC_CLIENT_TRACKS_TOTALS_H
#define ZC_CLIENT_TRACKS_TOTALS_H

#include "protocol/log.h"
#include "protocol/names.h"

#include <zonecast/tracks.h>

enum {
    ZC_UPDATE_HIDDEN = 4 /* It came during a pause: it counts, but is not logged. */
};

/* The drain's. It outlasts a stop. */
struct zc_tally {
    uint64_t value;
    bool is_double;
    bool is_unlogged;
};

extern struct zc_tally zc_tallies[ZC_STRINGS_MAX] __attribute__((visibility("hidden")));

/* For any thread: adds an amount that could not be queued, so that the total stays right. */
void zc_totals_add_aside(uint32_t counter, unsigned how, uint64_t value);

/* Applies those amounts and, if `logs`, logs each total that the log lacks. */
void zc_totals_catch_up(struct zc_log *log, bool logs);

void zc_totals_hide(uint32_t counter);

ZC_HOT void zc_tally_update(struct zc_tally *tally, unsigned how, uint64_t value)
{
    bool is_double = how & ZC_UPDATE_DOUBLE_;
    if (!(how & ZC_UPDATE_ADD_)) {
        tally->value = value;
        tally->is_double = is_double;
    } else if (!is_double && !tally->is_double) {
        tally->value += value;
    } else {
        double total =
            tally->is_double ? zc_double_of(tally->value) : (double)(int64_t)tally->value;
        tally->value =
            zc_bits_of_(total + (is_double ? zc_double_of(value) : (double)(int64_t)value));
        tally->is_double = true;
    }
}

ZC_HOT void zc_tally_log(struct zc_log *log, uint32_t counter, uint64_t time)
{
    struct zc_tally *tally = &zc_tallies[counter];
    tally->is_unlogged = false;
    if (tally->is_double)
        zc_log_add(log, (struct zc_event){.kind = ZC_EV_COUNTER_DOUBLE,
                                          .id = counter,
                                          .time = time,
                                          .value = tally->value});
    else
        zc_log_add(log, (struct zc_event){.kind = ZC_EV_COUNTER_INT,
                                          .id = counter,
                                          .time = time,
                                          .value = tally->value});
}

ZC_HOT void zc_totals_take(struct zc_log *log, const struct zc_event *update)
{
    zc_tally_update(&zc_tallies[update->id], update->aux, update->value);
    if (zc_unlikely(update->aux & ZC_UPDATE_HIDDEN))
        zc_totals_hide(update->id);
    else
        zc_tally_log(log, update->id, update->time);
}

#endif
