/*
 * What the parts of the model share. Each subject is one file with a list of its records. To add
 * one (locks, memory, stacks, GPU), write that file, name it here and in viewer.c, and give
 * viewer.h the slots, clocks and tables that it needs.
 */
#ifndef TESTS_SUPPORT_VIEWER_SUBJECT_H
#define TESTS_SUPPORT_VIEWER_SUBJECT_H

#include "tests/unit/support/viewer/viewer.h"

#include <inttypes.h>

enum {
    ABSENT = -1
};

struct record {
    int id76;
    int id82;
    void (*read)(struct viewer *viewer, int form); /* Takes what follows the id. */
    int form;                                      /* Tells apart records that share `read`. */
};

struct subject {
    const struct record *records; /* Up to one without `read`. */
    void (*release)(struct viewer *viewer);
};

extern const struct subject names_subject, tracks_subject, series_subject;

/* Returns `kept`. */
bool demand(struct viewer *viewer, bool kept, const char *rule);

void transcribe(struct viewer *viewer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The next field, of up to 8 bytes. */
uint64_t read_field(struct viewer *viewer, size_t size);

/* The next bytes, or null if the block ends first. */
const uint8_t *read_tail(struct viewer *viewer, size_t size);

/* These give nanoseconds since the origin. */
uint64_t time_of_tick(struct viewer *viewer, uint64_t tick);
uint64_t time_of_delta(struct viewer *viewer, enum clock clock, uint64_t delta);

void fill_slot(struct viewer *viewer, enum slot slot, size_t tail_size);
const struct bytes *empty_slot(struct viewer *viewer, enum slot slot);

/* Asks, the first time that a handle is seen. */
void ask_once(struct viewer *viewer, enum query type, uint64_t key);

/* Counts a static source location against the limit, and asks about it. */
void use_location(struct viewer *viewer, uint64_t handle);

uint64_t hash_bytes(const uint8_t *bytes, size_t size);

#endif
