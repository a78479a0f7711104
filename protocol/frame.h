/*
 * The container that the native dialect and recordings share: a header, then frames.
 *
 * A frame is a marker, the size of its payload, the size that it decodes to, a checksum of those
 * sizes and the payload (four u32), and the payload: one LZ4 block of whole native blocks, which
 * are as in packing.h if ZC_FRAME_PACKED is added to the second size.
 */
#ifndef ZC_PROTOCOL_FRAME_H
#define ZC_PROTOCOL_FRAME_H

#include "protocol/block.h"

#define ZC_RECORDING_MAGIC "\x89ZCAST\r\n"

enum {
    ZC_RECORDING_VERSION = 1,
    ZC_RECORDING_HEADER_SIZE = 12, /* The magic, and the version as u32. */

    ZC_FRAME_MARKER = 0x4d52465a, /* "ZFRM" */
    ZC_FRAME_PACKED = 1 << 30,
    ZC_FRAME_HEADER_SIZE = 16,
    ZC_FRAME_RAW_MAX = 256 << 10,
    ZC_FRAME_MAX = ZC_FRAME_HEADER_SIZE + ZC_FRAME_RAW_MAX + ZC_FRAME_RAW_MAX / 255 + 16
};

/* The size of as many of the blocks as are best put in one frame: one or more. */
size_t zc_frame_fit(const uint8_t *blocks, size_t size);

/* These set out->failed if out of memory. A frame holds 1 to ZC_FRAME_RAW_MAX bytes of blocks. */
void zc_frame_write_header(struct zc_buffer *out);
void zc_frame_write(struct zc_buffer *out, const uint8_t *blocks, size_t size);

/* The size of a frame that is known to be good, from its header. */
static inline size_t zc_frame_size(const uint8_t *frame)
{
    return ZC_FRAME_HEADER_SIZE + (size_t)zc_load32(frame + 4);
}

/*
 * Decodes the frame at the start of `bytes` into `raw`, which has room for ZC_FRAME_RAW_MAX.
 * Returns the size of the frame, 0 if the bytes are only the start of one, or -EBADMSG.
 */
int zc_frame_read(const uint8_t *bytes, size_t size, uint8_t *raw, size_t *raw_size);

#endif
