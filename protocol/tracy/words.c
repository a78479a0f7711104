#include "protocol/tracy/words.h"

#include "protocol/arguments.h"

#include <math.h>
#include <stdio.h>

enum {
    EIGHT_DIGITS = 100000000,
    BLOB_BYTES_SHOWN = 32
};

static const uint64_t ZEROS = 0x3030303030303030;
static const char HEX[] = "0123456789abcdef";

/* A digit in each byte, the first in the lowest. Each step halves every field at once. */
ZC_HOT uint64_t spread_digits(uint32_t value)
{
    uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    uint64_t hundreds = fours * 10486 >> 20 & 0x0000007f0000007f;
    uint64_t twos = (fours - 100 * hundreds) << 16 | hundreds;
    uint64_t tens = twos * 103 >> 10 & 0x000f000f000f000f;
    return (twos - 10 * tens) << 8 | tens;
}

ZC_HOT uint8_t *put_short_decimal(uint8_t *at, uint32_t value)
{
    uint64_t digits = spread_digits(value);
    unsigned leading_zeros = (unsigned)__builtin_ctzll(digits | 1ULL << 56) / 8;
    return zc_put64(at, (digits | ZEROS) >> 8 * leading_zeros) - leading_zeros;
}

uint8_t *zc_put_decimal(uint8_t *at, uint64_t value)
{
    uint32_t groups[2];
    size_t count = 0;
    for (; value >= EIGHT_DIGITS; value /= EIGHT_DIGITS)
        groups[count++] = (uint32_t)(value % EIGHT_DIGITS);
    at = put_short_decimal(at, (uint32_t)value);
    while (count)
        at = zc_put64(at, spread_digits(groups[--count]) | ZEROS);
    return at;
}

ZC_HOT uint8_t *put_unsigned(uint8_t *at, uint64_t value)
{
    return value < EIGHT_DIGITS ? put_short_decimal(at, (uint32_t)value)
                                : zc_put_decimal(at, value);
}

/* At least six digits count. The decimal point is the locale's only where there is an exponent. */
static uint8_t *put_double(uint8_t *at, double value)
{
    double size = fabs(value);
    if (size != 0 && !(size >= 1e-3 && size < 1e18))
        return at + snprintf((char *)at, ZC_NUMBER_MAX, "%.8e", value);

    uint64_t whole = (uint64_t)size;
    uint32_t fraction = (uint32_t)((size - (double)whole) * EIGHT_DIGITS + 0.5);
    *at = '-';
    at = put_unsigned(at + (value < 0), whole + fraction / EIGHT_DIGITS);
    uint64_t digits = spread_digits(fraction % EIGHT_DIGITS);
    if (!digits)
        return at;
    return zc_put64(zc_put8(at, '.'), digits | ZEROS) - __builtin_clzll(digits) / 8;
}

static uint8_t *put_pointer(uint8_t *at, uint64_t value)
{
    at = ZC_PUT_LITERAL(at, "0x");
    for (int shift = (63 - __builtin_clzll(value | 1)) & ~3; shift >= 0; shift -= 4)
        at = zc_put8(at, (uint8_t)HEX[value >> shift & 15]);
    return at;
}

static uint8_t *put_blob(uint8_t *at, struct zc_text blob)
{
    at = ZC_PUT_LITERAL(zc_put_decimal(at, blob.size), " bytes");
    for (size_t i = 0; i < zc_min(blob.size, BLOB_BYTES_SHOWN); i++) {
        uint8_t byte = (uint8_t)blob.data[i];
        at = zc_put(at, (char[]){' ', HEX[byte >> 4], HEX[byte & 15]}, 3);
    }
    return blob.size > BLOB_BYTES_SHOWN ? ZC_PUT_LITERAL(at, " …") : at;
}

uint8_t *zc_put_label(uint8_t *at, struct zc_text label)
{
    /* The viewer would end the whole text at a NUL. */
    label.size = strnlen(label.data, label.size);
    return at + zc_text_copy(at, label, ZC_LABEL_MAX);
}

ZC_HOT uint8_t *put_value(uint8_t *at, const uint8_t *end, const struct zc_argument *argument)
{
    uint64_t value = argument->value;
    switch (argument->type) {
    case ZC_ARGUMENT_NULL:
        return ZC_PUT_LITERAL(at, "null");
    case ZC_ARGUMENT_INT32:
    case ZC_ARGUMENT_INT64:
        *at = '-';
        return put_unsigned(at + (value >> 63), value >> 63 ? 0 - value : value);
    case ZC_ARGUMENT_DOUBLE:
        return put_double(at, zc_double_of(value));
    case ZC_ARGUMENT_STRING: {
        struct zc_text text = {argument->text.data,
                               strnlen(argument->text.data, argument->text.size)};
        return at + zc_text_copy(at, text, (size_t)(end - at) / 2);
    }
    case ZC_ARGUMENT_POINTER:
        return put_pointer(at, value);
    case ZC_ARGUMENT_BOOL:
        return value ? ZC_PUT_LITERAL(at, "true") : ZC_PUT_LITERAL(at, "false");
    case ZC_ARGUMENT_BLOB:
        return put_blob(at, argument->text);
    default:
        return put_unsigned(at, value);
    }
}

static __attribute__((noinline)) uint8_t *put_new_caption(uint8_t *at, uint32_t name,
                                                          const struct zc_names *names,
                                                          struct zc_caption *caption)
{
    uint8_t *end = ZC_PUT_LITERAL(zc_put_label(at, zc_names_string(names, name)), ": ");
    if (end - at <= (ptrdiff_t)sizeof caption->text) {
        *caption = (struct zc_caption){.name = name, .size = (uint32_t)(end - at)};
        memcpy(caption->text, at, caption->size);
    }
    return end;
}

uint8_t *zc_put_arguments(uint8_t *at, struct zc_text packed, char separator,
                          const struct zc_names *names, struct zc_captions *captions)
{
    const uint8_t *start = at;
    const uint8_t *end = at + ZC_WORDS_MAX;
    for (struct zc_argument argument;
         end - at > 2 * (ptrdiff_t)ZC_LABEL_MAX && zc_argument_unpack(&packed, &argument);) {
        if (at != start)
            at = separator == '\n' ? zc_put8(at, '\n')
                                   : zc_put8(zc_put8(at, (uint8_t)separator), ' ');
        struct zc_caption *caption = &captions->slots[argument.name % ZC_COUNT(captions->slots)];
        if (zc_likely(caption->name == argument.name && caption->size))
            at = zc_put(at, caption->text, sizeof caption->text) - sizeof caption->text +
                 caption->size;
        else
            at = put_new_caption(at, argument.name, names, caption);
        at = put_value(at, end, &argument);
    }
    return at;
}
