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
    ZC_TEXTS_MAX = 14 << 20,

    /* A text is counted this many later, by when its part of the filter has reached the cache. */
    ZC_TEXTS_LAG = 8
};

/* All zeros is none so far. */
struct zc_texts {
    uint32_t count;
    uint8_t *seen; /* A bit for each value of a hash. */
    uint32_t uncounted[ZC_TEXTS_LAG], turn;
};

bool zc_texts_admit_checked(struct zc_texts *texts, const void *text, size_t size);

/* Whether the viewer has room for the text of a message or an annotation, or for a zone's value. */
ZC_HOT bool zc_texts_admit(struct zc_texts *texts, const struct zc_event *event)
{
    if (texts->count < ZC_TEXTS_UNCHECKED) {
        texts->count++;
        return true;
    }
    if (event->kind != ZC_EV_ZONE_VALUE)
        return zc_texts_admit_checked(texts, event->text, event->size);
    uint64_t value = event->value;
    return zc_texts_admit_checked(texts, &value, sizeof value);
}

void zc_texts_free(struct zc_texts *texts);

#endif
