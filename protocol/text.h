/* Counted UTF-8 text. */
#ifndef ZC_PROTOCOL_TEXT_H
#define ZC_PROTOCOL_TEXT_H

#include "protocol/bytes.h"

struct zc_text {
    const char *data;
    size_t size;
};

/* Null is the empty text. */
static inline struct zc_text zc_text_of(const char *string)
{
    return (struct zc_text){string ? string : "", string ? strlen(string) : 0};
}

/* Copies the start of a text that is longer than `limit` (8 or more), and an ellipsis. */
size_t zc_text_cut(void *to, const char *text, size_t limit);

/* Copies `text`, cut between characters if it passes `limit`. Returns the bytes written. */
ZC_HOT size_t zc_text_copy(void *to, struct zc_text text, size_t limit)
{
    if (zc_unlikely(text.size > limit))
        return zc_text_cut(to, text.data, limit);
    zc_copy(to, text.data, text.size);
    return text.size;
}

#endif
