/* A program that calls the public API in any order, with few enough names that they collide. */
#ifndef FUZZ_CALLS_H
#define FUZZ_CALLS_H

#include "tests/unit/support/choices.h"

#include <zonecast/tracks.h>

/* The handles that it has kept. It may use any of them at any time, and more than once. */
struct caller {
    zc_zone zones[4];
    zc_callstack stacks[4];
    zc_section sections[4];
    zc_gpu_zone gpu_zones[4];
    zc_async spans[4];
    zc_counter counters[4];
    struct zc_lock locks[2];
    bool paused;
    size_t messages; /* Logged while not paused. */
};

struct caller caller_new(void);

/* `call` picks the function, and two more bytes its arguments. */
void make_call(struct caller *caller, uint8_t call, struct choices *choices);

#endif
