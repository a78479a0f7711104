/*
 * Typed arguments, packed one after another in an event's text. Each is a u32, its name's string
 * handle << 8 | its type, and then its value: 0, 4 or 8 bytes, or a u16 size and that many.
 */
#ifndef ZC_PROTOCOL_ARGUMENTS_H
#define ZC_PROTOCOL_ARGUMENTS_H

#include "protocol/text.h"

#include <stdbool.h>

/* The numbers are FXT's, and part of the recording format. */
enum zc_argument_type {
    ZC_ARGUMENT_NULL,
    ZC_ARGUMENT_INT32,
    ZC_ARGUMENT_UINT32,
    ZC_ARGUMENT_INT64,
    ZC_ARGUMENT_UINT64,
    ZC_ARGUMENT_DOUBLE,
    ZC_ARGUMENT_STRING,
    ZC_ARGUMENT_POINTER,
    ZC_ARGUMENT_KOID,
    ZC_ARGUMENT_BOOL,
    ZC_ARGUMENT_BLOB,
    ZC_ARGUMENT_TYPES
};

struct zc_argument {
    enum zc_argument_type type;
    uint32_t name;
    uint64_t value;      /* A signed one is sign-extended, and a double is its bits. */
    struct zc_text text; /* Of a string or a blob. */
};

ZC_HOT bool zc_argument_has_text(enum zc_argument_type type)
{
    return type == ZC_ARGUMENT_STRING || type == ZC_ARGUMENT_BLOB;
}

/* The bytes that an argument of this type takes, without its text. */
ZC_HOT size_t zc_argument_size(enum zc_argument_type type)
{
    static const uint8_t sizes[ZC_ARGUMENT_TYPES] = {4, 8, 8, 12, 12, 12, 6, 12, 12, 8, 6};
    return sizes[type];
}

/* zc_copy(), for the texts of arguments, which are often shorter still. */
ZC_HOT uint8_t *zc_copy_short(uint8_t *at, const void *bytes, size_t size)
{
    const uint8_t *from = bytes;
    if (size < 4 || size >= 16)
        return zc_copy(at, bytes, size);
    size_t second = size / 8 * 4;
    memcpy(at, from, 4);
    memcpy(at + second, from + second, 4);
    memcpy(at + size - 4 - second, from + size - 4 - second, 4);
    memcpy(at + size - 4, from + size - 4, 4);
    return at + size;
}

/* Returns the end of what it wrote. The text must be of at most UINT16_MAX bytes. */
ZC_HOT uint8_t *zc_argument_pack(uint8_t *at, const struct zc_argument *argument)
{
    at = zc_put32(at, argument->name << 8 | argument->type);
    if (zc_argument_has_text(argument->type)) {
        at = zc_put16(at, (uint16_t)argument->text.size);
        zc_copy(at, argument->text.data, argument->text.size);
        return at + argument->text.size;
    }
    if (zc_argument_size(argument->type) == 12)
        return zc_put64(at, argument->value);
    return argument->type ? zc_put32(at, (uint32_t)argument->value) : at;
}

/* Takes the first argument off `packed`, which may be anything. Returns false if there is none. */
ZC_HOT bool zc_argument_unpack(struct zc_text *packed, struct zc_argument *argument)
{
    if (packed->size < 4 || (uint8_t)*packed->data >= ZC_ARGUMENT_TYPES)
        return false;
    uint32_t head = zc_load32(packed->data);
    const char *value = packed->data + 4;
    *argument = (struct zc_argument){(enum zc_argument_type)(head & 0xff), head >> 8, 0, {"", 0}};
    size_t size = zc_argument_size(argument->type);
    if (size > packed->size)
        return false;

    if (zc_argument_has_text(argument->type))
        argument->text = (struct zc_text){value + 2, zc_load16(value)};
    else if (argument->type == ZC_ARGUMENT_INT32)
        argument->value = (uint64_t)(int32_t)zc_load32(value);
    else if (argument->type)
        argument->value = size == 12 ? zc_load64(value) : zc_load32(value);
    size += argument->text.size;
    if (size > packed->size)
        return false;
    *packed = (struct zc_text){packed->data + size, packed->size - size};
    return true;
}

#endif
