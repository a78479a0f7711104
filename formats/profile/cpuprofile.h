/* Writes a call tree as a .cpuprofile, the Profiler.Profile of Chrome's DevTools protocol. */
#ifndef ZC_FORMATS_PROFILE_CPUPROFILE_H
#define ZC_FORMATS_PROFILE_CPUPROFILE_H

#include "formats/outlet.h"
#include "symbols/tree.h"

/* Nanoseconds, on the clock of the samples. */
struct zc_cpuprofile_times {
    uint64_t start;
    uint64_t end;
    uint64_t interval; /* What a tick stands for. Time without one is "(idle)", unless this is 0. */
};

/* A tree without samples gives totals and no timeline. Returns false if out of memory. */
bool zc_cpuprofile_write(struct zc_outlet out, const struct zc_tree *tree,
                         struct zc_cpuprofile_times times);

#endif
