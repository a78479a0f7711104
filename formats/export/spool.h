/* Collects a binary writer's records, and passes them on in large pieces. */
#ifndef ZC_FORMATS_EXPORT_SPOOL_H
#define ZC_FORMATS_EXPORT_SPOOL_H

#include "formats/outlet.h"
#include "protocol/bytes.h"

enum {
    ZC_SPOOL_PIECE = 128 << 10,
    ZC_SPOOL_ROOM = 8 << 20 /* More than any record. Its pages are touched only by large ones. */
};

/* All zeros, with `out` set, is empty. */
struct zc_spool {
    struct zc_outlet out;
    size_t size;
    uint8_t bytes[ZC_SPOOL_PIECE + ZC_SPOOL_ROOM];
};

static inline void zc_spool_flush(struct zc_spool *spool)
{
    spool->out.write(spool->out.context, spool->bytes, spool->size);
    spool->size = 0;
}

/* Where the next record goes. zc_spool_commit() says where it ended. */
ZC_HOT uint8_t *zc_spool_room(struct zc_spool *spool)
{
    return spool->bytes + spool->size;
}

ZC_HOT void zc_spool_commit(struct zc_spool *spool, const uint8_t *end)
{
    spool->size = (size_t)(end - spool->bytes);
    if (zc_unlikely(spool->size >= ZC_SPOOL_PIECE))
        zc_spool_flush(spool);
}

#endif
