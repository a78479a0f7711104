/* Unaligned little-endian loads and stores. A store returns the address after it. */
#ifndef ZC_PROTOCOL_BYTES_H
#define ZC_PROTOCOL_BYTES_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "both platforms are little-endian");

/* With a sanitizer's checks, the hot loops would take minutes to compile if all were inlined. */
#ifdef ZC_SANITIZED
#define ZC_HOT static inline
#else
#define ZC_HOT static inline __attribute__((always_inline))
#endif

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

/* The same for a size that varies. Texts are mostly short, and a call spills registers. */
ZC_HOT uint8_t *zc_copy(uint8_t *at, const void *bytes, size_t size)
{
    const uint8_t *from = bytes;
    if (size >= 16 && size <= 64) {
        size_t second = zc_min(16, size - 16);
        memcpy(at, from, 16);
        memcpy(at + second, from + second, 16);
        memcpy(at + size - 16 - second, from + size - 16 - second, 16);
        memcpy(at + size - 16, from + size - 16, 16);
    } else if (size) {
        memcpy(at, from, size);
    }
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
