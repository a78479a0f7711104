/* Samples, context switches and wake-ups for a Tracy viewer, from events in any order. */
#ifndef ZC_PROTOCOL_TRACY_SCHEDULING_H
#define ZC_PROTOCOL_TRACY_SCHEDULING_H

#include "protocol/event.h"
#include "protocol/map.h"

struct zc_tracy;

enum {
    ZC_TRACY_CPUS = 256 /* Switches on the others are left out. */
};

/* All zeros is the start. */
struct zc_tracy_schedule {
    uint64_t clock; /* What the viewer adds the next delta of these records to. */
    struct zc_map threads;
    size_t switching_threads;
    struct {
        uint64_t time;
        uint32_t thread;
    } cpus[ZC_TRACY_CPUS];
    uint64_t losses;
    uint64_t losses_told;
    uint64_t told_time;
};

/* Takes the kinds from ZC_EV_SAMPLE to ZC_EV_HARDWARE_SAMPLE. */
void zc_tracy_schedule(struct zc_tracy *tracy, const struct zc_event *event);

/* At a gap or the end: no thread is known to run past `time`, and all losses are told. */
void zc_tracy_settle_schedule(struct zc_tracy *tracy, uint64_t time);

#endif
