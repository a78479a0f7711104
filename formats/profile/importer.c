/*
 * Reads a .cpuprofile, and composes it as the samples of one thread. Samples of "(idle)" become
 * time without samples, as in a recording. The whole file is parsed before anything is composed.
 */
#include "formats/profile/deep.h"
#include "formats/profile/document.h"
#include "protocol/memory.h"

#include <zonecast/zonecast.h>

enum {
    FILE_MAX = 1 << 30,
    SAMPLES_AT_ONCE = 4096,
    THREAD = 1,

    /* The frames between links: see deep.h. The second is for when little room is left. */
    STRIDE = 64,
    THRIFTY_STRIDE = 8
};

struct reader {
    struct zc_document document;
    struct zc_buffer path; /* Scratch space, of indexes. */
    size_t composed;
};

/* The caller whose stack that of a node links to, or the root if it can hold all its frames. */
static uint32_t anchor_of(const struct zc_document *document, uint32_t index)
{
    bool is_thrifty = document->importer.composer->used[true].bytes > ZC_STACK_BYTES_MAX / 4 * 3;
    if (!is_thrifty && zc_document_node(document, index)->depth <= ZC_CALLSTACK_MAX)
        return 0;
    do
        index = zc_document_node(document, index)->parent;
    while (zc_document_node(document, index)->depth % (is_thrifty ? THRIFTY_STRIDE : STRIDE));
    return index;
}

static bool make_stack(struct zc_document *document, uint32_t index, uint32_t anchor)
{
    struct zc_composer *composer = document->importer.composer;
    uint64_t addresses[ZC_CALLSTACK_MAX] = {0};
    size_t count = 0;
    for (uint32_t at = index; at != anchor; at = zc_document_node(document, at)->parent) {
        struct zc_document_node *node = zc_document_node(document, at);
        if (!node->address) {
            struct zc_code_frame frame = zc_document_frame(node);
            node->address = zc_composer_frame(composer, &frame);
        }
        addresses[count++] = node->address;
    }
    if (anchor) {
        struct zc_code_frame link = zc_deep_link(zc_document_node(document, anchor)->stack);
        addresses[count++] = zc_composer_frame(composer, &link);
    }
    bool has_room = true;
    for (size_t i = 0; i < count; i++)
        has_room &= addresses[i] != zc_address_in(ZC_GENERATION_TEXT, ZC_STRING_OVERFLOW);
    zc_document_node(document, index)->stack = zc_composer_stack(composer, addresses, count);
    return (has_room && zc_document_node(document, index)->stack) ||
           zc_document_refuse(document, "has more distinct stacks than a recording can hold");
}

/* Makes the stacks that a node's own depends on, from the outermost in, and then that. */
static bool make_stacks(struct zc_document *document, struct zc_buffer *path, uint32_t index)
{
    uint32_t anchor = index;
    for (; anchor && !zc_document_node(document, anchor)->stack;
         anchor = anchor_of(document, anchor)) {
        if (!zc_document_fits(document, zc_buffer_append(path, &anchor, sizeof anchor)))
            return false;
    }
    for (; path->size; anchor = index) {
        path->size -= sizeof index;
        index = zc_load32(path->data + path->size);
        if (!make_stack(document, index, anchor))
            return false;
    }
    return true;
}

static void introduce(struct zc_document *document)
{
    const struct zc_tree_sample *samples = (const void *)document->samples.data;
    size_t count = zc_document_sample_count(document);
    uint64_t first = UINT64_MAX, last = 0;
    for (size_t i = 0; i < count; i++) {
        first = zc_min(first, samples[i].time);
        last = zc_max(last, samples[i].time);
    }
    uint64_t interval = count > 1 ? (last - first) / (count - 1) : 0;

    struct zc_composer *composer = document->importer.composer;
    uint64_t start = composer->capture.process.start = zc_min(document->start, first);
    document->end = zc_max(document->end, last);
    zc_composer_add(composer,
                    (struct zc_event){.kind = ZC_EV_SAMPLING,
                                      .time = start,
                                      .value = interval ? interval : ZC_DOCUMENT_USUAL_INTERVAL});
    zc_composer_add(composer, (struct zc_event){.kind = ZC_EV_THREAD, .id = THREAD});
}

static bool drain(struct zc_importer *importer)
{
    struct reader *reader = (struct reader *)importer;
    struct zc_document *document = &reader->document;
    if (*importer->problem)
        return false;
    if (!document->json) {
        if (!zc_document_read(document))
            return false;
        introduce(document);
    }
    const struct zc_tree_sample *samples = (const void *)document->samples.data;
    size_t end = zc_min(reader->composed + SAMPLES_AT_ONCE, zc_document_sample_count(document));
    for (; reader->composed < end; reader->composed++) {
        struct zc_tree_sample sample = samples[reader->composed];
        const struct zc_document_node *node = zc_document_node(document, sample.node);
        if (node->is_idle)
            continue;
        if (!make_stacks(document, &reader->path, sample.node))
            return false;
        zc_composer_add(importer->composer, (struct zc_event){.kind = ZC_EV_SAMPLE,
                                                              .id = THREAD,
                                                              .aux = node->stack,
                                                              .time = sample.time});
    }
    if (end < zc_document_sample_count(document))
        return true;
    zc_composer_end(importer->composer, document->end);
    return false;
}

static bool feed(struct zc_importer *importer, const uint8_t *bytes, size_t size)
{
    struct zc_document *document = (struct zc_document *)importer;
    if (document->input.size + size > FILE_MAX)
        return zc_document_refuse(document,
                                  "is JSON of over 1 GiB, which is too much for a .cpuprofile");
    return zc_document_fits(document, zc_buffer_append(&document->input, bytes, size));
}

static struct zc_importer *open_reader(struct zc_composer *composer)
{
    struct reader *reader = zc_alloc(sizeof *reader);
    if (!reader)
        return NULL;
    reader->document.importer.composer = composer;
    return &reader->document.importer;
}

static void free_reader(struct zc_importer *importer)
{
    struct reader *reader = (struct reader *)importer;
    zc_document_free(&reader->document);
    zc_buffer_free(&reader->path);
    zc_free(reader, sizeof *reader);
}

const struct zc_import_format zc_cpuprofile_format = {zc_document_recognises, open_reader, feed,
                                                      drain, free_reader};
