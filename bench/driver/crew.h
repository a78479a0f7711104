/* The threads that play. They last as long as the program, so a client sets each up only once. */
#ifndef BENCH_CREW_H
#define BENCH_CREW_H

#include "player.h"

struct job {
    const struct bench_case *bench_case;
    bool varied;
    size_t count;      /* For all threads together. */
    uint32_t *samples; /* Null, or room for `count`. */
};

void crew_start(unsigned threads);

/* Shares the job out and waits. Returns the sum of the threads' CPU time, in nanoseconds. */
uint64_t crew_run(const struct job *job);

#endif
