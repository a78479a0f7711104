#include "client/vigil.h"

#include "client/bell.h"
#include "client/clock.h"
#include "client/linux/system.h"
#include "client/loop.h"

enum {
    STUCK_SECONDS = 5
};

struct zc_loop_requests zc_loop_requests;

/* A waiter's view of the loop, which may need a lock that the waiter holds: malloc's, for one. */
struct vigil {
    uint32_t heartbeat;
    uint64_t silence; /* Counted in naps, not by the clock, so that a debugger's stop is one. */
};

/* Naps while *word is `value`. Returns false if the loop has done nothing for too long. */
static bool keep_vigil(struct vigil *vigil, _Atomic uint32_t *word, uint32_t value)
{
    const uint64_t nap = 500000000;
    uint64_t start = zc_nanoseconds(CLOCK_MONOTONIC);
    zc_wait_on(word, value, (int)(nap / 1000000));
    vigil->silence += zc_min(zc_nanoseconds(CLOCK_MONOTONIC) - start, nap);
    if (vigil->heartbeat != zc_loop_requests.heartbeat)
        *vigil = (struct vigil){zc_loop_requests.heartbeat, 0};
    if (vigil->silence >= nap)
        zc_bell_ring();
    return vigil->silence < STUCK_SECONDS * 1000000000ULL;
}

void zc_loop_deliver(void)
{
    struct vigil vigil = {0};
    zc_loop_requests.stop = true;
    zc_bell_ring();
    while (zc_loop_requests.running && keep_vigil(&vigil, &zc_loop_requests.running, true))
        continue;
}

void zc_loop_flush(void)
{
    uint32_t flush = ++zc_loop_requests.flushes_asked;
    if (zc_loop_requests.running)
        zc_bell_ring();
    struct vigil vigil = {0};
    uint32_t done;
    while ((int32_t)((done = zc_loop_requests.flushes_done) - flush) < 0 &&
           zc_loop_requests.running && keep_vigil(&vigil, &zc_loop_requests.flushes_done, done))
        continue;
}

bool zc_loop_await(_Atomic uint32_t *word, uint32_t value)
{
    if (zc_loop_requests.running)
        zc_bell_ring();
    struct vigil vigil = {0};
    while (*word == value && zc_loop_requests.running && keep_vigil(&vigil, word, value))
        continue;
    return *word != value;
}
