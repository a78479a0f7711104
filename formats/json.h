/*
 * Writes JSON as it goes, one line for each outermost value.
 *
 * It is not Jansson because that builds a tree first, which made `dump` ten times slower, and has
 * no way to write an unsigned 64-bit integer or to mend a string.
 *
 * A `key` is plain ASCII, or null for an element of an array or an outermost value.
 */
#ifndef ZC_FORMATS_JSON_H
#define ZC_FORMATS_JSON_H

#include "formats/outlet.h"
#include "protocol/text.h"

#include <stdbool.h>

/* All zeros, with `out` set, is ready for use. */
struct zc_json {
    struct zc_outlet out;
    size_t size;
    unsigned depth;
    bool needs_comma;
    char buffer[64 << 10];
};

/* `bracket` is one of {}[]. */
void zc_json_open(struct zc_json *json, const char *key, char bracket);
void zc_json_close(struct zc_json *json, char bracket);

/* A key of any text, for the next value, whose own `key` is then null. */
void zc_json_key(struct zc_json *json, struct zc_text key);

/* Starts a new line for the next value. */
void zc_json_break(struct zc_json *json);

/* A byte that is not UTF-8 becomes U+FFFD. */
void zc_json_text(struct zc_json *json, const char *key, struct zc_text text);
void zc_json_string(struct zc_json *json, const char *key, const char *string);

/* Strings: two digits for each byte; and as "0x7f3a", since many readers round large numbers. */
void zc_json_hex(struct zc_json *json, const char *key, struct zc_text bytes);
void zc_json_address(struct zc_json *json, const char *key, uint64_t address);

void zc_json_bool(struct zc_json *json, const char *key, bool value);
void zc_json_null(struct zc_json *json, const char *key);
void zc_json_uint(struct zc_json *json, const char *key, uint64_t value);
void zc_json_int(struct zc_json *json, const char *key, int64_t value);

/* `whole`, a point, and `fraction` in as many `digits`: at most 24, and without the last zeros. */
void zc_json_decimal(struct zc_json *json, const char *key, uint64_t whole, uint64_t fraction,
                     int digits);

/* These read back as the same value. JSON has no "NaN", "Infinity" or "-Infinity" but as strings.
 */
void zc_json_double(struct zc_json *json, const char *key, double value);
void zc_json_float(struct zc_json *json, const char *key, float value);

void zc_json_flush(struct zc_json *json);

#endif
