#include "protocol/frame.h"

#include <errno.h>
#include <lz4.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

_Static_assert(ZC_FRAME_MAX - ZC_FRAME_HEADER_SIZE >= LZ4_COMPRESSBOUND(ZC_FRAME_RAW_MAX), "");
_Static_assert((int)ZC_BLOCK_MAX <= (int)ZC_FRAME_RAW_MAX, "any block fits a frame");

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
    uint8_t *frame = zc_buffer_reserve(out, ZC_FRAME_HEADER_SIZE + (size_t)bound);
    if (!frame)
        return;
    uint32_t payload_size = (uint32_t)LZ4_compress_default(
        (const char *)blocks, (char *)frame + ZC_FRAME_HEADER_SIZE, (int)size, bound);
    uint8_t *sum =
        zc_put32(zc_put32(zc_put32(frame, ZC_FRAME_MARKER), payload_size), (uint32_t)size);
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

    int decoded = LZ4_decompress_safe((const char *)bytes + ZC_FRAME_HEADER_SIZE, (char *)raw,
                                      (int)payload_size, ZC_FRAME_RAW_MAX);
    if (decoded < 0 || (uint32_t)decoded != zc_load32(bytes + 8))
        return -EBADMSG;
    *raw_size = (size_t)decoded;
    return (int)(ZC_FRAME_HEADER_SIZE + payload_size);
}
