#include "cli/character.h"

#include <stdbool.h>
#include <wchar.h>

static bool is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

struct character character_at(const char *text, size_t size)
{
    wchar_t wide = 0;
    size_t used = *text ? mbrtowc(&wide, text, size, &(mbstate_t){0}) : 1;
    uint32_t code = (uint32_t)wide;

    /* The C library lets through more than Unicode has. */
    if (used > size || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
        return (struct character){CHARACTER_INVALID, (uint8_t)*text, 1};
    return (struct character){is_control(code) ? CHARACTER_CONTROL : CHARACTER_PLAIN, code, used};
}
