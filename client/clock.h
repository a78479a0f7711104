/*
 * Events are stamped in ticks: of the CPU's counter, or else of CLOCK_MONOTONIC. The drain turns
 * them into nanoseconds along a line that it keeps bending to follow that clock.
 */
#ifndef ZC_CLIENT_CLOCK_H
#define ZC_CLIENT_CLOCK_H

#include "client/gate.h"
#include "protocol/bytes.h"

#include <time.h>

uint64_t zc_nanoseconds(clockid_t clock);

ZC_HOT uint64_t zc_read_counter(void)
{
#if defined(__x86_64__)
    return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
#else
#error "zonecast runs on x86-64 and AArch64"
#endif
}

ZC_HOT uint64_t zc_ticks(void)
{
    return zc_unlikely(zc_gate_bits() & ZC_GATE_NO_COUNTER) ? zc_nanoseconds(CLOCK_MONOTONIC)
                                                            : zc_read_counter();
}

/* Keeps a read of the counter on its own side of the loads around it. */
ZC_HOT void zc_clock_fence(void)
{
#ifdef __x86_64__
    __asm__ volatile("lfence" ::: "memory");
#else
    __asm__ volatile("isb" ::: "memory");
#endif
}

/*
 * The same, and the next read is later than any so far. AArch64's counter can be so slow that two
 * threads hand something over within one tick, which would leave their order unknown.
 */
ZC_HOT void zc_clock_step(void)
{
    zc_clock_fence();
#ifdef __aarch64__
    for (uint64_t now = zc_read_counter(); zc_read_counter() == now;)
        continue;
    zc_clock_fence();
#endif
}

enum {
    /* Leaves room for counters down to 1 MHz, and for ticks a week away at 3 GHz. */
    ZC_RATE_BITS = 52
};

/* A moment on both clocks, and the slope of the line through it. */
struct zc_clock {
    uint64_t ticks;
    uint64_t time;
    int64_t rate; /* Nanoseconds in 2^ZC_RATE_BITS ticks. */
};

struct zc_calibration {
    struct zc_clock line;
    uint64_t start;
};

void zc_calibration_start(struct zc_calibration *calibration);

/* Makes the line good for every tick up to now. Returns now. */
struct zc_clock zc_calibration_update(struct zc_calibration *calibration);

ZC_HOT uint64_t zc_clock_time(const struct zc_clock *clock, uint64_t ticks)
{
    /* Shifted first, so that the result is simply the upper half of the product. */
    int64_t elapsed = (int64_t)((ticks - clock->ticks) << (64 - ZC_RATE_BITS));
    return clock->time + (uint64_t)((__int128)elapsed * clock->rate >> 64);
}

#endif
