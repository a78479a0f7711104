#include "tally.h"

#include <err.h>
#include <lz4.h>
#include <stdlib.h>
#include <string.h>

#include "driver/script.h"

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
        struct layout layout = tally->layouts[id];
        if (!layout.size)
            errx(EXIT_FAILURE, "the protocol has no record %d", id);
        tally->counts[layout.counter]++;
        at += layout.size;
        if (layout.length_size && at <= size) {
            size_t tail = layout.length_bias +
                          load_length(block + at - layout.length_size, layout.length_size);
            tally->short_stacks +=
                layout.counter == RECORD_STACK && tail < STACK_DEPTH * sizeof(uint64_t);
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
