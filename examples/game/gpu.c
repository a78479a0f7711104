/*
 * A stand-in for a graphics API: a queue that does its work some time after it is submitted, and
 * that can note its clock between commands. Its clock counts nanoseconds.
 */
#include "game.h"

enum {
    QUERIES = 256,
    LATENCY = 300000
};

static int64_t busy_until;
static int64_t timestamps[QUERIES];
static unsigned written, collected;

int64_t gpu_clock(void)
{
    return now();
}

void gpu_submit(int64_t work)
{
    int64_t earliest = gpu_clock() + LATENCY;
    busy_until = (busy_until > earliest ? busy_until : earliest) + work;
}

/* Returns the number of the query. */
uint16_t gpu_write_timestamp(void)
{
    gpu_submit(1000);
    timestamps[written % QUERIES] = busy_until;
    return (uint16_t)(written++ % QUERIES);
}

/* Takes the oldest query, if the GPU has got that far. */
bool gpu_read_timestamp(uint16_t *query, int64_t *ticks)
{
    *query = (uint16_t)(collected % QUERIES);
    *ticks = timestamps[*query];
    if (collected == written || *ticks > gpu_clock())
        return false;
    collected++;
    return true;
}

void gpu_wait(void)
{
    await_tick(&busy_until, 0);
}
