#include "protocol/tracy/texts.h"

#include "protocol/memory.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    SEEN_SIZE = 8 << 20
};

bool zc_texts_admit_checked(struct zc_texts *texts, struct zc_event event)
{
    if (texts->count >= ZC_TEXTS_MAX)
        return false;
    if (!texts->seen && !(texts->seen = zc_alloc(SEEN_SIZE))) {
        texts->count++;
        return true;
    }
    uint64_t hash = event.kind == ZC_EV_ZONE_VALUE ? XXH3_64bits(&event.value, sizeof event.value)
                                                   : XXH3_64bits(event.text, event.size);
    uint8_t *byte = &texts->seen[hash / 8 % SEEN_SIZE];
    texts->count += !(*byte >> hash % 8 & 1);
    *byte |= (uint8_t)(1 << hash % 8);
    return true;
}

void zc_texts_free(struct zc_texts *texts)
{
    zc_free(texts->seen, SEEN_SIZE);
}
