#include "protocol/text.h"

size_t zc_text_cut(void *to, const char *text, size_t limit)
{
    static const char ellipsis[] = {'\xe2', '\x80', '\xa6'};
    size_t keep = limit - sizeof ellipsis;

    /* A character has at most three continuation bytes; more than that is not UTF-8 anyway. */
    for (int i = 0; i < 3 && ((uint8_t)text[keep] & 0xc0) == 0x80; i++)
        keep--;
    zc_put(zc_put(to, text, keep), ellipsis, sizeof ellipsis);
    return keep + sizeof ellipsis;
}
