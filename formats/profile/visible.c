#include "formats/profile/visible.h"

#include "formats/character.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

void zc_write_formatted(struct zc_outlet out, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    out.write(out.context, text, zc_min((size_t)size, sizeof text - 1));
}

static void write_escape(struct zc_outlet out, struct zc_character character)
{
    if (character.code == '\n' || character.code == '\t')
        zc_write_formatted(out, "\\%c", character.code == '\n' ? 'n' : 't');
    else
        zc_write_formatted(out, character.size == 1 ? "\\x%02x" : "\\u%04x",
                           (unsigned)character.code);
}

void zc_write_visible(struct zc_outlet out, struct zc_text text)
{
    size_t written = 0;
    for (size_t at = 0; at < text.size;) {
        struct zc_character character = zc_character_at(text.data + at, text.size - at);

        /* XML has no way to hold these two. */
        bool is_no_character = character.code == 0xfffe || character.code == 0xffff;
        if (character.class != ZC_CHARACTER_PLAIN || is_no_character) {
            out.write(out.context, text.data + written, at - written);
            write_escape(out, character);
            written = at + character.size;
        }
        at += character.size;
    }
    if (written < text.size)
        out.write(out.context, text.data + written, text.size - written);
}
