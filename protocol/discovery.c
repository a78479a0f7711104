#include "protocol/discovery.h"

enum {
    FORMAT = 3,
    NAME_AT = 20
};

size_t zc_announcement_encode(uint8_t bytes[ZC_ANNOUNCEMENT_MAX],
                              const struct zc_announcement *announcement)
{
    uint8_t *at = zc_put16(zc_put16(bytes, FORMAT), announcement->port);
    at = zc_put64(zc_put32(at, announcement->protocol), announcement->pid);
    at = zc_put32(at, (uint32_t)announcement->age);
    at = zc_put(at, announcement->name, strnlen(announcement->name, sizeof announcement->name - 1));
    return (size_t)(zc_put8(at, 0) - bytes);
}

bool zc_announcement_decode(struct zc_announcement *out, const uint8_t *bytes, size_t size)
{
    if (size <= NAME_AT || size > ZC_ANNOUNCEMENT_MAX || zc_load16(bytes) != FORMAT)
        return false;
    const uint8_t *end = memchr(bytes + NAME_AT, 0, size - NAME_AT);
    if (!end)
        return false;
    *out = (struct zc_announcement){
        .port = zc_load16(bytes + 2),
        .protocol = zc_load32(bytes + 4),
        .pid = zc_load64(bytes + 8),
        .age = (int32_t)zc_load32(bytes + 16),
    };
    memcpy(out->name, bytes + NAME_AT, (size_t)(end - bytes) - NAME_AT);
    return true;
}
