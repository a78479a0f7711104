/*
 * Writes JSON to standard output as it goes, one line for each outermost value.
 *
 * It is not Jansson because that builds a tree first, which made `dump` ten times slower, and has
 * no way to write an unsigned 64-bit integer or to mend a string.
 *
 * A `key` is plain ASCII, or null for an element of an array or an outermost value.
 */
#ifndef ZC_CLI_JSON_H
#define ZC_CLI_JSON_H

#include "protocol/text.h"

#include <stdbool.h>

/* All zeros is ready for use. */
struct json {
    size_t size;
    unsigned depth;
    bool needs_comma;
    char buffer[64 << 10];
};

/* `bracket` is one of {}[]. */
void json_open(struct json *json, const char *key, char bracket);
void json_close(struct json *json, char bracket);

/* A byte that is not UTF-8 becomes U+FFFD. */
void json_text(struct json *json, const char *key, struct zc_text text);
void json_string(struct json *json, const char *key, const char *string);

/* Strings: two digits for each byte; and as "0x7f3a", since many readers round large numbers. */
void json_hex(struct json *json, const char *key, struct zc_text bytes);
void json_address(struct json *json, const char *key, uint64_t address);

void json_bool(struct json *json, const char *key, bool value);
void json_null(struct json *json, const char *key);
void json_uint(struct json *json, const char *key, uint64_t value);
void json_int(struct json *json, const char *key, int64_t value);

/* These read back as the same value. JSON has no "NaN", "Infinity" or "-Infinity" but as strings.
 */
void json_double(struct json *json, const char *key, double value);
void json_float(struct json *json, const char *key, float value);

/* Exits if the output cannot be written, as any of the above may. */
void json_flush(struct json *json);

#endif
