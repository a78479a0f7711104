#include "formats/fxt/fields.h"

#include "protocol/arguments.h"

/* Far below where the decoder stops believing a time. */
static const uint64_t TIME_MAX = 1ULL << 61;

struct zc_text zc_fxt_bytes(struct zc_fxt_fields *fields, size_t size)
{
    struct zc_text text = {(const char *)fields->at, size};
    if (size > (size_t)(fields->end - fields->at)) {
        fields->malformed = true;
        return zc_text_of(NULL);
    }
    fields->at += (size + 7) / 8 * 8;
    return text;
}

uint64_t zc_fxt_word(struct zc_fxt_fields *fields)
{
    struct zc_text word = zc_fxt_bytes(fields, 8);
    return word.size ? zc_load64(word.data) : 0;
}

uint64_t zc_fxt_time(struct zc_fxt_fields *fields)
{
    const uint64_t second = 1000000000;
    uint64_t rate = fields->provider->ticks_per_second;
    unsigned __int128 time = zc_fxt_word(fields);
    if (rate && rate != second)
        time = time * second / rate;
    fields->malformed |= time > TIME_MAX;
    return time > TIME_MAX ? 0 : (uint64_t)time;
}

struct zc_text zc_fxt_text(struct zc_fxt_fields *fields, uint32_t reference)
{
    if (reference & ZC_FXT_INLINE)
        return zc_fxt_bytes(fields, reference & ~ZC_FXT_INLINE);
    const struct zc_fxt_string *string = zc_map_find(&fields->provider->strings, reference);
    if (!string || !string->text.size)
        return zc_text_of(reference && !string ? "(undefined)" : "");
    return (struct zc_text){(const char *)string->text.data, string->text.size};
}

uint32_t zc_fxt_name(struct zc_fxt_fields *fields, uint32_t reference)
{
    struct zc_fxt_string *string = zc_map_find(&fields->provider->strings, reference);
    if (string && string->handle)
        return string->handle;
    uint32_t handle =
        zc_composer_string(fields->timeline->composer, zc_fxt_text(fields, reference));
    if (string)
        string->handle = handle;
    return handle;
}

void zc_fxt_koids(struct zc_fxt_fields *fields, uint32_t reference, uint64_t koids[2])
{
    const uint64_t *known = zc_map_find(&fields->provider->threads, reference);
    for (size_t i = 0; i < 2; i++) {
        if (reference)
            koids[i] = known ? known[i] : 0;
        else
            koids[i] = zc_fxt_word(fields);
    }
}

struct zc_fxt_thread *zc_fxt_thread_of(struct zc_fxt_fields *fields, uint32_t reference)
{
    uint64_t koids[2];
    zc_fxt_koids(fields, reference, koids);
    return fields->malformed ? NULL : zc_fxt_thread(fields->timeline, koids[0], koids[1]);
}

static struct zc_argument read_argument(struct zc_fxt_fields *own)
{
    struct zc_argument argument = {.type = zc_fxt_bits(own->header, 0, 3)};
    argument.name = zc_fxt_name(own, zc_fxt_bits(own->header, 16, 31));
    if (argument.type == ZC_ARGUMENT_STRING)
        argument.text = zc_fxt_text(own, zc_fxt_bits(own->header, 32, 47));
    else if (argument.type == ZC_ARGUMENT_BLOB)
        argument.text = zc_fxt_bytes(own, own->header >> 32);
    else if (argument.type == ZC_ARGUMENT_BOOL)
        argument.value = own->header >> 32 & 1;
    else
        argument.value = zc_argument_size(argument.type) > 8 ? zc_fxt_word(own) : own->header >> 32;
    return argument;
}

struct zc_text zc_fxt_arguments(struct zc_fxt_fields *fields, uint32_t count, uint8_t *packed)
{
    uint8_t *at = packed;
    for (; count && !fields->malformed; count--) {
        struct zc_fxt_fields own = *fields;
        own.header = zc_fxt_word(&own);
        size_t size = 8 * (size_t)zc_fxt_bits(own.header, 4, 15);
        fields->malformed |= !zc_fxt_bytes(fields, size).size;
        if (fields->malformed || zc_fxt_bits(own.header, 0, 3) >= ZC_ARGUMENT_TYPES)
            continue;
        own.end = fields->at;
        struct zc_argument argument = read_argument(&own);
        fields->malformed = own.malformed;

        /* Texts from the table may add up to more than an event holds. Each argument must fit. */
        size_t room =
            ZC_TEXT_MAX - (size_t)(at - packed) - count * zc_argument_size(ZC_ARGUMENT_INT64);
        argument.text.size = zc_min(argument.text.size, room);
        at = zc_argument_pack(at, &argument);
    }
    return (struct zc_text){(const char *)packed, (size_t)(at - packed)};
}

void zc_fxt_provider_clear(struct zc_fxt_provider *provider)
{
    ZC_MAP_FOR_EACH (slot, &provider->strings)
        zc_buffer_free(&((struct zc_fxt_string *)slot->object)->text);
    zc_map_free(&provider->strings);
    zc_map_free(&provider->threads);
    *provider = (struct zc_fxt_provider){0};
}
