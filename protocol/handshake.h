/* How a viewer opens a connection, and the queries that it sends afterwards. */
#ifndef ZC_PROTOCOL_HANDSHAKE_H
#define ZC_PROTOCOL_HANDSHAKE_H

#include "protocol/bytes.h"

#define ZC_HELLO_MAGIC "TracyPrf"

enum {
    ZC_HELLO_SIZE = 12, /* The magic, and the viewer's protocol as u32. */

    /* The protocol number of the native dialect. After the status, its stream is a recording. */
    ZC_PROTOCOL_NATIVE = 0x5a430001,

    /* The one byte that answers a hello. */
    ZC_STATUS_ACCEPTED = 1,
    ZC_STATUS_UNKNOWN_PROTOCOL = 2,
    ZC_STATUS_BUSY = 3,

    ZC_QUERY_SIZE = 13 /* Kind (u8), key (u64), extra (u32). */
};

enum zc_query_kind {
    ZC_QUERY_TERMINATE, /* The viewer is closing. */
    ZC_QUERY_STRING,
    ZC_QUERY_THREAD_NAME,
    ZC_QUERY_LOCATION,
    ZC_QUERY_PLOT_NAME,
    ZC_QUERY_FRAME_NAME,
    ZC_QUERY_PARAMETER,
    ZC_QUERY_FIBER_NAME,
    ZC_QUERY_EXTERNAL_NAME,
    ZC_QUERY_DISCONNECT, /* The viewer asks for what there is so far, and then an orderly end. */
    ZC_QUERY_STACK_FRAME,
    ZC_QUERY_SYMBOL,
    ZC_QUERY_SYMBOL_CODE,
    ZC_QUERY_SOURCE_CODE,
    ZC_QUERY_TRANSFER,
    ZC_QUERY_TRANSFER_PART,
    ZC_QUERY_KINDS
};

struct zc_query {
    uint8_t kind;
    uint64_t key; /* Chosen by the peer: look it up, never dereference it. */
    uint32_t extra;
};

static inline void zc_hello_encode(uint8_t hello[ZC_HELLO_SIZE], uint32_t protocol)
{
    zc_put32(zc_put(hello, ZC_HELLO_MAGIC, 8), protocol);
}

static inline void zc_query_encode(uint8_t bytes[ZC_QUERY_SIZE], struct zc_query query)
{
    zc_put32(zc_put64(zc_put8(bytes, query.kind), query.key), query.extra);
}

static inline struct zc_query zc_query_decode(const uint8_t bytes[ZC_QUERY_SIZE])
{
    return (struct zc_query){bytes[0], zc_load64(bytes + 1), zc_load32(bytes + 9)};
}

#endif
