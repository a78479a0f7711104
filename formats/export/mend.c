#include "formats/export/mend.h"

#include "formats/character.h"

#include <stdbool.h>

static bool is_plain(struct zc_text text)
{
    const uint64_t ones = 0x0101010101010101;
    uint64_t high = 0;
    size_t at = 0;
    for (; at + 8 <= text.size; at += 8)
        high |= zc_load64(text.data + at) | (zc_load64(text.data + at) - ones);
    for (; at < text.size; at++)
        high |= (uint8_t)(text.data[at] | (text.data[at] - 1));
    return !(high & ones << 7);
}

struct zc_text zc_mend(struct zc_text text, char *room)
{
    if (is_plain(text))
        return text;
    char *to = room;
    for (size_t at = 0; at < text.size;) {
        struct zc_character character = zc_character_at(text.data + at, text.size - at);
        if (character.class == ZC_CHARACTER_INVALID || !character.code)
            to = mempcpy(to, "\xef\xbf\xbd", ZC_MENDED_GROWTH);
        else
            to = mempcpy(to, text.data + at, character.size);
        at += character.size;
    }
    return (struct zc_text){room, (size_t)(to - room)};
}
