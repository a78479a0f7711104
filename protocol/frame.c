#include "protocol/frame.h"

#include "protocol/packing.h"

#include <errno.h>
#include <lz4.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

_Static_assert(ZC_FRAME_MAX - ZC_FRAME_HEADER_SIZE >= LZ4_COMPRESSBOUND(ZC_FRAME_RAW_MAX), "");
_Static_assert((int)ZC_BLOCK_MAX <= (int)ZC_FRAME_RAW_MAX, "any block fits a frame");

enum {
    /* Packing so few events takes no time to speak of, whatever they are. */
    SMALL = 32 << 10,

    /* For the large frames of a program that is flat out: a third less time, an eighth more room.
     */
    HASTE = 16
};

size_t zc_frame_fit(const uint8_t *blocks, size_t size)
{
    size_t enough = zc_has_long_zones(blocks, size) ? ZC_PACKING_MAX : ZC_FRAME_RAW_MAX;
    struct zc_reader reader;
    struct zc_block_header header;
    size_t taken = 0;
    for (size_t next; (next = zc_reader_open(&reader, &header, blocks + taken, size - taken)) &&
                      (!taken || taken + next <= enough);)
        taken += next;
    return taken;
}

static uint32_t checksum(const uint8_t *frame, size_t payload_size)
{
    return (uint32_t)XXH3_64bits_withSeed(frame + ZC_FRAME_HEADER_SIZE, payload_size,
                                          zc_load64(frame + 4));
}

void zc_frame_write_header(struct zc_buffer *out)
{
    uint8_t header[ZC_RECORDING_HEADER_SIZE];
    zc_put32(zc_put(header, ZC_RECORDING_MAGIC, 8), ZC_RECORDING_VERSION);
    zc_buffer_append(out, header, sizeof header);
}

void zc_frame_write(struct zc_buffer *out, const uint8_t *blocks, size_t size)
{
    int bound = LZ4_compressBound((int)size);
    bool packs = size <= SMALL || (size <= ZC_PACKING_MAX && zc_has_long_zones(blocks, size));
    size_t room_to_pack = packs ? ZC_PACKING_ROOM * size : 0;
    uint8_t *frame = zc_buffer_reserve(out, ZC_FRAME_HEADER_SIZE + (size_t)bound + room_to_pack);
    if (!frame)
        return;
    uint8_t *packed = frame + ZC_FRAME_HEADER_SIZE + bound;
    size_t packed_size = packs ? zc_pack(packed, blocks, size) : 0;
    if (packed_size) {
        blocks = packed;
        size = packed_size;
    }
    uint32_t payload_size =
        (uint32_t)LZ4_compress_fast((const char *)blocks, (char *)frame + ZC_FRAME_HEADER_SIZE,
                                    (int)size, bound, size > ZC_PACKING_MAX ? HASTE : 1);
    uint8_t *sum = zc_put32(zc_put32(zc_put32(frame, ZC_FRAME_MARKER), payload_size),
                            (uint32_t)size | (packed_size ? ZC_FRAME_PACKED : 0));
    zc_put32(sum, checksum(frame, payload_size));
    out->size += ZC_FRAME_HEADER_SIZE + payload_size;
}

int zc_frame_read(const uint8_t *bytes, size_t size, uint8_t *raw, size_t *raw_size)
{
    if (size < ZC_FRAME_HEADER_SIZE)
        return 0;
    uint32_t payload_size = zc_load32(bytes + 4);
    if (zc_load32(bytes) != ZC_FRAME_MARKER || payload_size > ZC_FRAME_MAX - ZC_FRAME_HEADER_SIZE)
        return -EBADMSG;
    if (size < ZC_FRAME_HEADER_SIZE + payload_size)
        return 0;
    if (zc_load32(bytes + 12) != checksum(bytes, payload_size))
        return -EBADMSG;

    uint8_t packed[ZC_PACKING_MAX];
    uint32_t flag = zc_load32(bytes + 8) & ZC_FRAME_PACKED;
    int decoded = LZ4_decompress_safe((const char *)bytes + ZC_FRAME_HEADER_SIZE,
                                      (char *)(flag ? packed : raw), (int)payload_size,
                                      flag ? ZC_PACKING_MAX : ZC_FRAME_RAW_MAX);
    if (decoded < 0 || ((uint32_t)decoded | flag) != zc_load32(bytes + 8))
        return -EBADMSG;
    *raw_size = flag ? zc_unpack(raw, ZC_FRAME_RAW_MAX, packed, (size_t)decoded) : (size_t)decoded;
    if (flag && !*raw_size)
        return -EBADMSG;
    return (int)(ZC_FRAME_HEADER_SIZE + payload_size);
}
