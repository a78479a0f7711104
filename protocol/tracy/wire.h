/*
 * Packs Tracy's records into its length-prefixed, linked LZ4 blocks.
 *
 * Records are written at wire->at, and liblz4 compresses them. For a stretch that is nearly all
 * zone edges, that search would cost more than the rest of the profiler, to find repeats whose
 * places we know. Such a stretch is written "direct": edges.h writes the edges as LZ4 sequences,
 * and the few other records become their literals.
 */
#ifndef ZC_PROTOCOL_TRACY_WIRE_H
#define ZC_PROTOCOL_TRACY_WIRE_H

#include "protocol/block.h"

#include <lz4.h>

enum {
    ZC_WIRE_WINDOW = 64 << 10,
    ZC_WIRE_RECORD_MAX = 256 << 10, /* The viewer's limit for a block. */
    ZC_WIRE_BLOCK = 64 << 10,       /* A block ends with the event or run that passes this. */
    ZC_WIRE_EVENT_MAX = ZC_TEXT_MAX + 4096, /* All the records of one event or answer. */
    ZC_WIRE_RUN_MAX = 17 * ZC_BLOCK_OPS,    /* The records of one run of edges. */

    /* A sequence is a token, literals, and the offset of a match. The token holds both lengths. */
    ZC_LZ4_MATCH_MIN = 4,
    ZC_LZ4_LITERALS_IN_TOKEN = 14
};

/* A direct block in the making. A tight loop works on a copy. */
struct zc_sequence {
    uint8_t *token;
    uint8_t *at; /* The end of its literals. */
};

struct zc_wire {
    uint8_t *at; /* Where the next record goes. */
    uint8_t *limit;
    uint8_t *pending;  /* The records from here to `at` are in no block yet. */
    uint64_t position; /* Of `pending`, in the decoded stream. */
    struct zc_buffer *out;
    uint8_t filler; /* A record of one byte that the viewer ignores. */

    bool direct;
    uint64_t block_position;
    struct zc_sequence sequence;
    uint8_t sequences[ZC_WIRE_BLOCK + ZC_WIRE_RUN_MAX + 4096];

    LZ4_stream_t lz4;
    uint8_t raw[ZC_WIRE_WINDOW + 4 * ZC_WIRE_BLOCK + ZC_WIRE_EVENT_MAX];
};

void zc_wire_init(struct zc_wire *wire, struct zc_buffer *out, uint8_t filler);

/* Ends the block, if it has anything in it. */
void zc_wire_flush(struct zc_wire *wire);

/* Chooses how the records from here on are compressed. */
void zc_wire_set_direct(struct zc_wire *wire, bool direct);

/* Takes the records up to `end`. Afterwards there is room for ZC_WIRE_EVENT_MAX at wire->at. */
ZC_HOT void zc_wire_advance(struct zc_wire *wire, uint8_t *end)
{
    wire->at = end;
    if (zc_unlikely(end >= wire->limit))
        zc_wire_flush(wire);
}

/* Makes room at wire->at for a record that may fill a block by itself: ZC_WIRE_RECORD_MAX bytes. */
void zc_wire_clear_block(struct zc_wire *wire);

/* In a direct block, these go around a run of sequences, which decodes up to `position`. */
struct zc_sequence zc_wire_begin_run(struct zc_wire *wire);
void zc_wire_end_run(struct zc_wire *wire, struct zc_sequence sequence, uint64_t position);

ZC_HOT uint8_t zc_lz4_token(size_t literals, size_t match)
{
    return (uint8_t)(16 * literals + match - ZC_LZ4_MATCH_MIN);
}

/* Writes how many literals a sequence has, if that is too many for its token. Returns their end. */
uint8_t *zc_sequence_count_literals(struct zc_sequence sequence);

/* Ends a sequence with a match of at most 18 bytes, and returns the next. */
ZC_HOT struct zc_sequence zc_sequence_match(struct zc_sequence sequence, size_t size, size_t offset)
{
    size_t literals = (size_t)(sequence.at - sequence.token) - 1;
    if (zc_unlikely(literals > ZC_LZ4_LITERALS_IN_TOKEN)) {
        sequence.at = zc_sequence_count_literals(sequence);
        literals = ZC_LZ4_LITERALS_IN_TOKEN + 1;
    }
    *sequence.token = zc_lz4_token(literals, size);
    uint8_t *next = zc_put16(sequence.at, (uint16_t)offset);
    return (struct zc_sequence){next, next + 1};
}

#endif
