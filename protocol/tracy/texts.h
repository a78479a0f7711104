/*
 * The viewer keeps each distinct text once, under an index that wraps at 2^24. This counts them, so
 * that texts can be left out before that makes it show the wrong ones.
 */
#ifndef ZC_PROTOCOL_TRACY_TEXTS_H
#define ZC_PROTOCOL_TRACY_TEXTS_H

#include "protocol/bytes.h"
#include "protocol/event.h"

enum {
    /* The first so many are all taken for distinct, which costs nothing to work out. */
    ZC_TEXTS_UNCHECKED = 6 << 20,

    /* This leaves room for the names, and for the few that the filter takes for repeats. */
    ZC_TEXTS_MAX = 14 << 20
};

/* All zeros is none so far. */
struct zc_texts {
    uint32_t count;
    uint8_t *seen; /* A bit for each value of a hash. */
};

bool zc_texts_admit_checked(struct zc_texts *texts, struct zc_event event);

/* Whether the viewer has room for the text of a message or an annotation, or for a zone's value. */
ZC_HOT bool zc_texts_admit(struct zc_texts *texts, const struct zc_event *event)
{
    if (zc_unlikely(texts->count >= ZC_TEXTS_UNCHECKED))
        return zc_texts_admit_checked(texts, *event);
    texts->count++;
    return true;
}

void zc_texts_free(struct zc_texts *texts);

#endif
