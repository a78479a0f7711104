/*
 * What the parts of the model share. Each subject is one file with a list of its records. To add
 * one, write that file, name it here and in viewer.c, and give viewer.h the slots, clocks and
 * tables that it needs.
 */
#ifndef TESTS_SUPPORT_VIEWER_SUBJECT_H
#define TESTS_SUPPORT_VIEWER_SUBJECT_H

#include "tests/unit/support/viewer/viewer.h"

#include <inttypes.h>

enum {
    NO = -1 /* The id of a record that a protocol lacks. */
};

struct record {
    int ids[4];                                    /* In protocols 69, 74, 76 and 82. */
    void (*read)(struct viewer *viewer, int form); /* Takes what follows the id. */
    int form;                                      /* Tells apart records that share `read`. */
};

struct subject {
    const struct record *records;           /* Up to one without `read`. */
    void (*release)(struct viewer *viewer); /* May be null. */
};

extern const struct subject names_subject, tracks_subject, series_subject, stacks_subject,
    memory_subject, locks_subject, gpus_subject, extras_subject;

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

/* Empties the slot of a location that came inline, and counts that against the limit. */
const struct bytes *use_allocated_location(struct viewer *viewer);

/* For a record that names a thread in a field. */
void use_thread(struct viewer *viewer, uint64_t id);

/* An answer that does not echo its query's key has the key 0. */
void take_answer(struct viewer *viewer, enum query type, uint64_t key);

uint64_t hash_bytes(const uint8_t *bytes, size_t size);

#endif
