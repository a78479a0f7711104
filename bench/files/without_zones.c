/*
 * Usage: without-zones < RECORDING
 *
 * Prints how many zones a recording has, its size, and what that would be without their begins and
 * ends. All else stays in the same blocks and frames, so the difference is what the zones cost.
 */
#include "protocol/frame.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

static uint8_t frame[ZC_FRAME_MAX];
static uint8_t raw[ZC_FRAME_RAW_MAX + ZC_BLOCK_SLACK];
static struct zc_writer writer;
static size_t zones;

static void append_without_zones(struct zc_buffer *blocks, struct zc_block_header header,
                                 struct zc_reader reader)
{
    writer.header = header;
    writer.pen.time = header.time;
    zc_writer_reset(&writer, header.type);
    for (struct zc_event event; zc_read_event(&reader, &event);) {
        if (header.type == ZC_BLOCK_EVENTS && event.kind <= ZC_EV_ZONE_BEGIN)
            zones += event.kind == ZC_EV_ZONE_BEGIN;
        else
            zc_write_event(&writer.pen, &event);
    }
    if (zc_writer_count(&writer))
        zc_writer_append(&writer, blocks);
}

static size_t size_without_zones(size_t raw_size)
{
    struct zc_buffer blocks = {0};
    struct zc_buffer out = {0};
    struct zc_block_header header;
    struct zc_reader reader;
    for (size_t at = 0, size; (size = zc_reader_open(&reader, &header, raw + at, raw_size - at));
         at += size)
        append_without_zones(&blocks, header, reader);
    if (blocks.size)
        zc_frame_write(&out, blocks.data, blocks.size);
    if (blocks.failed || out.failed)
        errx(EXIT_FAILURE, "out of memory");
    size_t size = out.size;
    zc_buffer_free(&blocks);
    zc_buffer_free(&out);
    return size;
}

int main(void)
{
    size_t with = fread(frame, 1, ZC_RECORDING_HEADER_SIZE, stdin);
    size_t without = with;
    while (fread(frame, ZC_FRAME_HEADER_SIZE, 1, stdin)) {
        size_t size = zc_min(zc_frame_size(frame), sizeof frame);
        size_t raw_size;
        if (!fread(frame + ZC_FRAME_HEADER_SIZE, size - ZC_FRAME_HEADER_SIZE, 1, stdin) ||
            zc_frame_read(frame, size, raw, &raw_size) <= 0)
            errx(EXIT_FAILURE, "the recording is damaged");
        with += size;
        without += size_without_zones(raw_size);
    }
    printf("%zu %zu %zu\n", zones, with, without);
    return EXIT_SUCCESS;
}
