/* Packs Tracy's records into its length-prefixed, linked LZ4 blocks. */
#ifndef ZC_PROTOCOL_TRACY_WIRE_H
#define ZC_PROTOCOL_TRACY_WIRE_H

#include "protocol/buffer.h"
#include "protocol/bytes.h"
#include "protocol/event.h"

#include <lz4.h>

enum {
    ZC_WIRE_WINDOW = 64 << 10,
    ZC_WIRE_BLOCK = 64 << 10,             /* A block ends with the event that passes this. */
    ZC_WIRE_EVENT_MAX = ZC_TEXT_MAX + 128 /* All the records of one event or answer. */
};

struct zc_wire {
    uint8_t *at; /* Where the next record goes. */
    uint8_t *block;
    struct zc_buffer *out;
    LZ4_stream_t lz4;
    uint8_t raw[ZC_WIRE_WINDOW + 4 * ZC_WIRE_BLOCK + ZC_WIRE_EVENT_MAX];
};

void zc_wire_init(struct zc_wire *wire, struct zc_buffer *out);

/* Ends the block, if it has anything in it. */
void zc_wire_flush(struct zc_wire *wire);

/* Takes the records up to `end`. Afterwards there is room for ZC_WIRE_EVENT_MAX at wire->at. */
ZC_HOT void zc_wire_advance(struct zc_wire *wire, uint8_t *end)
{
    wire->at = end;
    if (zc_unlikely(end >= wire->block + ZC_WIRE_BLOCK))
        zc_wire_flush(wire);
}

#endif
