#include "client/tracks/totals.h"

struct zc_tally zc_tallies[ZC_STRINGS_MAX];

/* Relaxed, since `aside_end` publishes them. The second is the bits of a double. */
static struct {
    _Atomic uint64_t integer;
    _Atomic uint64_t real;
} aside[ZC_STRINGS_MAX];

/* Each is one above the highest counter that is concerned. */
static _Atomic uint32_t aside_end;
static uint32_t unlogged_end;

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

void zc_totals_hide(uint32_t counter)
{
    zc_tallies[counter].is_unlogged = true;
    unlogged_end = (uint32_t)zc_max(unlogged_end, counter + 1);
}

static void take_aside(uint32_t counter, _Atomic uint64_t *amount, unsigned how)
{
    /* The load keeps pages that were never written from being given memory. */
    if (!atomic_load_explicit(amount, memory_order_relaxed))
        return;
    zc_tally_update(&zc_tallies[counter], how,
                    atomic_exchange_explicit(amount, 0, memory_order_relaxed));
    zc_totals_hide(counter);
}

void zc_totals_catch_up(struct zc_log *log, bool logs)
{
    uint32_t end = atomic_exchange_explicit(&aside_end, 0, memory_order_acquire);
    for (uint32_t counter = 0; counter < end; counter++) {
        take_aside(counter, &aside[counter].integer, ZC_UPDATE_ADD_);
        take_aside(counter, &aside[counter].real, ZC_UPDATE_ADD_ | ZC_UPDATE_DOUBLE_);
    }
    if (!logs)
        return;
    for (uint32_t counter = 0; counter < unlogged_end; counter++) {
        if (zc_tallies[counter].is_unlogged)
            zc_tally_log(log, counter, log->now);
    }
    unlogged_end = 0;
}
