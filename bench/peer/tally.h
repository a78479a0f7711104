/* Counts the records in a stream of Tracy's, with no code from the library that it checks. */
#ifndef BENCH_TALLY_H
#define BENCH_TALLY_H

#include <lz4.h>
#include <stddef.h>
#include <stdint.h>

/* Counters. The harness numbers the others. */
enum {
    RECORD_TERMINATE = 1,
    RECORD_STACK = 2,
    RECORD_KINDS = 12,
    MAX_BLOCK = 256 * 1024
};

struct layout {
    uint8_t counter;
    uint8_t size;        /* Without the tail. 0 for an id that the protocol lacks. */
    uint8_t length_size; /* Of the last field, if that is the tail's length. */
    uint16_t length_bias;
};

struct tally {
    struct layout layouts[UINT8_MAX + 1];
    uint64_t bytes;
    uint64_t counts[RECORD_KINDS];
    uint64_t short_stacks; /* Those of fewer than STACK_DEPTH frames. */
    LZ4_streamDecode_t lz4;
    size_t ring_used;
    char ring[3 * MAX_BLOCK];
};

void tally_init(struct tally *tally);

/* Counts the whole blocks at `bytes`, and returns their size. A bad stream ends the program. */
size_t tally_add(struct tally *tally, const char *bytes, size_t size);

#endif
