#include "client/tracks/totals.h"

#include "protocol/names.h"

/* Relaxed, since `aside_end` publishes them. The second is the bits of a double. */
static struct {
    _Atomic uint64_t integer;
    _Atomic uint64_t real;
} aside[ZC_STRINGS_MAX];

/* One above the highest counter that has any. */
static _Atomic uint32_t aside_end;

/* The drain's. A total's `mark` says whether it is one of them. */
static bool has_unlogged;

void zc_totals_add_aside(uint32_t counter, unsigned how, uint64_t value)
{
    if (how & ZC_UPDATE_DOUBLE_) {
        uint64_t sum = atomic_load_explicit(&aside[counter].real, memory_order_relaxed);
        while (!atomic_compare_exchange_weak_explicit(
            &aside[counter].real, &sum, zc_bits_of_(zc_double_of(sum) + zc_double_of(value)),
            memory_order_relaxed, memory_order_relaxed))
            continue;
    } else {
        atomic_fetch_add_explicit(&aside[counter].integer, value, memory_order_relaxed);
    }

    /* Release: the drain that takes this finds the amount. */
    uint32_t end = atomic_load_explicit(&aside_end, memory_order_relaxed);
    while (!atomic_compare_exchange_weak_explicit(&aside_end, &end,
                                                  (uint32_t)zc_max(end, counter + 1),
                                                  memory_order_release, memory_order_relaxed))
        continue;
}

static double as_double(bool is_double, uint64_t value)
{
    return is_double ? zc_double_of(value) : (double)(int64_t)value;
}

static void apply(struct zc_total *total, unsigned how, uint64_t value)
{
    bool is_double = how & ZC_UPDATE_DOUBLE_;
    bool was_double = total->kind == ZC_EV_COUNTER_DOUBLE;
    if ((how & ZC_UPDATE_ADD_) && (is_double || was_double)) {
        value = zc_bits_of_(as_double(was_double, total->value) + as_double(is_double, value));
        is_double = true;
    } else if (how & ZC_UPDATE_ADD_) {
        value += total->value;
    }
    total->value = value;
    total->kind = is_double ? ZC_EV_COUNTER_DOUBLE : ZC_EV_COUNTER_INT;
}

ZC_HOT void write_total(struct zc_log *log, enum zc_kind kind, uint32_t counter,
                        const struct zc_total *total)
{
    zc_log_write(log, &(struct zc_event){
                          .kind = kind, .id = counter, .time = total->time, .value = total->value});
}

static void log_total(struct zc_log *log, uint32_t counter, struct zc_total *total, uint64_t time)
{
    total->mark = false;
    total->time = zc_max(total->time, time);
    if (total->kind == ZC_EV_COUNTER_DOUBLE)
        write_total(log, ZC_EV_COUNTER_DOUBLE, counter, total);
    else
        write_total(log, ZC_EV_COUNTER_INT, counter, total);
}

void zc_totals_update(struct zc_log *log, uint32_t counter, unsigned how, uint64_t value,
                      uint64_t time)
{
    struct zc_total *total = zc_map_get(&log->state.counters, counter, sizeof *total);
    if (!total) {
        log->state.drops++;
        return;
    }
    apply(total, how, value);
    if (how & ZC_UPDATE_HIDDEN)
        total->mark = has_unlogged = true;
    else
        log_total(log, counter, total, time);
}

static void take_aside(struct zc_log *log, uint32_t counter, _Atomic uint64_t *amount, unsigned how)
{
    /* The load keeps pages that were never written from being given memory. */
    if (atomic_load_explicit(amount, memory_order_relaxed))
        zc_totals_update(log, counter, how | ZC_UPDATE_ADD_ | ZC_UPDATE_HIDDEN,
                         atomic_exchange_explicit(amount, 0, memory_order_relaxed), 0);
}

void zc_totals_catch_up(struct zc_log *log, bool logs)
{
    uint32_t end = atomic_exchange_explicit(&aside_end, 0, memory_order_acquire);
    for (uint32_t counter = 0; counter < end; counter++) {
        take_aside(log, counter, &aside[counter].integer, 0);
        take_aside(log, counter, &aside[counter].real, ZC_UPDATE_DOUBLE_);
    }
    if (!logs || !has_unlogged)
        return;
    has_unlogged = false;
    ZC_MAP_FOR_EACH (slot, &log->state.counters) {
        struct zc_total *total = slot->object;
        if (total->mark)
            log_total(log, (uint32_t)slot->key, total, log->now);
    }
}
