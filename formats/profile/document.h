/* A .cpuprofile in any of its three forms, parsed and checked: its nodes and its samples. */
#ifndef ZC_FORMATS_PROFILE_DOCUMENT_H
#define ZC_FORMATS_PROFILE_DOCUMENT_H

#include "formats/importer.h"
#include "symbols/tree.h"

enum {
    ZC_DOCUMENT_USUAL_INTERVAL = 1000000 /* Nanoseconds between samples, where it gives no clue. */
};

/* The root has index 0. */
struct zc_document_node {
    const struct json_t *json;
    uint32_t parent;
    uint32_t depth;
    bool has_parent;
    bool is_idle;

    /* For the importer, which makes them on first use. */
    uint32_t stack;
    uint64_t address;
};

/* All zeros is empty. */
struct zc_document {
    struct zc_importer importer; /* For its problem. */
    struct zc_buffer input;
    struct json_t *json;
    bool is_nested;
    struct zc_buffer nodes;   /* Of struct zc_document_node. */
    struct zc_map ids;        /* Of their indexes as uint32_t. */
    struct zc_buffer samples; /* Of struct zc_tree_sample, with those indexes. */
    uint64_t start, end;      /* Nanoseconds, as for the samples. */
};

/* Whether these ZC_IMPORTER_PEEK bytes could start a JSON object. */
bool zc_document_recognises(const uint8_t *start);

/* Reads `input`, which holds the whole file. Returns false with a problem. */
bool zc_document_read(struct zc_document *document);
void zc_document_free(struct zc_document *document);

/* These return false with a problem: always; and unless something was `allocated`. */
bool zc_document_refuse(struct zc_document *document, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
bool zc_document_fits(struct zc_document *document, bool allocated);

struct zc_code_frame zc_document_frame(const struct zc_document_node *node);

static inline struct zc_document_node *zc_document_node(const struct zc_document *document,
                                                        size_t index)
{
    return (struct zc_document_node *)document->nodes.data + index;
}

static inline size_t zc_document_sample_count(const struct zc_document *document)
{
    return document->samples.size / sizeof(struct zc_tree_sample);
}

#endif
