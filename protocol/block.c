#include "protocol/block.h"

void zc_writer_reset(struct zc_writer *writer, enum zc_block_type type)
{
    writer->pen.op = writer->ops;
    writer->pen.arg = writer->args;
    writer->header.type = (uint16_t)type;
    writer->header.time = writer->pen.time;
}

static size_t block_size(const struct zc_block_header *header)
{
    return sizeof *header + 2 * (size_t)header->op_count + header->args_size;
}

static void complete_header(struct zc_writer *writer)
{
    writer->header.op_count = (uint16_t)zc_writer_count(writer);
    writer->header.args_size = (uint32_t)(writer->pen.arg - writer->args);
}

size_t zc_writer_copy(struct zc_writer *writer, uint8_t *to)
{
    complete_header(writer);
    to = zc_put(to, &writer->header, sizeof writer->header);
    to = zc_put(to, writer->ops, 2 * (size_t)writer->header.op_count);
    zc_put(to, writer->args, writer->header.args_size);
    return block_size(&writer->header);
}

bool zc_writer_append(struct zc_writer *writer, struct zc_buffer *to)
{
    complete_header(writer);
    uint8_t *room = zc_buffer_reserve(to, block_size(&writer->header) + ZC_BLOCK_SLACK);
    if (room)
        to->size += zc_writer_copy(writer, room);
    return room != NULL;
}

size_t zc_reader_open(struct zc_reader *reader, struct zc_block_header *header,
                      const uint8_t *bytes, size_t size)
{
    if (size < sizeof *header)
        return 0;
    memcpy(header, bytes, sizeof *header);
    if (block_size(header) > size)
        return 0;
    reader->op = bytes + sizeof *header;
    reader->ops_end = reader->arg = reader->op + 2 * (size_t)header->op_count;
    reader->args_end = reader->arg + header->args_size;
    reader->time = header->time;
    return block_size(header);
}

size_t zc_reader_count_general(const struct zc_reader *reader)
{
    /* Four ops at a time, each adding to a 16-bit count of its own. */
    const uint64_t ones = 0x0001000100010001;
    uint64_t counts = 0;
    const uint8_t *op = reader->op;
    for (; reader->ops_end - op >= 8; op += 8)
        counts += zc_load64(op) >> 15 & ones;
    for (; op != reader->ops_end; op += 2)
        counts += zc_load16(op) >> 15;
    return counts * ones >> 48;
}
