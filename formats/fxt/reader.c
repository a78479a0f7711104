/* Cuts an FXT file, which comes in pieces of any size, into records; and keeps its tables. */
#include "formats/fxt/records.h"
#include "formats/importer.h"
#include "formats/scratch.h"
#include "protocol/memory.h"

#include <errno.h>
#include <inttypes.h>

enum {
    /* What is held of a large record. All that precedes its payload fits, and the rest streams. */
    HELD_MAX = 1 << 20
};

struct reader {
    struct zc_importer importer;
    struct zc_fxt_timeline timeline;
    struct zc_map providers;
    uint32_t provider;
    uint64_t overflows;
    uint64_t offset; /* In the file, of the record that is next. */
    uint64_t malformed;
    uint64_t first_malformed;
    bool lost_track; /* No record after this point can be found. */

    struct zc_buffer held; /* The start of a record that is not yet whole. */
    uint64_t rest;         /* Bytes of a large record that are still to come. */
    struct zc_event blob;  /* Its payload, of which `value` bytes are among them. */
};

static uint64_t size_of(uint64_t header)
{
    bool is_large = zc_fxt_bits(header, 0, 3) == ZC_FXT_LARGE;
    return 8 * (uint64_t)zc_fxt_bits(header, 4, is_large ? 35 : 15);
}

/* How much is needed of the record that starts here, given that `size` bytes of it are there. */
static size_t needed(const uint8_t *record, size_t size)
{
    return size < 8 ? 8 : zc_max(8, zc_min(size_of(zc_load64(record)), HELD_MAX));
}

static void add_payload(struct reader *reader, const uint8_t *bytes, size_t size)
{
    struct zc_event *blob = &reader->blob;
    while (blob->kind == ZC_EV_BLOB && (size || !blob->value)) {
        blob->text = (const char *)bytes;
        blob->size = (uint32_t)zc_min(zc_min(size, blob->value), ZC_TEXT_MAX);
        blob->value -= blob->size;
        zc_fxt_add(&reader->timeline, (struct zc_sorted){.event = *blob});
        bytes += blob->size;
        size -= blob->size;
        if (!blob->value)
            *blob = (struct zc_event){0};
    }
}

static void read_large(struct reader *reader, struct zc_fxt_fields *fields)
{
    reader->blob = zc_fxt_read_large(fields);
    size_t held = (size_t)(fields->end - fields->at);
    if (reader->blob.value > held + reader->rest) {
        fields->malformed = true;
        reader->blob = (struct zc_event){0};
    }
    add_payload(reader, fields->at, held);
}

static void read_metadata(struct reader *reader, uint64_t header)
{
    uint32_t type = zc_fxt_bits(header, 16, 19);
    uint32_t id = zc_fxt_bits(header, 20, 51);
    struct zc_fxt_provider *known = zc_map_find(&reader->providers, id);
    if (type == ZC_FXT_PROVIDER_INFO && known)
        zc_fxt_provider_clear(known);
    if (type == ZC_FXT_PROVIDER_INFO || type == ZC_FXT_PROVIDER_SECTION)
        reader->provider = id;

    /* The file does not say how many records an overflow cost. */
    if (type == ZC_FXT_PROVIDER_EVENT && zc_fxt_bits(header, 52, 55) == 0)
        zc_fxt_add(&reader->timeline,
                   (struct zc_sorted){.event = {ZC_EV_DROPS, .time = reader->timeline.last_time,
                                                .value = ++reader->overflows}});
}

/* These two return false if out of memory. */
static bool define_string(struct zc_fxt_fields *fields)
{
    uint32_t index = zc_fxt_bits(fields->header, 16, 30);
    struct zc_text text = zc_fxt_bytes(fields, zc_fxt_bits(fields->header, 32, 46));
    if (!index || fields->malformed)
        return true;
    struct zc_fxt_string *string = zc_map_get(&fields->provider->strings, index, sizeof *string);
    if (!string)
        return false;
    string->text.size = string->handle = 0;
    return !text.size || zc_buffer_append(&string->text, text.data, text.size);
}

static bool define_thread(struct zc_fxt_fields *fields)
{
    uint32_t index = zc_fxt_bits(fields->header, 16, 23);
    uint64_t koids[2];
    zc_fxt_koids(fields, 0, koids);
    if (!index || fields->malformed)
        return true;
    uint64_t *known = zc_map_get(&fields->provider->threads, index, sizeof koids);
    return known && memcpy(known, koids, sizeof koids);
}

static bool read_fields(struct reader *reader, struct zc_fxt_fields *fields)
{
    switch (zc_fxt_bits(fields->header, 0, 3)) {
    case ZC_FXT_METADATA:
        read_metadata(reader, fields->header);
        return true;
    case ZC_FXT_INITIALIZATION:
        fields->provider->ticks_per_second = zc_fxt_word(fields);
        return true;
    case ZC_FXT_STRING:
        return define_string(fields);
    case ZC_FXT_THREAD:
        return define_thread(fields);
    case ZC_FXT_LARGE:
        read_large(reader, fields);
        return true;
    default:
        zc_fxt_read_record(fields);
        return true;
    }
}

/* `size` is what needed() gives. A word of zeros is padding. */
static void read_record(struct reader *reader, const uint8_t *record, size_t size)
{
    struct zc_fxt_fields fields = {
        .timeline = &reader->timeline,
        .provider = zc_map_get(&reader->providers, reader->provider, sizeof *fields.provider),
        .header = zc_load64(record),
        .at = record + 8,
        .end = record + size,
    };
    reader->lost_track = fields.header && !size_of(fields.header);
    if (reader->lost_track)
        return;
    reader->rest = zc_max(size_of(fields.header), size) - size;
    if (!fields.provider || !read_fields(reader, &fields))
        reader->timeline.sorter.error = ENOMEM;
    if (fields.malformed && !reader->malformed++)
        reader->first_malformed = reader->offset;
    reader->offset += size + reader->rest;
}

/* Returns the bytes that it took. */
static size_t take(struct reader *reader, const uint8_t *bytes, size_t size)
{
    struct zc_buffer *held = &reader->held;
    if (reader->rest) {
        size = zc_min(size, reader->rest);
        reader->rest -= size;
        add_payload(reader, bytes, size);
        return size;
    }
    if (!held->size && needed(bytes, size) <= size) {
        size = needed(bytes, size);
        read_record(reader, bytes, size);
        return size;
    }
    size = zc_min(size, needed(held->data, held->size) - held->size);
    if (!zc_buffer_append(held, bytes, size)) {
        reader->timeline.sorter.error = ENOMEM;
    } else if (held->size == needed(held->data, held->size)) {
        read_record(reader, held->data, held->size);
        held->size = 0;
    }
    return size;
}

#define COMPLAIN(reader, ...) \
    snprintf((reader)->importer.problem, sizeof(reader)->importer.problem, __VA_ARGS__)

static void find_problem(struct reader *reader)
{
    int error = zc_fxt_error(&reader->timeline);
    if (error == ENOMEM)
        COMPLAIN(reader, "could not be read whole: out of memory");
    else if (error)
        COMPLAIN(reader, "could not be sorted in %s, for which TMPDIR names another folder: %s",
                 zc_scratch_folder(), strerror(error));
    else if (reader->lost_track)
        COMPLAIN(reader,
                 "is damaged: the FXT record at byte %" PRIu64
                 " has no size, so nothing after it can be read",
                 reader->offset);
    else if (reader->malformed)
        COMPLAIN(reader,
                 "is damaged: %" PRIu64 " of its FXT records had to be skipped, the first at "
                 "byte %" PRIu64,
                 reader->malformed, reader->first_malformed);
}

static bool feed(struct zc_importer *importer, const uint8_t *bytes, size_t size)
{
    struct reader *reader = (struct reader *)importer;
    for (size_t at = 0; !reader->lost_track && !zc_fxt_error(&reader->timeline);) {
        if (at == size)
            return true;
        at += take(reader, bytes + at, size - at);
    }
    find_problem(reader);
    return false;
}

static bool drain(struct zc_importer *importer)
{
    struct reader *reader = (struct reader *)importer;
    if (zc_fxt_compose(&reader->timeline))
        return true;
    find_problem(reader);
    if (reader->held.size || reader->rest || reader->lost_track || zc_fxt_error(&reader->timeline))
        zc_composer_flush(importer->composer);
    else
        zc_composer_end(importer->composer, reader->timeline.last_time);
    return false;
}

static bool recognises(const uint8_t *start)
{
    return zc_load64(start) == ZC_FXT_MAGIC;
}

static struct zc_importer *open_reader(struct zc_composer *composer)
{
    struct reader *reader = zc_alloc(sizeof *reader);
    if (!reader)
        return NULL;
    reader->importer.composer = reader->timeline.composer = composer;
    strcpy(composer->capture.process.name, "FXT trace");
    return &reader->importer;
}

static void free_reader(struct zc_importer *importer)
{
    struct reader *reader = (struct reader *)importer;
    ZC_MAP_FOR_EACH (slot, &reader->providers)
        zc_fxt_provider_clear(slot->object);
    zc_map_free(&reader->providers);
    zc_buffer_free(&reader->held);
    zc_fxt_timeline_free(&reader->timeline);
    zc_free(reader, sizeof *reader);
}

const struct zc_import_format zc_fxt_format = {recognises, open_reader, feed, drain, free_reader};
