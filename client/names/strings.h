/* What the interning of locations needs from that of strings. */
#ifndef ZC_CLIENT_NAMES_STRINGS_H
#define ZC_CLIENT_NAMES_STRINGS_H

#include "client/intern.h"
#include "client/names/index.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

extern struct zc_names *zc_interned __attribute__((visibility("hidden")));
extern struct zc_index zc_location_index __attribute__((visibility("hidden")));

void zc_intern_lock(void);
void zc_intern_unlock(void);

/* Under the lock. */
uint32_t zc_intern_part(const char *text, size_t size);

/* Whether the text is null or a constant of the main program, and so never changes. */
bool zc_is_constant(const char *text);

/* Longer texts are told apart, and compared, by as much of their start as is sure to be kept. */
ZC_HOT struct zc_text zc_comparable(struct zc_text text)
{
    const size_t kept = ZC_TEXT_MAX - 8;
    return (struct zc_text){text.data, text.size > ZC_TEXT_MAX ? kept : text.size};
}

ZC_HOT uint64_t zc_hash_text(struct zc_text text, uint64_t seed)
{
    text = zc_comparable(text);
    return XXH3_64bits_withSeed(text.data, text.size, seed);
}

ZC_HOT bool zc_has_interned(uint32_t handle, struct zc_text text)
{
    const struct zc_string *string = zc_interned->strings[handle];
    struct zc_text part = zc_comparable(text);
    return (part.size == text.size ? string->size == text.size : string->size > part.size) &&
           (!part.size || memcmp(string->text, part.data, part.size) == 0);
}

#endif
