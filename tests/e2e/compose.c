/*
 * Writes a recording of exactly the events on its input, through the real log. Each line is
 *
 *     event KIND ID AUX TIME VALUE [TEXT]    The text is in hexadecimal.
 *     flush                                  Ends a frame.
 *     hide                                   Events from here on are missed,
 *     show TIME                              until this starts again from a checkpoint.
 */
#include "protocol/frame.h"
#include "protocol/log.h"

#include <stdio.h>
#include <stdlib.h>

static struct zc_log *events;
static struct zc_cursor cursor;
static struct zc_buffer out;

static void flush(void)
{
    const uint8_t *blocks;
    zc_log_seal(events);
    for (size_t size; events->cursors && (size = zc_log_peek(events, &cursor, &blocks));) {
        struct zc_reader reader;
        struct zc_block_header header;
        size = zc_reader_open(&reader, &header, blocks, size);
        zc_frame_write(&out, blocks, size);
        cursor.offset += size;
    }
}

static void define(const struct zc_event *event)
{
    static struct zc_writer writer;
    static uint8_t block[ZC_BLOCK_MAX];
    zc_writer_reset(&writer, ZC_BLOCK_DEFINITIONS);
    zc_write_event(&writer.pen, event);
    zc_frame_write(&out, block, zc_writer_copy(&writer, block));
}

static void take_event(char *fields)
{
    static char text[ZC_TEXT_MAX];
    struct zc_event event = {.text = text};
    event.kind = (enum zc_kind)strtoul(fields, &fields, 10);
    event.id = (uint32_t)strtoul(fields, &fields, 10);
    event.aux = (uint32_t)strtoul(fields, &fields, 10);
    event.time = strtoull(fields, &fields, 10);
    event.value = strtoull(fields, &fields, 10);
    for (const char *hex = fields + 1; hex[0] && hex[1]; hex += 2)
        text[event.size++] = (char)strtoul((char[]){hex[0], hex[1], '\0'}, NULL, 16);

    if (event.kind == ZC_EV_END)
        flush();
    if (event.kind >= ZC_EV_PROCESS)
        define(&event);
    else
        zc_log_add(events, event);
}

int main(void)
{
    static char line[2 * ZC_TEXT_MAX + 128];
    events = zc_log_new(0, (struct zc_spill){0}, 0);
    zc_frame_write_header(&out);
    while (fgets(line, sizeof line, stdin)) {
        if (line[0] == 's') {
            zc_log_set_time(events, strtoull(line + strlen("show"), NULL, 10));
            zc_log_attach(events, &cursor, UINT64_MAX);
        } else if (line[0] == 'e') {
            take_event(line + strlen("event"));
        } else {
            flush();
            if (line[0] == 'h')
                zc_log_detach(events, &cursor);
        }
    }
    flush();
    return fwrite(out.data, 1, out.size, stdout) != out.size;
}
