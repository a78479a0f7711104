/* The characters of a recording's text, which should be UTF-8 but may be any bytes. */
#ifndef ZC_FORMATS_CHARACTER_H
#define ZC_FORMATS_CHARACTER_H

#include <stddef.h>
#include <stdint.h>

enum zc_character_class {
    ZC_CHARACTER_PLAIN,
    ZC_CHARACTER_CONTROL, /* It could act on a terminal, or break or reorder a line. Below U+10000.
                           */
    ZC_CHARACTER_INVALID  /* One byte that starts no character. */
};

struct zc_character {
    enum zc_character_class class;
    uint32_t code;
    size_t size;
};

/* The first character of 1 or more bytes. */
struct zc_character zc_character_at(const char *text, size_t size);

#endif
