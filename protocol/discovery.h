/* The datagram with which a program appears in a viewer's list. All Tracy versions share it. */
#ifndef ZC_PROTOCOL_DISCOVERY_H
#define ZC_PROTOCOL_DISCOVERY_H

#include "protocol/bytes.h"

#include <stdbool.h>

enum {
    ZC_DISCOVERY_PORT = 8086,
    ZC_ANNOUNCEMENT_MAX = 84
};

struct zc_announcement {
    uint16_t port; /* With the sender's address, this identifies the entry. */
    uint32_t protocol;
    uint64_t pid;
    int32_t age;   /* In seconds. A negative one withdraws the entry. */
    char name[64]; /* Terminated, but otherwise any bytes. */
};

/* Returns the size. */
size_t zc_announcement_encode(uint8_t bytes[ZC_ANNOUNCEMENT_MAX],
                              const struct zc_announcement *announcement);

/* Returns whether the datagram is one, and writes *out only then. */
bool zc_announcement_decode(struct zc_announcement *out, const uint8_t *bytes, size_t size);

#endif
