#include "protocol/tracy/wire.h"

_Static_assert(ZC_WIRE_BLOCK + ZC_WIRE_EVENT_MAX <= 262144, "the viewer's limit for a block");

void zc_wire_init(struct zc_wire *wire, struct zc_buffer *out)
{
    wire->at = wire->block = wire->raw;
    wire->out = out;
    LZ4_initStream(&wire->lz4, sizeof wire->lz4);
}

void zc_wire_flush(struct zc_wire *wire)
{
    int size = (int)(wire->at - wire->block);
    if (!size)
        return;
    int bound = LZ4_compressBound(size);
    uint8_t *room = zc_buffer_reserve(wire->out, sizeof(uint32_t) + (size_t)bound);
    if (room) {
        int packed = LZ4_compress_fast_continue(&wire->lz4, (const char *)wire->block,
                                                (char *)room + sizeof(uint32_t), size, bound, 1);
        zc_put32(room, (uint32_t)packed);
        wire->out->size += sizeof(uint32_t) + (size_t)packed;
    }

    /* LZ4 is fastest when its window lies right before the block, so the window moves too. */
    if (wire->raw + sizeof wire->raw - wire->at < ZC_WIRE_BLOCK + ZC_WIRE_EVENT_MAX)
        wire->at = wire->raw + LZ4_saveDict(&wire->lz4, (char *)wire->raw, ZC_WIRE_WINDOW);
    wire->block = wire->at;
}
