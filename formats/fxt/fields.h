/* Takes the fields of one FXT record apart. Reading past its end gives zeros, and marks it. */
#ifndef ZC_FORMATS_FXT_FIELDS_H
#define ZC_FORMATS_FXT_FIELDS_H

#include "formats/fxt/fxt.h"
#include "formats/fxt/timeline.h"

/* One writer's tables. All zeros is empty, and counts in nanoseconds. */
struct zc_fxt_provider {
    uint64_t ticks_per_second;
    struct zc_map strings; /* Of struct zc_fxt_string, by index. */
    struct zc_map threads; /* Of a pid and a tid, by index. */
};

struct zc_fxt_string {
    struct zc_buffer text;
    uint32_t handle; /* 0 until it has been used as a name. */
};

struct zc_fxt_fields {
    struct zc_fxt_timeline *timeline;
    struct zc_fxt_provider *provider;
    uint64_t header;
    const uint8_t *at;
    const uint8_t *end;
    bool malformed;
};

static inline uint32_t zc_fxt_bits(uint64_t word, unsigned first, unsigned last)
{
    return (uint32_t)(word << (63 - last) >> (63 - last + first));
}

static inline bool zc_fxt_has_more(const struct zc_fxt_fields *fields)
{
    return fields->at != fields->end;
}

uint64_t zc_fxt_word(struct zc_fxt_fields *fields);
struct zc_text zc_fxt_bytes(struct zc_fxt_fields *fields, size_t size);

/* In nanoseconds. */
uint64_t zc_fxt_time(struct zc_fxt_fields *fields);

/* These follow a reference, and read what it says is inline. A name is a string handle. */
struct zc_text zc_fxt_text(struct zc_fxt_fields *fields, uint32_t reference);
uint32_t zc_fxt_name(struct zc_fxt_fields *fields, uint32_t reference);
void zc_fxt_koids(struct zc_fxt_fields *fields, uint32_t reference, uint64_t koids[2]);

/* Null if the record is malformed, or if out of memory. */
struct zc_fxt_thread *zc_fxt_thread_of(struct zc_fxt_fields *fields, uint32_t reference);

/* Packs them as in protocol/arguments.h, into ZC_TEXT_MAX bytes. Unknown types are passed over. */
struct zc_text zc_fxt_arguments(struct zc_fxt_fields *fields, uint32_t count, uint8_t *packed);

void zc_fxt_provider_clear(struct zc_fxt_provider *provider);

#endif
