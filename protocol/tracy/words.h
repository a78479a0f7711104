/*
 * Puts numbers, names and arguments into words, for a viewer that has only text for them. Each
 * function writes at `at` and returns the end of what it wrote. printf() would cost ten zones.
 */
#ifndef ZC_PROTOCOL_TRACY_WORDS_H
#define ZC_PROTOCOL_TRACY_WORDS_H

#include "protocol/names.h"

enum {
    ZC_NUMBER_MAX = 32,  /* What must be writable for a number. */
    ZC_LABEL_MAX = 1024, /* A name is cut to this. */
    ZC_WORDS_MAX = 60000 /* For all of an event's arguments. */
};

#define ZC_PUT_LITERAL(at, text) zc_put(at, text, sizeof(text) - 1)

uint8_t *zc_put_decimal(uint8_t *at, uint64_t value);
uint8_t *zc_put_label(uint8_t *at, struct zc_text label);

/* What has lately been put before values. All zeros is none. */
struct zc_captions {
    struct zc_caption {
        uint32_t name;
        uint32_t size;
        uint8_t text[24];
    } slots[64];
};

/* Gives "name: value" for each, with `separator` in between. */
uint8_t *zc_put_arguments(uint8_t *at, struct zc_text packed, char separator,
                          const struct zc_names *names, struct zc_captions *captions);

#endif
