/* Unaligned little-endian loads and stores. A store returns the address after it. */
#ifndef ZC_PROTOCOL_BYTES_H
#define ZC_PROTOCOL_BYTES_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "both platforms are little-endian");

#define ZC_HOT static inline __attribute__((always_inline))
#define zc_likely(condition) __builtin_expect(!!(condition), 1)
#define zc_unlikely(condition) __builtin_expect(!!(condition), 0)
#define ZC_COUNT(array) (sizeof(array) / sizeof((array)[0]))

ZC_HOT uint64_t zc_min(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

ZC_HOT uint64_t zc_max(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

ZC_HOT uint8_t *zc_put(uint8_t *at, const void *bytes, size_t size)
{
    memcpy(at, bytes, size);
    return at + size;
}

#define ZC_ACCESSORS(bits)                                          \
    ZC_HOT uint##bits##_t zc_load##bits(const void *at)             \
    {                                                               \
        uint##bits##_t value;                                       \
        memcpy(&value, at, sizeof value);                           \
        return value;                                               \
    }                                                               \
    ZC_HOT uint8_t *zc_put##bits(uint8_t *at, uint##bits##_t value) \
    {                                                               \
        return zc_put(at, &value, sizeof value);                    \
    }

ZC_ACCESSORS(8)
ZC_ACCESSORS(16)
ZC_ACCESSORS(32)
ZC_ACCESSORS(64)

#endif
