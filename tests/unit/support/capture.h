/* A capture to test with: a few names, a log, and a spill that keeps its copies on the heap. */
#ifndef TESTS_SUPPORT_CAPTURE_H
#define TESTS_SUPPORT_CAPTURE_H

#include "protocol/speaker.h"

#define MIB (1ULL << 20)
#define HOUR (3600 * 1000000000ULL)
#define START (100 * HOUR) /* When the program started. */

enum {
    NAME_ALPHA = ZC_STRING_FIRST,
    NAME_BETA,
    NAME_FRAME, /* "Frame", which Tracy's viewer keeps for itself. */
    NAME_FILE,
    NAME_STACK, /* Two addresses. */
    NAME_FREE
};

/* Locations. The first is named "alpha", and the others are in the function "beta". */
enum {
    OUTER = ZC_LOCATION_FIRST,
    MIDDLE,
    INNER,
    LOCATION_FREE
};

struct zc_names *sample_names(void);

/* A null `names` stands for sample names that the capture owns. */
struct zc_capture *capture_new(struct zc_names *names, uint64_t history, uint64_t spill_limit);
void capture_free(struct zc_capture *capture);

/* Adds events to the log, and seals it. */
void capture_add(struct zc_capture *capture, const struct zc_event *events, size_t count);

/* Adds about `size` bytes of messages on thread 1. Returns how many. */
size_t capture_flood(struct zc_capture *capture, size_t size);

/* The spill of the latest capture. */
extern struct fake_spill {
    uint64_t size;
    size_t copies;
    bool full; /* Set to have it refuse. */
} fake_spill;

#endif
