/*
 * A denser form of a few blocks. LZ4 finds little in the small frames of a quiet program, or among
 * zones that are too long for an edge's 16 bits.
 *
 * It is two u16 sizes and three streams, so that what repeats is apart from what does not:
 *
 *   codes      1 to 4 bytes each: 2 bits of tag, 2 bits of size less 1, and a number
 *   shapes     Each block's header and each begin's location, as LEB128; other events' ops
 *   arguments  Those of the other events, as they were
 */
#ifndef ZC_PROTOCOL_PACKING_H
#define ZC_PROTOCOL_PACKING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    ZC_PACKING_MAX = UINT16_MAX, /* Of blocks. */
    ZC_PACKING_ROOM = 8          /* Times their size, is the room that packing them needs. */
};

/* Whether many of the first block's events are the begins and ends of long zones. */
bool zc_has_long_zones(const uint8_t *blocks, size_t size);

/* Returns the packed size, or 0 if these are not whole blocks that it can make smaller.
 */
size_t zc_pack(uint8_t *packed, const uint8_t *blocks, size_t size);

/* Gives blocks with the same events. Returns their size, or 0 if the input is bad or too much. */
size_t zc_unpack(uint8_t *blocks, size_t capacity, const uint8_t *packed, size_t size);

#endif
