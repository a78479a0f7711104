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

#include <inttypes.h>
#include <stdio.h>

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

static void take_event(const char *line)
{
    static char text[ZC_TEXT_MAX];
    struct zc_event event = {.text = text};
    unsigned kind = 0;
    int at = 0;
    sscanf(line, "event %u %" SCNu32 " %" SCNu32 " %" SCNu64 " %" SCNu64 " %n", &kind, &event.id,
           &event.aux, &event.time, &event.value, &at);
    for (line += at; line[0] && line[1]; line += 2)
        sscanf((char[]){line[0], line[1], '\0'}, "%hhx", (unsigned char *)&text[event.size++]);

    event.kind = (enum zc_kind)kind;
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
    for (uint64_t time; fgets(line, sizeof line, stdin);) {
        if (sscanf(line, "show %" SCNu64, &time) == 1) {
            zc_log_set_time(events, time);
            zc_log_attach(events, &cursor, UINT64_MAX);
        } else if (line[0] == 'e') {
            take_event(line);
        } else {
            flush();
            if (line[0] == 'h')
                zc_log_detach(events, &cursor);
        }
    }
    flush();
    return fwrite(out.data, 1, out.size, stdout) != out.size;
}
