#include "formats/json.h"

#include "formats/character.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    /* Enough for a key and a number, or for a run of text of which every byte is escaped. */
    ROOM = 1024,
    TEXT_RUN = ROOM / 8
};

void zc_json_flush(struct zc_json *json)
{
    json->out.write(json->out.context, json->buffer, json->size);
    json->size = 0;
}

/* Returns where up to ROOM bytes may go. advance() says where they ended. */
static char *reserve(struct zc_json *json)
{
    if (json->size > sizeof json->buffer - ROOM)
        zc_json_flush(json);
    return json->buffer + json->size;
}

static void advance(struct zc_json *json, const char *end)
{
    json->size = (size_t)(end - json->buffer);
}

/* For strings this short, a call to stpcpy() costs more than the copy. */
static char *append(char *to, const char *string)
{
    while (*string)
        *to++ = *string++;
    return to;
}

static char *start_value(struct zc_json *json, const char *key)
{
    char *to = reserve(json);
    if (json->needs_comma)
        *to++ = ',';
    json->needs_comma = true;
    if (key) {
        *to++ = '"';
        to = append(to, key);
        *to++ = '"';
        *to++ = ':';
    }
    return to;
}

void zc_json_open(struct zc_json *json, const char *key, char bracket)
{
    char *to = start_value(json, key);
    *to++ = bracket;
    advance(json, to);
    json->needs_comma = false;
    json->depth++;
}

void zc_json_close(struct zc_json *json, char bracket)
{
    char *to = reserve(json);
    *to++ = bracket;
    json->needs_comma = --json->depth > 0;
    if (!json->depth)
        *to++ = '\n';
    advance(json, to);
}

static char *write_character(char *to, const char *from, struct zc_character character)
{
    if (character.class == ZC_CHARACTER_INVALID)
        return append(to, "\\ufffd");
    if (character.code == '\n')
        return append(to, "\\n");
    if (character.class == ZC_CHARACTER_CONTROL)
        return to + sprintf(to, "\\u%04x", (unsigned)character.code);
    if (character.code == '"' || character.code == '\\')
        *to++ = '\\';
    return mempcpy(to, from, character.size);
}

void zc_json_text(struct zc_json *json, const char *key, struct zc_text text)
{
    char *to = start_value(json, key);
    *to++ = '"';
    for (size_t at = 0; at < text.size;) {
        advance(json, to);
        to = reserve(json);
        for (size_t end = zc_min(text.size, at + TEXT_RUN); at < end;) {
            char byte = text.data[at];
            if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\') {
                *to++ = byte;
                at++;
                continue;
            }
            struct zc_character character = zc_character_at(text.data + at, text.size - at);
            to = write_character(to, text.data + at, character);
            at += character.size;
        }
    }
    *to++ = '"';
    advance(json, to);
}

void zc_json_key(struct zc_json *json, struct zc_text key)
{
    zc_json_text(json, NULL, key);
    advance(json, append(reserve(json), ":"));
    json->needs_comma = false;
}

void zc_json_break(struct zc_json *json)
{
    advance(json, append(start_value(json, NULL), "\n"));
    json->needs_comma = false;
}

void zc_json_string(struct zc_json *json, const char *key, const char *string)
{
    zc_json_text(json, key, zc_text_of(string));
}

static char *write_hex(char *to, uint64_t value, int digits)
{
    while (digits--)
        *to++ = "0123456789abcdef"[value >> 4 * digits & 15];
    return to;
}

void zc_json_hex(struct zc_json *json, const char *key, struct zc_text bytes)
{
    advance(json, append(start_value(json, key), "\""));
    for (size_t at = 0; at < bytes.size; at++)
        advance(json, write_hex(reserve(json), (uint8_t)bytes.data[at], 2));
    advance(json, append(reserve(json), "\""));
}

void zc_json_address(struct zc_json *json, const char *key, uint64_t address)
{
    char *to = append(start_value(json, key), "\"0x");
    to = write_hex(to, address, 16 - __builtin_clzll(address | 1) / 4);
    advance(json, append(to, "\""));
}

static void write_literal(struct zc_json *json, const char *key, const char *literal)
{
    advance(json, append(start_value(json, key), literal));
}

void zc_json_bool(struct zc_json *json, const char *key, bool value)
{
    write_literal(json, key, value ? "true" : "false");
}

void zc_json_null(struct zc_json *json, const char *key)
{
    write_literal(json, key, "null");
}

/* With zeros in front, if it has fewer than `least` digits. */
static char *write_digits(char *to, uint64_t value, int least)
{
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    int size = 1;
    for (uint64_t limit = 10; size < 20 && value >= limit; limit *= 10)
        size++;
    char *end = to + (size < least ? least : size);
    char *at = end;
    for (; at - to >= 2; value /= 100)
        memcpy(at -= 2, pairs + value % 100 * 2, 2);
    if (at != to)
        *to = (char)('0' + value);
    return end;
}

static char *write_decimal(char *to, uint64_t whole, uint64_t fraction, int digits)
{
    to = write_digits(to, whole, 1);
    if (!fraction)
        return to;
    *to++ = '.';
    to = write_digits(to, fraction, digits);
    while (to[-1] == '0')
        to--;
    return to;
}

void zc_json_uint(struct zc_json *json, const char *key, uint64_t value)
{
    advance(json, write_digits(start_value(json, key), value, 1));
}

void zc_json_int(struct zc_json *json, const char *key, int64_t value)
{
    char *to = append(start_value(json, key), value < 0 ? "-" : "");
    advance(json, write_digits(to, value < 0 ? 0 - (uint64_t)value : (uint64_t)value, 1));
}

void zc_json_decimal(struct zc_json *json, const char *key, uint64_t whole, uint64_t fraction,
                     int digits)
{
    advance(json, write_decimal(start_value(json, key), whole, fraction, digits));
}

/*
 * For a size from 0.01 up to 1e15, gives what write_real() would, much sooner. The
 * value is mantissa / 2^shift, and it reads back from whatever is nearer than half a unit of that.
 * A power of two has a nearer neighbour below, but in this range it has 15 digits at most.
 */
static char *write_ordinary(char *to, double value)
{
    uint64_t bits = zc_load64(&value);
    uint64_t mantissa = (bits & ((1ULL << 52) - 1)) | 1ULL << 52;
    unsigned shift = 1075 - (bits >> 52 & 0x7ff);
    uint64_t whole = mantissa >> shift;
    uint64_t rest = mantissa - (whole << shift);

    int digits = 0;
    uint64_t scale = 1;
    for (; (__uint128_t)mantissa * scale >> shift < 100000000000000; scale *= 10)
        digits++;
    for (;; digits++, scale *= 10) {
        __uint128_t exact = (__uint128_t)rest * scale;
        bool is_odd = digits ? exact >> shift & 1 : whole & 1; /* A tie goes to the even digit. */
        uint64_t fraction = (uint64_t)((exact + (1ULL << (shift - 1)) - !is_odd) >> shift);
        __uint128_t rounded = (__uint128_t)fraction << shift;
        if (2 * (rounded > exact ? rounded - exact : exact - rounded) < scale)
            return write_decimal(append(to, value < 0 ? "-" : ""), whole, fraction, digits);
    }
}

static void write_real(struct zc_json *json, const char *key, double value, bool is_float)
{
    if (!isfinite(value)) {
        zc_json_string(json, key, isnan(value) ? "NaN" : value < 0 ? "-Infinity" : "Infinity");
        return;
    }
    char text[32];
    int digits = is_float ? FLT_DIG : DBL_DIG;
    do
        snprintf(text, sizeof text, "%.*g", digits++, value);
    while ((is_float ? strtof(text, NULL) : strtod(text, NULL)) != value);
    write_literal(json, key, text);
}

void zc_json_double(struct zc_json *json, const char *key, double value)
{
    if (fabs(value) >= 0.01 && fabs(value) < 1e15)
        advance(json, write_ordinary(start_value(json, key), value));
    else if (value == 0)
        write_literal(json, key, signbit(value) ? "-0" : "0");
    else
        write_real(json, key, value, false);
}

void zc_json_float(struct zc_json *json, const char *key, float value)
{
    write_real(json, key, value, true);
}
