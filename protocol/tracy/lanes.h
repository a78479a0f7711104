/*
 * Spans that may overlap reach the viewer as zones on lanes: threads that we invent. A span takes
 * the first lane that is free, so there are as many as overlap.
 */
#ifndef ZC_PROTOCOL_TRACY_LANES_H
#define ZC_PROTOCOL_TRACY_LANES_H

#include "protocol/buffer.h"
#include "protocol/bytes.h"

struct zc_tracy;

enum {
    ZC_LANES_MAX = 1024
};

struct zc_lane {
    uint64_t time;  /* Of its last end. */
    uint64_t shown; /* Of its last edge as sent. The viewer's statistics leave out an empty zone. */
    uint32_t thread;
};

/* A set of lanes, which are numbered from 1. All zeros is an empty one. */
struct zc_lanes {
    struct zc_buffer lanes;
    uint64_t idle[ZC_LANES_MAX / 64];
};

ZC_HOT struct zc_lane *zc_lane(const struct zc_lanes *set, uint32_t number)
{
    return (struct zc_lane *)set->lanes.data + number - 1;
}

/* Returns a new lane, taken, whose thread has that name; or 0 if there can be no more. */
uint32_t zc_lanes_add(struct zc_tracy *tracy, struct zc_lanes *set, uint32_t name);

/* The same, unless some lane has been free since `time`. */
ZC_HOT uint32_t zc_lanes_take(struct zc_tracy *tracy, struct zc_lanes *set, uint32_t name,
                              uint64_t time)
{
    for (uint32_t word = 0; word < ZC_COUNT(set->idle); word++) {
        for (uint64_t bits = set->idle[word]; bits; bits &= bits - 1) {
            uint32_t number = 64 * word + (uint32_t)__builtin_ctzll(bits) + 1;
            if (zc_lane(set, number)->time <= time) {
                set->idle[word] ^= bits & -bits;
                return number;
            }
        }
    }
    return zc_lanes_add(tracy, set, name);
}

ZC_HOT void zc_lanes_release(struct zc_lanes *set, uint32_t number, uint64_t time)
{
    zc_lane(set, number)->time = time;
    set->idle[(number - 1) / 64] |= 1ULL << (number - 1) % 64;
}

#endif
