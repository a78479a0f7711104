/* The native dialect: the log's own blocks in frames, each definition ahead of its first use. */
#include "protocol/frame.h"
#include "protocol/memory.h"
#include "protocol/speaker.h"

struct native {
    struct zc_speaker speaker;
    const struct zc_capture *capture;
    struct zc_buffer *out;
    uint32_t next_string;
    uint32_t next_location;
    struct zc_writer definitions;
    uint8_t block[ZC_BLOCK_MAX];
};

static void flush_definitions(struct zc_speaker *speaker)
{
    struct native *native = (struct native *)speaker;
    if (!zc_writer_count(&native->definitions))
        return;
    zc_frame_write(native->out, native->block, zc_writer_copy(&native->definitions, native->block));
    zc_writer_reset(&native->definitions, ZC_BLOCK_DEFINITIONS);
}

static void define(struct native *native, struct zc_event event, struct zc_text text)
{
    event.text = text.data;
    event.size = (uint32_t)text.size;
    zc_write_event(&native->definitions.pen, &event);
    if (zc_writer_full(&native->definitions))
        flush_definitions(&native->speaker);
}

static void define_new_names(struct native *native)
{
    const struct zc_names *names = native->capture->names;

    /* Counted first, so that the strings of all these locations are in the second count. */
    uint32_t locations = zc_names_location_count(names);
    for (uint32_t count = zc_names_string_count(names); native->next_string < count;) {
        uint32_t id = native->next_string++;
        define(native, (struct zc_event){.kind = ZC_EV_STRING, .id = id},
               zc_names_string(names, id));
    }
    while (native->next_location < locations) {
        uint32_t id = native->next_location++;
        const struct zc_location *location = zc_names_location(names, id);
        define(native, (struct zc_event){.kind = ZC_EV_LOCATION, .id = id},
               (struct zc_text){(const char *)location, sizeof *location});
    }
    flush_definitions(&native->speaker);
}

static size_t say(struct zc_speaker *speaker, const uint8_t *blocks, size_t size)
{
    struct native *native = (struct native *)speaker;
    define_new_names(native);

    size_t taken = 0;
    size_t next;
    struct zc_reader reader;
    struct zc_block_header header;
    while ((next = zc_reader_open(&reader, &header, blocks + taken,
                                  zc_min(size, ZC_FRAME_RAW_MAX) - taken)))
        taken += next;
    zc_frame_write(native->out, blocks, taken);
    return taken;
}

static bool answer(struct zc_speaker *speaker, struct zc_query query)
{
    (void)speaker;
    (void)query;
    return false;
}

static bool end(struct zc_speaker *speaker, uint64_t time)
{
    define((struct native *)speaker, (struct zc_event){.kind = ZC_EV_END, .time = time},
           zc_text_of(NULL));
    return true;
}

static void free_native(struct zc_speaker *speaker)
{
    zc_free(speaker, sizeof(struct native));
}

struct zc_speaker *zc_native_open(const struct zc_capture *capture, struct zc_buffer *out)
{
    struct native *native = zc_alloc(sizeof *native);
    if (!native)
        return NULL;
    native->speaker = (struct zc_speaker){say, answer, end, flush_definitions, free_native, false};
    native->capture = capture;
    native->out = out;
    native->next_string = ZC_STRING_FIRST;
    native->next_location = ZC_LOCATION_FIRST;
    zc_writer_reset(&native->definitions, ZC_BLOCK_DEFINITIONS);

    const struct zc_process *process = &capture->process;
    zc_frame_write_header(out);
    define(native,
           (struct zc_event){.kind = ZC_EV_PROCESS,
                             .id = process->pid,
                             .time = process->start,
                             .value = process->start_unix},
           zc_text_of(process->name));
    define(native, (struct zc_event){.kind = ZC_EV_HOST, .aux = process->cpu},
           zc_text_of(process->host));
    return &native->speaker;
}
