/* The characters of a recording's text, which should be UTF-8 but may be any bytes. */
#ifndef ZC_CLI_CHARACTER_H
#define ZC_CLI_CHARACTER_H

#include <stddef.h>
#include <stdint.h>

enum character_class {
    CHARACTER_PLAIN,
    CHARACTER_CONTROL, /* It could act on a terminal, or break or reorder a line. Below U+10000. */
    CHARACTER_INVALID  /* One byte that starts no character. */
};

struct character {
    enum character_class class;
    uint32_t code;
    size_t size;
};

/* The first character of 1 or more bytes. */
struct character character_at(const char *text, size_t size);

#endif
