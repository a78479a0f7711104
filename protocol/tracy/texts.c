#include "protocol/tracy/texts.h"

#include "protocol/memory.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    SEEN_SIZE = 8 << 20
};

bool zc_texts_admit_checked(struct zc_texts *texts, const void *text, size_t size)
{
    if (texts->count >= ZC_TEXTS_MAX)
        return false;
    if (!texts->seen && !(texts->seen = zc_alloc(SEEN_SIZE))) {
        texts->count++;
        return true;
    }
    uint32_t bit = (uint32_t)(XXH3_64bits(text, size) % (SEEN_SIZE * UINT64_C(8)));
    __builtin_prefetch(&texts->seen[bit / 8]);

    uint32_t *slot = &texts->uncounted[texts->turn++ % ZC_TEXTS_LAG];
    uint32_t earlier = *slot;
    *slot = bit;
    uint8_t *byte = &texts->seen[earlier / 8];
    texts->count += !(*byte >> earlier % 8 & 1);
    *byte |= (uint8_t)(1 << earlier % 8);
    return true;
}

void zc_texts_free(struct zc_texts *texts)
{
    zc_free(texts->seen, SEEN_SIZE);
}
