/* Counts the records in a stream of protocol 76, with no code from the library that it checks. */
#ifndef BENCH_TALLY_H
#define BENCH_TALLY_H

#include <lz4.h>
#include <stddef.h>
#include <stdint.h>

enum {
    RECORD_TERMINATE = 60,
    RECORD_STACK = 108,
    RECORD_KINDS = 117,
    MAX_BLOCK = 256 * 1024
};

struct tally {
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
