#include "formats/character.h"

#include <stdbool.h>

static bool is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

/* Not mbrtowc(), which would follow the locale of a profiled program. */
struct zc_character zc_character_at(const char *text, size_t size)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const struct zc_character invalid = {ZC_CHARACTER_INVALID, (uint8_t)*text, 1};
    size_t ones = (size_t)__builtin_clz(~(invalid.code << 24));
    if (ones == 1 || ones > 4 || ones > size)
        return invalid;

    uint32_t code = invalid.code & 0x7fU >> ones;
    for (size_t i = 1; i < ones; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return invalid;
        code = code << 6 | (text[i] & 0x3f);
    }
    if (code < least[ones] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
        return invalid;
    return (struct zc_character){is_control(code) ? ZC_CHARACTER_CONTROL : ZC_CHARACTER_PLAIN, code,
                                 ones ? ones : 1};
}
