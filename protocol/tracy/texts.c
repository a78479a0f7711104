#include "protocol/tracy/texts.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

__attribute__((flatten)) bool zc_texts_admit_checked(struct zc_texts *texts, const void *text,
                                                     size_t size)
{
    if (texts->count >= ZC_TEXTS_MAX)
        return false;
    uint64_t hash = XXH3_64bits(text, size);
    if (zc_unlikely(hash % ZC_TEXTS_SAMPLE == 0) && !zc_map_find(&texts->sampled, hash)) {
        zc_map_add(&texts->sampled, hash, 0);
        texts->count += ZC_TEXTS_SAMPLE;
    }
    return true;
}

void zc_texts_free(struct zc_texts *texts)
{
    zc_map_free(&texts->sampled);
}
