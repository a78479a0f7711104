#include "protocol/packing.h"

#include "protocol/block.h"

/* The numbers are part of the recording format. */
enum tag {
    TAG_END, /* The number is the nanoseconds since the previous event, as for the next. */
    TAG_BEGIN,
    TAG_EARLIER, /* The nanoseconds before it << 1 | whether this is a begin */
    TAG_OTHERS   /* How many other events follow. */
};

enum {
    NUMBER_LIMIT = 1 << 28,
    SAMPLE_OPS = 512,
    SIZES_SIZE = 4,
    HEADER_SIZE = sizeof(struct zc_block_header),
    EDGE_ARGUMENTS_MAX = 8 + 4
};

/* Bytes that are being read. Reading past the end gives zeros, and is remembered. */
struct input {
    const uint8_t *at;
    const uint8_t *end;
    bool overran;
};

ZC_HOT bool has(struct input *input, size_t size)
{
    input->overran |= (size_t)(input->end - input->at) < size;
    return !input->overran;
}

ZC_HOT uint64_t read_number(struct input *input, unsigned size)
{
    uint64_t number = 0;
    if (!has(input, size))
        return 0;
    for (unsigned i = 0; i < size; i++)
        number |= (uint64_t)*input->at++ << 8 * i;
    return number;
}

/* Moves past the arguments of any op. */
static void skip_arguments(struct input *input, unsigned op)
{
    size_t size = zc_time_size(op) + zc_id_size(op) + zc_value_size(op) + (op & ZC_OP_AUX ? 4 : 0);
    input->at += has(input, size) ? size : 0;
    size = op & ZC_OP_TEXT ? read_number(input, 2) : 0;
    input->at += has(input, size) ? size : 0;
}

/* ---- Packing -------------------------------------------------------------------------------- */

struct packer {
    uint8_t *codes;
    uint8_t *shapes;
    uint8_t *arguments;
    uint32_t others; /* Since the last code. */
};

ZC_HOT void write_code(struct packer *packer, enum tag tag, uint32_t number)
{
    unsigned more = (number >= 1 << 4) + (number >= 1 << 12) + (number >= 1 << 20);
    zc_put32(packer->codes, number << 4 | more << 2 | tag);
    packer->codes += 1 + more;
}

ZC_HOT void write_leb128(struct packer *packer, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        *packer->shapes++ = (uint8_t)(number | 0x80);
    *packer->shapes++ = (uint8_t)number;
}

ZC_HOT void count_others(struct packer *packer)
{
    if (packer->others)
        write_code(packer, TAG_OTHERS, packer->others);
    packer->others = 0;
}

ZC_HOT void pack_edge(struct packer *packer, unsigned begin, uint32_t zigzag, uint64_t location)
{
    count_others(packer);
    if (zigzag & 1)
        write_code(packer, TAG_EARLIER, (zigzag & ~1U) | begin);
    else
        write_code(packer, begin ? TAG_BEGIN : TAG_END, zigzag >> 1);
    if (begin)
        write_leb128(packer, location);
}

static void pack_general(struct packer *packer, unsigned op, struct input *arguments)
{
    const unsigned time_bits = 3;
    const unsigned id_bits = 3 << 2;
    struct input start = *arguments;
    if ((op & ~time_bits) == ZC_OP_GENERAL ||
        (op & ~(time_bits | id_bits)) == (ZC_OP_GENERAL | ZC_EV_ZONE_BEGIN << 8)) {
        uint64_t zigzag = read_number(arguments, zc_time_size(op));
        uint64_t location = read_number(arguments, zc_id_size(op));
        if (zigzag < NUMBER_LIMIT) {
            pack_edge(packer, zc_op_kind(op), (uint32_t)zigzag, location);
            return;
        }
        *arguments = start;
    }
    skip_arguments(arguments, op);
    packer->others++;
    packer->shapes = zc_put16(packer->shapes, (uint16_t)op);
    packer->arguments = zc_put(packer->arguments, start.at, (size_t)(arguments->at - start.at));
}

static bool pack_block(struct packer *packer, const struct zc_block_header *header,
                       const struct zc_reader *reader)
{
    const uint64_t fields[] = {header->op_count, header->type, header->number, header->events,
                               header->time};
    for (size_t i = 0; i < ZC_COUNT(fields); i++)
        write_leb128(packer, fields[i]);

    struct input arguments = {reader->arg, reader->args_end, false};
    for (const uint8_t *at = reader->op; at != reader->ops_end; at += 2) {
        unsigned op = zc_load16(at);
        if (op < ZC_OP_GENERAL)
            pack_edge(packer, op & 1, op & ~1U, op & 1 ? read_number(&arguments, 2) : 0);
        else
            pack_general(packer, op, &arguments);
    }
    count_others(packer);
    return !arguments.overran && arguments.at == arguments.end;
}

bool zc_has_long_zones(const uint8_t *blocks, size_t size)
{
    struct zc_block_header header;
    struct zc_reader reader;
    if (!zc_reader_open(&reader, &header, blocks, size))
        return false;
    size_t sample = zc_min(header.op_count, SAMPLE_OPS);
    size_t count = 0;
    for (size_t i = 0; i < sample; i++)
        count += zc_load16(reader.op + 2 * i) >> 9 == ZC_OP_GENERAL >> 9;
    return 8 * count > sample;
}

/* Nothing in a block more than doubles in any one stream, even where its arguments run out. */
size_t zc_pack(uint8_t *packed, const uint8_t *blocks, size_t size)
{
    if (size < HEADER_SIZE || size > ZC_PACKING_MAX)
        return 0;
    const struct packer start = {packed + SIZES_SIZE, packed + 3 * size, packed + 6 * size, 0};
    struct packer packer = start;
    for (size_t at = 0; at < size;) {
        struct zc_block_header header;
        struct zc_reader reader;
        size_t block_size = zc_reader_open(&reader, &header, blocks + at, size - at);
        if (!block_size || !pack_block(&packer, &header, &reader))
            return 0;
        at += block_size;
    }

    size_t codes = (size_t)(packer.codes - start.codes);
    size_t shapes = (size_t)(packer.shapes - start.shapes);
    size_t arguments = (size_t)(packer.arguments - start.arguments);
    size_t total = SIZES_SIZE + codes + shapes + arguments;
    if (total >= size)
        return 0;
    zc_put16(zc_put16(packed, (uint16_t)codes), (uint16_t)shapes);
    zc_put(zc_put(packer.codes, start.shapes, shapes), start.arguments, arguments);
    return total;
}

/* ---- Unpacking ------------------------------------------------------------------------------ */

struct unpacker {
    struct input codes;
    struct input shapes;
    struct input arguments;
    uint8_t *op;
    uint8_t *arg;
    const uint8_t *end;
};

ZC_HOT uint64_t read_leb128(struct input *input)
{
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint64_t byte = read_number(input, 1);
        number |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            break;
    }
    return number;
}

ZC_HOT bool unpack_edge(struct unpacker *unpacker, unsigned begin, uint32_t zigzag)
{
    uint32_t location = begin ? (uint32_t)read_leb128(&unpacker->shapes) : 0;
    if (unpacker->end - unpacker->arg < 2 * EDGE_ARGUMENTS_MAX)
        return false;
    unsigned op = zigzag | begin;
    if (!(zigzag & 1) && zigzag >> 1 <= ZC_EDGE_MAX_DELTA && location <= UINT16_MAX) {
        unpacker->arg = zc_write_field(unpacker->arg, 2 * begin, location);
    } else {
        op = ZC_OP_GENERAL | begin << 8 | zc_size_code(ZC_SIZES_TIME, zigzag) |
             zc_size_code(ZC_SIZES_ID, location) << 2;
        unpacker->arg = zc_write_field(unpacker->arg, zc_time_size(op), zigzag);
        unpacker->arg = zc_write_field(unpacker->arg, zc_id_size(op), location);
    }
    unpacker->op = zc_put16(unpacker->op, (uint16_t)op);
    return true;
}

static bool unpack_others(struct unpacker *unpacker, size_t count)
{
    const uint8_t *start = unpacker->arguments.at;
    for (; count; count--) {
        unsigned op = (unsigned)read_number(&unpacker->shapes, 2) | ZC_OP_GENERAL;
        skip_arguments(&unpacker->arguments, op);
        unpacker->op = zc_put16(unpacker->op, (uint16_t)op);
    }
    ptrdiff_t size = unpacker->arguments.at - start;
    if (unpacker->end - unpacker->arg < size)
        return false;
    unpacker->arg = zc_put(unpacker->arg, start, (size_t)size);
    return true;
}

static bool unpack_events(struct unpacker *unpacker, size_t left)
{
    while (left && has(&unpacker->codes, 1)) {
        uint32_t code = (uint32_t)read_number(&unpacker->codes, 1 + (*unpacker->codes.at >> 2 & 3));
        uint32_t number = code >> 4;
        enum tag tag = code & 3;
        bool good;
        if (tag == TAG_OTHERS)
            good = number <= left && unpack_others(unpacker, number);
        else if (tag == TAG_EARLIER)
            good = unpack_edge(unpacker, number & 1, number | 1);
        else
            good = unpack_edge(unpacker, tag == TAG_BEGIN, number << 1);
        if (!good)
            return false;
        left -= tag == TAG_OTHERS ? number : 1;
    }
    return !unpacker->codes.overran && !unpacker->shapes.overran && !unpacker->arguments.overran;
}

/* The block goes to `arg`, which is left after it. */
static bool unpack_block(struct unpacker *unpacker)
{
    struct zc_block_header header = {.op_count = (uint16_t)read_leb128(&unpacker->shapes)};
    header.type = (uint16_t)read_leb128(&unpacker->shapes);
    header.number = read_leb128(&unpacker->shapes);
    header.events = read_leb128(&unpacker->shapes);
    header.time = read_leb128(&unpacker->shapes);

    uint8_t *block = unpacker->arg;
    if (unpacker->end - block < HEADER_SIZE + 2 * (ptrdiff_t)header.op_count)
        return false;
    unpacker->op = block + HEADER_SIZE;
    const uint8_t *arguments = unpacker->arg = unpacker->op + 2 * (size_t)header.op_count;
    if (!unpack_events(unpacker, header.op_count))
        return false;
    header.args_size = (uint32_t)(unpacker->arg - arguments);
    memcpy(block, &header, sizeof header);
    return true;
}

size_t zc_unpack(uint8_t *blocks, size_t capacity, const uint8_t *packed, size_t size)
{
    if (size < SIZES_SIZE || size < SIZES_SIZE + (size_t)zc_load16(packed) + zc_load16(packed + 2))
        return 0;
    const uint8_t *shapes = packed + SIZES_SIZE + zc_load16(packed);
    const uint8_t *arguments = shapes + zc_load16(packed + 2);
    struct unpacker unpacker = {
        .codes = {packed + SIZES_SIZE, shapes, false},
        .shapes = {shapes, arguments, false},
        .arguments = {arguments, packed + size, false},
        .arg = blocks,
        .end = blocks + capacity,
    };
    while (unpacker.shapes.at != unpacker.shapes.end) {
        if (!unpack_block(&unpacker))
            return 0;
    }
    return (size_t)(unpacker.arg - blocks);
}
