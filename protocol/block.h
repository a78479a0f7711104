/*
 * The native encoding of events, used by the log, the native dialect and recordings.
 *
 * A block is a header, a column of 16-bit ops (one for each event), and a column of arguments.
 *
 *   0ddddddd dddddddb   An edge: b is 1 for a zone's begin, which has a 16-bit location as its
 *                       argument, and d is the nanoseconds since the previous event.
 *   1kkkkkkk xavviitt   An event of kind k. The low bits give the sizes of its arguments, so a
 *                       reader can pass over a kind that it does not know.
 *
 * Since ops are all one size, a run of edges decodes without a branch on begin or end.
 */
#ifndef ZC_PROTOCOL_BLOCK_H
#define ZC_PROTOCOL_BLOCK_H

#include "protocol/buffer.h"
#include "protocol/bytes.h"
#include "protocol/event.h"

enum zc_block_type {
    ZC_BLOCK_EVENTS,
    ZC_BLOCK_CHECKPOINT, /* Events that recreate the state, for a reader that starts here. */
    ZC_BLOCK_CHECKPOINT_MORE,
    ZC_BLOCK_DEFINITIONS
};

struct zc_block_header {
    uint16_t op_count;
    uint16_t type;
    uint32_t args_size;
    uint64_t number; /* Event blocks before this one. */
    uint64_t events; /* Events up to the end of this block, of those on the timeline. */
    uint64_t time;   /* What the first time is relative to. */
};

_Static_assert(sizeof(struct zc_block_header) == 32, "the header is stored as it is");

enum {
    ZC_OP_GENERAL = 0x8000,
    ZC_OP_AUX = 0x40,
    ZC_OP_TEXT = 0x80,
    ZC_EDGE_MAX_DELTA = 0x3fff,

    /* A writer is full at either of these. Edges and one last event may add to the arguments. */
    ZC_BLOCK_OPS = 8192,
    ZC_BLOCK_ARGS = 32768,
    ZC_BLOCK_ARGS_MAX = ZC_BLOCK_ARGS + 2 * ZC_BLOCK_OPS + 64 + ZC_TEXT_MAX,
    ZC_BLOCK_MAX = sizeof(struct zc_block_header) + 2 * (size_t)ZC_BLOCK_OPS + ZC_BLOCK_ARGS_MAX,

    /* Fields are loaded whole and then masked, so this much after a block must be readable. */
    ZC_BLOCK_SLACK = 64
};

/* For each of the four size codes of a field, its size in bytes: one in each nibble. */
enum {
    ZC_SIZES_TIME = 0x8320, /* The difference from the previous time, zigzag-coded. */
    ZC_SIZES_ID = 0x4210,
    ZC_SIZES_VALUE = 0x8420
};

ZC_HOT unsigned zc_field_size(unsigned sizes, unsigned code)
{
    return sizes >> (4 * code) & 15;
}

ZC_HOT uint64_t zc_field_max(unsigned size)
{
    static const uint64_t max[9] = {
        [1] = 0xff, [2] = 0xffff, [3] = 0xffffff, [4] = 0xffffffff, [8] = UINT64_MAX};
    return max[size];
}

ZC_HOT unsigned zc_time_size(unsigned op)
{
    return zc_field_size(ZC_SIZES_TIME, op & 3);
}

ZC_HOT unsigned zc_id_size(unsigned op)
{
    return zc_field_size(ZC_SIZES_ID, op >> 2 & 3);
}

ZC_HOT unsigned zc_value_size(unsigned op)
{
    return zc_field_size(ZC_SIZES_VALUE, op >> 4 & 3);
}

ZC_HOT enum zc_kind zc_op_kind(unsigned op)
{
    return (enum zc_kind)(op < ZC_OP_GENERAL ? op & 1 : op >> 8 & (ZC_EV_KINDS - 1));
}

/*
 * The op that most events of a kind fit. It is no part of the format: writers prefer it and readers
 * expect it, because with a constant op there are no sizes to work out.
 */
ZC_HOT unsigned zc_usual_op(enum zc_kind kind)
{
    const unsigned time16 = 1;
    const unsigned id8 = 1 << 2;
    const unsigned id16 = 2 << 2;
    const unsigned value32 = 2 << 4;
    const unsigned value64 = 3 << 4;
    unsigned op = ZC_OP_GENERAL | (unsigned)kind << 8;
    switch (kind) {
    case ZC_EV_ZONE_TEXT:
    case ZC_EV_ZONE_ARGUMENTS:
        return op | ZC_OP_TEXT;
    case ZC_EV_ZONE_VALUE:
        return op | value32;
    case ZC_EV_MESSAGE:
        return op | time16 | id8 | ZC_OP_TEXT;
    case ZC_EV_FIBER_ENTER:
    case ZC_EV_FRAME_MARK:
        return op | time16 | id16;
    case ZC_EV_FIBER_LEAVE:
        return op | time16;
    case ZC_EV_PLOT_INT:
    case ZC_EV_PLOT_FLOAT:
    case ZC_EV_COUNTER_INT:
    case ZC_EV_LOCK_WAIT ... ZC_EV_LOCK_RELEASE_SHARED:
        return op | time16 | id16 | value32;
    case ZC_EV_ALLOC:
        return op | time16 | id16 | value64 | ZC_OP_AUX;
    case ZC_EV_PLOT_DOUBLE:
    case ZC_EV_COUNTER_DOUBLE:
    case ZC_EV_ASYNC_BEGIN:
    case ZC_EV_ASYNC_END:
    case ZC_EV_FREE:
        return op | time16 | id16 | value64;
    default:
        return op;
    }
}

/* ---- Writing -------------------------------------------------------------------------------- */

/* The part of a writer that changes with each event. A tight loop works on a copy. */
struct zc_pen {
    uint16_t *op;
    uint8_t *arg;
    uint64_t time;
};

struct zc_writer {
    struct zc_pen pen;
    struct zc_block_header header; /* The caller keeps `type`, `number` and `events`. */
    uint16_t ops[ZC_BLOCK_OPS];
    uint8_t args[ZC_BLOCK_ARGS_MAX];
};

/* Starts an empty block. */
void zc_writer_reset(struct zc_writer *writer, enum zc_block_type type);

static inline size_t zc_writer_count(const struct zc_writer *writer)
{
    return (size_t)(writer->pen.op - writer->ops);
}

/* A writer that is not full has room for any one event, and for edges up to ZC_BLOCK_OPS. */
ZC_HOT bool zc_writer_full(const struct zc_writer *writer)
{
    return writer->pen.op == writer->ops + ZC_BLOCK_OPS ||
           writer->pen.arg >= writer->args + ZC_BLOCK_ARGS;
}

/* Copies the block to `to`, which has room for ZC_BLOCK_MAX. Returns its size. */
size_t zc_writer_copy(struct zc_writer *writer, uint8_t *to);

/* Appends the block to a buffer, and leaves ZC_BLOCK_SLACK of room after it. */
bool zc_writer_append(struct zc_writer *writer, struct zc_buffer *to);

/* The time must be at most ZC_EDGE_MAX_DELTA after the pen's, and the location below 2^16. */
ZC_HOT void zc_write_edge(struct zc_pen *pen, uint64_t time, size_t begin, uint32_t location)
{
    *pen->op++ = (uint16_t)(2 * (time - pen->time) + begin);
    zc_put16(pen->arg, (uint16_t)location);
    pen->arg += 2 * begin;
    pen->time = time;
}

ZC_HOT unsigned zc_size_code(unsigned sizes, uint64_t value)
{
    return (value != 0) + (value > zc_field_max(zc_field_size(sizes, 1))) +
           (value > zc_field_max(zc_field_size(sizes, 2)));
}

ZC_HOT uint8_t *zc_write_field(uint8_t *arg, unsigned size, uint64_t value)
{
    zc_put64(arg, value);
    return arg + size;
}

ZC_HOT void zc_write_general(struct zc_pen *pen, unsigned op, uint64_t zigzag, uint32_t id,
                             const struct zc_event *event)
{
    uint8_t *arg = pen->arg;
    *pen->op++ = (uint16_t)op;
    arg = zc_write_field(arg, zc_time_size(op), zigzag);
    arg = zc_write_field(arg, zc_id_size(op), id);
    arg = zc_write_field(arg, zc_value_size(op), event->value);
    if (op & ZC_OP_AUX)
        arg = zc_put32(arg, event->aux);
    if (op & ZC_OP_TEXT)
        arg = zc_copy(zc_put16(arg, (uint16_t)event->size), event->text, event->size);
    pen->arg = arg;
}

/* The `id` of an end or annotation is left out: repair has made it the innermost zone. */
ZC_HOT void zc_write_event(struct zc_pen *pen, const struct zc_event *event)
{
    bool names_zone = (event->kind != ZC_EV_ZONE_BEGIN && event->kind <= ZC_EV_ZONE_VALUE) ||
                      event->kind == ZC_EV_ZONE_ARGUMENTS;
    uint32_t id = names_zone ? 0 : event->id;
    uint64_t time = event->time ? event->time : pen->time;
    uint64_t delta = time - pen->time;
    if (event->kind <= ZC_EV_ZONE_BEGIN && delta <= ZC_EDGE_MAX_DELTA && id <= UINT16_MAX &&
        !event->aux) {
        zc_write_edge(pen, time, event->kind, id);
        return;
    }

    pen->time = time;
    uint64_t zigzag = delta << 1 ^ (0 - (delta >> 63));
    unsigned op = zc_usual_op(event->kind);
    if (zc_likely(zigzag <= zc_field_max(zc_time_size(op)) && id <= zc_field_max(zc_id_size(op)) &&
                  event->value <= zc_field_max(zc_value_size(op)) &&
                  (op & ZC_OP_AUX || !event->aux) && (op & ZC_OP_TEXT || !event->size))) {
        zc_write_general(pen, op, zigzag, id, event);
        return;
    }
    op = (op & 0xff00) | zc_size_code(ZC_SIZES_TIME, zigzag) | zc_size_code(ZC_SIZES_ID, id) << 2 |
         zc_size_code(ZC_SIZES_VALUE, event->value) << 4 | (event->aux ? ZC_OP_AUX : 0) |
         (event->size ? ZC_OP_TEXT : 0);
    zc_write_general(pen, op, zigzag, id, event);
}

/* ---- Reading -------------------------------------------------------------------------------- */

struct zc_reader {
    const uint8_t *op;
    const uint8_t *ops_end;
    const uint8_t *arg;
    const uint8_t *args_end;
    uint64_t time;
};

/*
 * Opens the block at the start of `size` bytes, which ZC_BLOCK_SLACK more must follow.
 * Returns the size of the block, or 0 if the bytes do not hold a whole one.
 */
size_t zc_reader_open(struct zc_reader *reader, struct zc_block_header *header,
                      const uint8_t *bytes, size_t size);

/* How many of the events left are not edges in their short form. */
size_t zc_reader_count_general(const struct zc_reader *reader);

ZC_HOT uint64_t zc_read_field(const uint8_t **arg, unsigned size)
{
    uint64_t value = zc_load64(*arg) & zc_field_max(size);
    *arg += size;
    return value;
}

/* Whether the reader has run past its arguments, which only a malformed block makes it do. */
ZC_HOT bool zc_reader_overran(const struct zc_reader *reader)
{
    return reader->arg > reader->args_end;
}

/* Whether there is an event to read, and if so its kind. */
ZC_HOT bool zc_peek_kind(const struct zc_reader *reader, enum zc_kind *kind)
{
    if (reader->op == reader->ops_end || zc_reader_overran(reader))
        return false;
    *kind = zc_op_kind(zc_load16(reader->op));
    return true;
}

ZC_HOT bool zc_read_general(struct zc_reader *reader, unsigned op, struct zc_event *event)
{
    const uint8_t *arg = reader->arg;
    uint64_t zigzag = zc_read_field(&arg, zc_time_size(op));
    event->time = reader->time += zigzag >> 1 ^ (0 - (zigzag & 1));
    event->id = (uint32_t)zc_read_field(&arg, zc_id_size(op));
    event->value = zc_read_field(&arg, zc_value_size(op));
    event->aux = op & ZC_OP_AUX ? (uint32_t)zc_read_field(&arg, 4) : 0;
    event->size = op & ZC_OP_TEXT ? (uint32_t)zc_read_field(&arg, 2) : 0;
    event->text = (const char *)arg;
    bool whole = reader->args_end - arg >= (ptrdiff_t)event->size;
    reader->op += 2;
    reader->arg = zc_likely(whole) ? arg + event->size : reader->args_end + 1;
    return whole;
}

/*
 * Reads the event that zc_peek_kind() found. One that has no time of its own gets the previous
 * event's. Returns false if the reader overran.
 */
ZC_HOT bool zc_read_kind(struct zc_reader *reader, enum zc_kind kind, struct zc_event *event)
{
    unsigned op = zc_load16(reader->op);
    if (kind <= ZC_EV_ZONE_BEGIN && zc_likely(op < ZC_OP_GENERAL)) {
        *event = (struct zc_event){.kind = kind,
                                   .id = kind == ZC_EV_ZONE_BEGIN ? zc_load16(reader->arg) : 0,
                                   .time = reader->time += op >> 1};
        reader->op += 2;
        reader->arg += 2 * (size_t)kind;
        return !zc_reader_overran(reader);
    }
    event->kind = kind;
    if (__builtin_constant_p(kind) && zc_likely(op == zc_usual_op(kind)))
        return zc_read_general(reader, zc_usual_op(kind), event);
    return zc_read_general(reader, op, event);
}

/* Those two steps. Returns false at the end of the block too. */
ZC_HOT bool zc_read_event(struct zc_reader *reader, struct zc_event *event)
{
    enum zc_kind kind;
    return zc_peek_kind(reader, &kind) && zc_read_kind(reader, kind, event);
}

#endif
