#include "client/vigil.h"

#include "client/bell.h"
#include "client/clock.h"
#include "client/linux/system.h"
#include "client/loop.h"

enum {
    STUCK_SECONDS = 5
};

struct zc_loop_requests zc_loop_requests;

/* The loop may need a lock that the waiter holds: malloc's, for one. */
bool zc_loop_await(_Atomic uint32_t *word, uint32_t value)
{
    const uint64_t nap = 500000000;
    uint32_t heartbeat = zc_loop_requests.heartbeat;
    uint64_t silence = 0; /* Counted in naps, not by the clock, so that a debugger's stop is one. */
    if (zc_loop_requests.running)
        zc_bell_ring();
    while (*word == value && zc_loop_requests.running && silence < STUCK_SECONDS * 1000000000ULL) {
        uint64_t start = zc_nanoseconds(CLOCK_MONOTONIC);
        zc_wait_on(word, value, (int)(nap / 1000000));
        silence += zc_min(zc_nanoseconds(CLOCK_MONOTONIC) - start, nap);
        if (heartbeat != zc_loop_requests.heartbeat) {
            heartbeat = zc_loop_requests.heartbeat;
            silence = 0;
        }
        if (silence >= nap)
            zc_bell_ring();
    }
    return *word != value;
}

void zc_loop_deliver(void)
{
    zc_loop_requests.stop = true;
    zc_loop_await(&zc_loop_requests.running, true);
}

void zc_loop_flush(void)
{
    uint32_t flush = ++zc_loop_requests.flushes_asked;
    uint32_t done;
    while ((int32_t)((done = zc_loop_requests.flushes_done) - flush) < 0 &&
           zc_loop_await(&zc_loop_requests.flushes_done, done))
        continue;
}
