#include "protocol/tracy/wire.h"

enum {
    /* The format wants the last match to start at least this far from the end of a block. */
    LAST_LITERALS = 12
};

_Static_assert(ZC_WIRE_BLOCK + ZC_WIRE_RUN_MAX + LAST_LITERALS <= ZC_WIRE_RECORD_MAX &&
                   ZC_WIRE_EVENT_MAX <= ZC_WIRE_RUN_MAX,
               "the viewer's limit for a block");

static void start_block(struct zc_wire *wire)
{
    wire->pending = wire->at;
    wire->limit = wire->at + ZC_WIRE_BLOCK;
    wire->block_position = wire->position;
    wire->sequence = (struct zc_sequence){wire->sequences, wire->sequences + 1};
}

void zc_wire_init(struct zc_wire *wire, struct zc_buffer *out, uint8_t filler)
{
    wire->out = out;
    wire->filler = filler;
    wire->at = wire->raw;
    wire->position = ZC_WIRE_WINDOW; /* So that position 0 is out of reach, and can mean "never". */
    LZ4_initStream(&wire->lz4, sizeof wire->lz4);
    start_block(wire);
}

static void flush_searched(struct zc_wire *wire)
{
    int size = (int)(wire->at - wire->pending);
    int bound = LZ4_compressBound(size);
    uint8_t *room = zc_buffer_reserve(wire->out, sizeof(uint32_t) + (size_t)bound);
    if (room) {
        int packed = LZ4_compress_fast_continue(&wire->lz4, (const char *)wire->pending,
                                                (char *)room + sizeof(uint32_t), size, bound, 1);
        zc_put32(room, (uint32_t)packed);
        wire->out->size += sizeof(uint32_t) + (size_t)packed;
    }
    wire->position += (uint64_t)size;

    /* LZ4 is fastest when its window lies right before the block, so the window moves too. */
    if (wire->raw + sizeof wire->raw - wire->at < ZC_WIRE_BLOCK + ZC_WIRE_EVENT_MAX)
        wire->at = wire->raw + LZ4_saveDict(&wire->lz4, (char *)wire->raw, ZC_WIRE_WINDOW);
}

/* What the token cannot hold goes between it and the literals. */
uint8_t *zc_sequence_count_literals(struct zc_sequence sequence)
{
    uint8_t *extra = sequence.token + 1;
    size_t count = (size_t)(sequence.at - extra);
    size_t rest = count - (ZC_LZ4_LITERALS_IN_TOKEN + 1);
    memmove(extra + rest / 255 + 1, extra, count);
    memset(extra, 255, rest / 255);
    extra[rest / 255] = (uint8_t)(rest % 255);
    return sequence.at + rest / 255 + 1;
}

struct zc_sequence zc_wire_begin_run(struct zc_wire *wire)
{
    size_t size = (size_t)(wire->at - wire->pending);
    wire->sequence.at = zc_put(wire->sequence.at, wire->pending, size);
    wire->position += size;
    wire->pending = wire->at = wire->raw;
    return wire->sequence;
}

void zc_wire_end_run(struct zc_wire *wire, struct zc_sequence sequence, uint64_t position)
{
    wire->sequence = sequence;
    wire->position = position;
    wire->limit = wire->at + ZC_WIRE_BLOCK - zc_min(position - wire->block_position, ZC_WIRE_BLOCK);
    zc_wire_advance(wire, wire->at);
}

static void flush_direct(struct zc_wire *wire)
{
    memset(wire->at, wire->filler, LAST_LITERALS);
    wire->at += LAST_LITERALS;

    /* The last sequence is like any other, less its match. */
    struct zc_sequence next = zc_sequence_match(zc_wire_begin_run(wire), ZC_LZ4_MATCH_MIN, 0);
    uint32_t size = (uint32_t)(next.token - sizeof(uint16_t) - wire->sequences);
    zc_buffer_append(wire->out, &size, sizeof size);
    zc_buffer_append(wire->out, wire->sequences, size);
}

void zc_wire_flush(struct zc_wire *wire)
{
    if (wire->at == wire->pending && wire->position == wire->block_position)
        return;
    if (wire->direct)
        flush_direct(wire);
    else
        flush_searched(wire);
    start_block(wire);
}

void zc_wire_set_direct(struct zc_wire *wire, bool direct)
{
    if (wire->direct == direct)
        return;
    zc_wire_flush(wire);
    wire->direct = direct;

    /* liblz4 does not see direct blocks, so what it remembers is no longer where it thinks. */
    LZ4_resetStream_fast(&wire->lz4);
    wire->at = wire->raw;
    start_block(wire);
}

void zc_wire_clear_block(struct zc_wire *wire)
{
    zc_wire_set_direct(wire, false);
    zc_wire_flush(wire);
    wire->at = wire->raw + LZ4_saveDict(&wire->lz4, (char *)wire->raw, ZC_WIRE_WINDOW);
    start_block(wire);
}
