/*
 * The viewer keeps each distinct text once, under an index that wraps at 2^24. This estimates their
 * number, so that texts can be left out before that makes it show the wrong ones.
 */
#ifndef ZC_PROTOCOL_TRACY_TEXTS_H
#define ZC_PROTOCOL_TRACY_TEXTS_H

#include "protocol/event.h"
#include "protocol/map.h"

enum {
    /* The first so many are all taken for distinct, which costs nothing to work out. */
    ZC_TEXTS_UNCHECKED = 6 << 20,

    /* After that one hash in this many stands for as many texts, which is right to about 1%. */
    ZC_TEXTS_SAMPLE = 1024,

    /* This leaves room for the names, and for 20 times that error. */
    ZC_TEXTS_MAX = 14 << 20
};

/* All zeros is none so far. */
struct zc_texts {
    uint32_t count;
    struct zc_map sampled; /* A set of hashes. */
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
