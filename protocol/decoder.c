#include "protocol/decoder.h"

#include "protocol/memory.h"
#include "protocol/repair.h"

#include <errno.h>

/* 146 years. With times below it, nothing that repair or a reader adds to one can wrap. */
static const uint64_t TIME_MAX = 1ULL << 62;

static void deliver(void *context, const struct zc_event *event)
{
    struct zc_decoder *decoder = context;
    decoder->time = zc_max(decoder->time, event->time);
    if (event->kind == ZC_EV_GAP)
        decoder->missed += event->value;
    if (decoder->sink.take && event->kind != ZC_EV_CHECKPOINT)
        decoder->sink.take(decoder->sink.context, event);
}

struct zc_decoder *zc_decoder_new(struct zc_sink sink)
{
    struct zc_decoder *decoder = zc_alloc(sizeof *decoder);
    if (!decoder)
        return NULL;
    decoder->sink = sink;
    decoder->state.implied = (struct zc_sink){deliver, decoder};
    decoder->names = zc_names_new();
    if (!decoder->names) {
        zc_decoder_free(decoder);
        return NULL;
    }
    return decoder;
}

void zc_decoder_free(struct zc_decoder *decoder)
{
    if (!decoder)
        return;
    zc_state_clear(&decoder->state);
    zc_names_free(decoder->names);
    zc_resolved_free(&decoder->resolved);
    zc_free(decoder, sizeof *decoder);
}

static void define(struct zc_decoder *decoder, const struct zc_event *event)
{
    struct zc_process *process = &decoder->process;
    struct zc_text text = {event->text, event->size};
    struct zc_location location = {0};
    struct zc_module module;
    switch (event->kind) {
    case ZC_EV_PROCESS:
        process->start = event->time;
        process->start_unix = event->value;
        process->pid = event->id;
        process->name[zc_text_copy(process->name, text, sizeof process->name - 1)] = '\0';
        break;
    case ZC_EV_HOST:
        process->cpu = (enum zc_cpu)(event->aux & 0xff);
        process->host[zc_text_copy(process->host, text, sizeof process->host - 1)] = '\0';
        break;
    case ZC_EV_STRING:
        zc_names_define_string(decoder->names, event->id, text);
        break;
    case ZC_EV_LOCATION:
        if (text.size >= offsetof(struct zc_location, category)) {
            memcpy(&location, text.data, zc_min(text.size, sizeof location));
            zc_names_define_location(decoder->names, event->id, &location);
        }
        break;
    case ZC_EV_MODULE:
        if (text.size >= sizeof module) {
            memcpy(&module, text.data, sizeof module);
            zc_names_add_module(decoder->names, &module);
        }
        break;
    case ZC_EV_FRAMES:
        zc_resolved_define(&decoder->resolved, event->value, text);
        break;
    case ZC_EV_CODE:
    case ZC_EV_SOURCE:
        zc_resolved_add_part(&decoder->resolved, event);
        break;
    case ZC_EV_END:
        decoder->complete = true;
        decoder->time = zc_max(decoder->time, event->time);
        break;
    default:
        break;
    }
}

/* The next op is an edge in its short form. Returns false, with nothing changed, if it needs
 * repair. */
ZC_HOT bool take_edge(struct zc_track *track, struct zc_reader *reader, enum zc_kind kind,
                      struct zc_event *event)
{
    bool begins = kind == ZC_EV_ZONE_BEGIN;
    uint32_t zone = begins ? zc_load16(reader->arg) : *track->stack.top;
    if ((begins && reader->args_end - reader->arg < 2) ||
        !zc_stack_step(&track->stack, begins, zone))
        return false;
    event->kind = kind;
    event->id = zone;
    event->time = reader->time += zc_load16(reader->op) >> 1;
    reader->op += 2;
    reader->arg += 2 * (size_t)begins;
    zc_track_advance(track, event);
    return true;
}

/* Most of a recording is runs of such edges, which share a track and all but three fields. */
__attribute__((noinline)) static void read_edges(struct zc_decoder *decoder, struct zc_reader *from)
{
    struct zc_track *track = decoder->state.track;
    struct zc_reader reader = *from;
    struct zc_event event = {0};
    for (unsigned op; reader.op != reader.ops_end && (op = zc_load16(reader.op)) < ZC_OP_GENERAL;) {
        if (op & 1 ? !take_edge(track, &reader, ZC_EV_ZONE_BEGIN, &event)
                   : !take_edge(track, &reader, ZC_EV_ZONE_END, &event))
            break;
        decoder->time = zc_max(decoder->time, event.time);
        decoder->sink.take(decoder->sink.context, &event);
    }
    *from = reader;
}

static bool read_events(struct zc_decoder *decoder, struct zc_reader reader)
{
    const uint64_t longest_run = (uint64_t)UINT16_MAX * ZC_EDGE_MAX_DELTA;
    for (struct zc_event event;;) {
        if (reader.op != reader.ops_end && zc_load16(reader.op) < ZC_OP_GENERAL &&
            decoder->state.track && reader.time < TIME_MAX - longest_run)
            read_edges(decoder, &reader);
        if (!zc_read_event(&reader, &event))
            return !zc_reader_overran(&reader);
        if (event.time > TIME_MAX)
            return false;
        if (zc_repair(&decoder->state, &event))
            deliver(decoder, &event);
    }
}

/* Returns whether the block is well formed. */
static bool read_block(struct zc_decoder *decoder, const struct zc_block_header *header,
                       struct zc_reader reader)
{
    bool defines = header->type == ZC_BLOCK_DEFINITIONS;
    if (header->time > TIME_MAX)
        return false;
    if (!defines) {
        decoder->time = zc_max(decoder->time, header->time);
        decoder->unwinding = true;
        bool wanted = zc_follow(&decoder->follower, &decoder->state, header);
        decoder->unwinding = false;
        if (!wanted || !decoder->sink.take)
            return true;
        return read_events(decoder, reader);
    }

    struct zc_event event;
    while (zc_read_event(&reader, &event)) {
        if (event.time > TIME_MAX)
            return false;
        define(decoder, &event);
    }
    return !zc_reader_overran(&reader);
}

static bool read_blocks(struct zc_decoder *decoder, size_t size)
{
    for (size_t at = 0; at < size;) {
        struct zc_block_header header;
        struct zc_reader reader;
        size_t block_size = zc_reader_open(&reader, &header, decoder->raw + at, size - at);
        if (!block_size || !read_block(decoder, &header, reader))
            return false;
        at += block_size;
    }
    return true;
}

/* Returns the bytes consumed. At the end of input, a frame that is cut short counts as bad. */
static size_t read_frames(struct zc_decoder *decoder, const uint8_t *bytes, size_t size, bool ended)
{
    size_t at = 0;
    size_t bad = 0;
    while (size - at >= ZC_FRAME_HEADER_SIZE) {
        size_t raw_size;
        int result = zc_frame_read(bytes + at, size - at, decoder->raw, &raw_size);
        if (result == 0 && !ended)
            break;
        if (result <= 0) {
            at++;
            bad++;
            continue;
        }
        decoder->damaged_bytes += bad + (read_blocks(decoder, raw_size) ? 0 : (size_t)result);
        bad = 0;
        at += (size_t)result;
    }

    /* A last frame that was cut short is damage only if a whole one turned up inside it. */
    if (!ended)
        decoder->damaged_bytes += bad;
    return at;
}

ptrdiff_t zc_decoder_feed(struct zc_decoder *decoder, const uint8_t *bytes, size_t size)
{
    size_t header_size = 0;
    if (!decoder->version) {
        if (size && memcmp(bytes, ZC_RECORDING_MAGIC, zc_min(size, 8)) != 0)
            return -EILSEQ;
        if (size < ZC_RECORDING_HEADER_SIZE)
            return 0;
        header_size = ZC_RECORDING_HEADER_SIZE;
        decoder->version = zc_load32(bytes + 8);
    }
    if (decoder->version != ZC_RECORDING_VERSION)
        return decoder->version ? -EPROTONOSUPPORT : -EILSEQ;
    return (ptrdiff_t)(header_size +
                       read_frames(decoder, bytes + header_size, size - header_size, false));
}

size_t zc_decoder_frames(const struct zc_decoder *decoder, uint32_t stack,
                         struct zc_stack_frame *frames, size_t capacity)
{
    return zc_resolved_frames(&decoder->resolved, decoder->names, stack, frames, capacity);
}

void zc_decoder_finish(struct zc_decoder *decoder, const uint8_t *rest, size_t size)
{
    if (decoder->version == ZC_RECORDING_VERSION)
        read_frames(decoder, rest, size, true);
    decoder->unwinding = true;
    zc_repair_unwind(&decoder->state, decoder->time);
}
