#include "tally.h"

#include <err.h>
#include <lz4.h>
#include <stdlib.h>
#include <string.h>

#include "driver/script.h"

/* By id: the size of a record without its tail, and the size of the tail's length field. */
static const uint8_t fixed_sizes[RECORD_KINDS] = {
    1,  1,  9,  12, 9,  12, 9,  9,  9,  1,  1,  1,  13, 13, 10, 17, 17, 9,  17, 17, 13, 17, 17, 17,
    5,  27, 27, 21, 21, 27, 27, 21, 21, 21, 21, 24, 24, 16, 16, 16, 24, 24, 16, 16, 16, 25, 21, 25,
    23, 16, 12, 2,  10, 10, 13, 1,  1,  1,  25, 13, 1,  1,  5,  26, 18, 1,  17, 5,  4,  9,  17, 17,
    17, 13, 32, 22, 13, 17, 17, 20, 17, 20, 28, 17, 13, 25, 17, 17, 17, 17, 17, 17, 17, 16, 18, 1,
    5,  1,  17, 1,  1,  9,  9,  24, 9,  9,  9,  9,  9,  9,  9,  9,  9,  9,  9,  9,  9};
static const uint8_t length_sizes[RECORD_KINDS] = {
    [99] = 2,  [100] = 2, [104] = 2, [105] = 2, [106] = 2, [107] = 2, [108] = 2, [109] = 2,
    [110] = 2, [111] = 4, [112] = 2, [113] = 2, [114] = 4, [115] = 4, [116] = 2};

static size_t load_length(const char *bytes, size_t size)
{
    uint32_t length = 0;
    memcpy(&length, bytes, size);
    return length;
}

static void count_records(struct tally *tally, const char *block, size_t size)
{
    size_t at = 0;
    while (at < size) {
        uint8_t id = (uint8_t)block[at];
        if (id >= RECORD_KINDS)
            errx(EXIT_FAILURE, "protocol 76 has no record %d", id);
        tally->counts[id]++;
        at += fixed_sizes[id] + length_sizes[id];
        if (length_sizes[id] && at <= size) {
            size_t tail = load_length(block + at - length_sizes[id], length_sizes[id]);
            tally->short_stacks += id == RECORD_STACK && tail < STACK_DEPTH * sizeof(uint64_t);
            at += tail;
        }
    }
    if (at != size)
        errx(EXIT_FAILURE, "a record runs past the end of its block");
}

static void add_block(struct tally *tally, const char *packed, size_t packed_size)
{
    char *block = tally->ring + tally->ring_used;
    int size =
        LZ4_decompress_safe_continue(&tally->lz4, packed, block, (int)packed_size, MAX_BLOCK);
    if (size < 0)
        errx(EXIT_FAILURE, "a block is not valid LZ4");
    count_records(tally, block, (size_t)size);

    tally->ring_used += (size_t)size;
    if (tally->ring_used > sizeof tally->ring - MAX_BLOCK)
        tally->ring_used = 0;
}

void tally_init(struct tally *tally)
{
    memset(tally, 0, sizeof *tally);
    LZ4_setStreamDecode(&tally->lz4, NULL, 0);
}

size_t tally_add(struct tally *tally, const char *bytes, size_t size)
{
    const size_t header = sizeof(uint32_t);
    size_t at = 0;
    while (size - at >= header) {
        size_t packed_size = load_length(bytes + at, header);
        if (size - at - header < packed_size)
            break;
        add_block(tally, bytes + at + header, packed_size);
        at += header + packed_size;
    }
    tally->bytes += at;
    return at;
}
