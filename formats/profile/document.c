#include "formats/profile/document.h"

#include <iconv.h>
#include <jansson.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum {
    HITS_MAX = 1 << 22 /* For a file without samples, whose hits are spelt out. */
};

static const double MICROSECONDS_MAX = 4e15; /* In nanoseconds, that is below 2^62. */

bool zc_document_refuse(struct zc_document *document, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(document->importer.problem, sizeof document->importer.problem, format, arguments);
    va_end(arguments);
    return false;
}

bool zc_document_fits(struct zc_document *document, bool allocated)
{
    return allocated || zc_document_refuse(document, "is too large for the memory that is free");
}

static size_t node_count(const struct zc_document *document)
{
    return document->nodes.size / sizeof(struct zc_document_node);
}

/* ---- The text ------------------------------------------------------------------------------- */

static const char UTF8_MARK[] = "\xef\xbb\xbf", UTF16_MARK[] = "\xff\xfe";

static size_t mark_size(const uint8_t *start, const char *mark)
{
    return memcmp(start, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
}

bool zc_document_recognises(const uint8_t *start)
{
    size_t step = mark_size(start, UTF16_MARK) ? 2 : 1;
    size_t at = mark_size(start, UTF8_MARK) + mark_size(start, UTF16_MARK);
    while (at < ZC_IMPORTER_PEEK && start[at] && strchr(" \t\r\n", start[at]))
        at += step;
    return at >= ZC_IMPORTER_PEEK || start[at] == '{';
}

/* Windows PowerShell writes UTF-16 when output is redirected. */
static bool convert_from_utf16(struct zc_document *document)
{
    struct zc_buffer utf16 = document->input;
    size_t left = utf16.size, room = 2 * left;
    document->input = (struct zc_buffer){0};
    char *from = (char *)utf16.data, *to = (char *)zc_buffer_reserve(&document->input, room);
    iconv_t converter = iconv_open("UTF-8", "UTF-16LE");
    bool converted = false;
    if ((intptr_t)converter != -1) {
        converted = to && iconv(converter, &from, &left, &to, &room) != (size_t)-1;
        document->input.size = 2 * utf16.size - room;
        iconv_close(converter);
    }
    zc_buffer_free(&utf16);
    return converted ||
           zc_document_refuse(document, "starts as UTF-16 text, but cannot be read as that");
}

static bool parse(struct zc_document *document)
{
    struct zc_buffer *input = &document->input;
    if (!zc_document_fits(document, zc_buffer_reserve(input, sizeof UTF8_MARK)) ||
        (mark_size(input->data, UTF16_MARK) && !convert_from_utf16(document)))
        return false;
    size_t skipped = mark_size(input->data, UTF8_MARK);
    json_error_t error;
    document->json = json_loadb((const char *)input->data + skipped, input->size - skipped,
                                JSON_ALLOW_NUL, &error);
    zc_buffer_free(input);
    if (document->json)
        return true;
    if (json_error_code(&error) == json_error_premature_end_of_input)
        return zc_document_refuse(document, "is JSON that is cut short");
    if (json_error_code(&error) == json_error_stack_overflow)
        return zc_document_refuse(document, "nests its JSON more than %d deep",
                                  JSON_PARSER_MAX_DEPTH);

    /* Jansson goes on to quote the input, which could act on a terminal. */
    const char *quote = strstr(error.text, " near ");
    return zc_document_refuse(document, "is not valid JSON: %.*s, at line %d, column %d",
                              quote ? (int)(quote - error.text) : (int)strlen(error.text),
                              error.text, error.line, error.column);
}

/* ---- Nodes ---------------------------------------------------------------------------------- */

static struct zc_text text_in(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    if (!json_is_string(value))
        return zc_text_of(NULL);
    return (struct zc_text){json_string_value(value), json_string_length(value)};
}

/* To JSON, 7.0 is 7. */
static bool is_whole(const json_t *number)
{
    double value = json_number_value(number);
    return json_is_number(number) && fabs(value) <= 0x1p53 && value == trunc(value);
}

static long long whole(const json_t *number)
{
    return is_whole(number) ? (long long)json_number_value(number) : 0;
}

static long long id_of(const struct zc_document_node *node)
{
    return whole(json_object_get(node->json, "id"));
}

struct zc_code_frame zc_document_frame(const struct zc_document_node *node)
{
    const json_t *own = json_object_get(node->json, "callFrame"), *frame = own ? own : node->json;
    const json_t *number = json_object_get(frame, "lineNumber");
    double line = json_is_number(number) ? json_number_value(number) + (own != NULL) : 0;
    struct zc_code_frame code = {.function = text_in(frame, "functionName"),
                                 .file = text_in(frame, "url"),
                                 .line = line > 0 && line < UINT32_MAX ? (uint32_t)line : 0};
    if (!code.function.size)
        code.function = zc_text_of("(anonymous)");
    code.symbol_file = code.file;
    code.symbol_line = code.line;
    return code;
}

static bool add_node(struct zc_document *document, struct zc_document_node node)
{
    const json_t *id = json_object_get(node.json, "id");
    if (!is_whole(id) && !(document->is_nested && json_is_object(node.json)))
        return zc_document_refuse(document, "has a node without a whole number as its id");
    if (is_whole(id)) {
        if (zc_map_find(&document->ids, (uint64_t)id_of(&node)))
            return zc_document_refuse(document, "has two nodes with the id %lld", id_of(&node));
        uint32_t *index = zc_map_add(&document->ids, (uint64_t)id_of(&node), sizeof *index);
        if (!index)
            return zc_document_fits(document, false);
        *index = (uint32_t)node_count(document);
    }
    return zc_document_fits(document, zc_buffer_append(&document->nodes, &node, sizeof node));
}

static bool find_node(struct zc_document *document, const json_t *id, const char *role,
                      uint32_t *index)
{
    if (!is_whole(id))
        return zc_document_refuse(document, "has a %s that is not the id of a node", role);
    const uint32_t *found = zc_map_find(&document->ids, (uint64_t)whole(id));
    if (!found)
        return zc_document_refuse(document, "has a %s with the id %lld, which no node has", role,
                                  whole(id));
    *index = *found;
    return true;
}

static bool adopt(struct zc_document *document, uint32_t parent, uint32_t child)
{
    struct zc_document_node *node = zc_document_node(document, child);
    if (!child || (node->has_parent && node->parent != parent))
        return zc_document_refuse(document, "is no tree: node %lld has %s", id_of(node),
                                  child ? "two parents" : "a parent, though it is the first");
    node->parent = parent;
    node->has_parent = true;
    return true;
}

static bool read_flat_nodes(struct zc_document *document, const json_t *nodes)
{
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        if (!add_node(document, (struct zc_document_node){.json = json_array_get(nodes, i)}))
            return false;
    }
    for (uint32_t i = 0, other = 0; i < node_count(document); i++) {
        const json_t *parent = json_object_get(zc_document_node(document, i)->json, "parent");
        const json_t *children = json_object_get(zc_document_node(document, i)->json, "children");
        if (i && parent &&
            !(find_node(document, parent, "parent", &other) && adopt(document, other, i)))
            return false;
        for (size_t at = 0; at < json_array_size(children); at++) {
            if (!find_node(document, json_array_get(children, at), "child", &other) ||
                !adopt(document, i, other))
                return false;
        }
    }
    return true;
}

static bool read_nested_nodes(struct zc_document *document, const json_t *head)
{
    bool ok = add_node(document, (struct zc_document_node){.json = head});
    for (uint32_t i = 0; ok && i < node_count(document); i++) {
        const json_t *children = json_object_get(zc_document_node(document, i)->json, "children");
        for (size_t at = 0; ok && at < json_array_size(children); at++)
            ok = add_node(document, (struct zc_document_node){.json = json_array_get(children, at),
                                                              .parent = i});
    }
    return ok;
}

/* Climbs from each node to one whose depth is known, and numbers those that it passed. */
static bool measure_depths(struct zc_document *document)
{
    for (uint32_t i = 1; i < node_count(document); i++) {
        uint32_t steps = 0, top = i;
        for (; top && !zc_document_node(document, top)->depth;
             top = zc_document_node(document, top)->parent) {
            if (++steps > node_count(document))
                return zc_document_refuse(document, "is no tree: node %lld is its own caller",
                                          id_of(zc_document_node(document, top)));
        }
        for (uint32_t at = i; steps; at = zc_document_node(document, at)->parent)
            zc_document_node(document, at)->depth =
                zc_document_node(document, top)->depth + steps--;
        struct zc_document_node *node = zc_document_node(document, i);
        node->is_idle =
            node->depth == 1 && strcmp(zc_document_frame(node).function.data, "(idle)") == 0;
    }
    return true;
}

/* ---- Samples -------------------------------------------------------------------------------- */

/* To an event, 0 is no time at all; so a file's clock is moved on by a microsecond. */
static bool to_nanoseconds(struct zc_document *document, long double microseconds, uint64_t *time)
{
    if (!(microseconds >= 0 && microseconds < MICROSECONDS_MAX))
        return zc_document_refuse(document, "has a time of %Lg microseconds, which is out of range",
                                  microseconds);
    *time = (uint64_t)(1000 * microseconds + 0.5) + 1000;
    return true;
}

static bool add_sample(struct zc_document *document, struct zc_tree_sample sample)
{
    return zc_document_fits(document, zc_buffer_append(&document->samples, &sample, sizeof sample));
}

/* The hits of a file without samples have no times. Those that they get follow the nodes' order. */
static bool spell_out_hits(struct zc_document *document)
{
    double all = 0;
    for (size_t i = 0; i < node_count(document); i++) {
        double hits =
            json_number_value(json_object_get(zc_document_node(document, i)->json, "hitCount"));
        if ((all += hits > 0 ? hits : 0) > HITS_MAX)
            return zc_document_refuse(document, "has no samples, and more than %d hits", HITS_MAX);
    }
    for (uint32_t i = 0; i < node_count(document); i++) {
        double hits =
            json_number_value(json_object_get(zc_document_node(document, i)->json, "hitCount"));
        for (uint32_t hit = 1; hit <= hits; hit++) {
            if (!add_sample(document, (struct zc_tree_sample){.node = i}))
                return false;
        }
    }
    return true;
}

static void space_evenly(struct zc_document *document)
{
    struct zc_tree_sample *samples = (void *)document->samples.data;
    size_t count = zc_document_sample_count(document);
    uint64_t step = count ? (document->end - document->start) / count : 0;
    for (size_t i = 0; i < count; i++)
        samples[i].time = document->start + i * (step ? step : ZC_DOCUMENT_USUAL_INTERVAL);
}

static bool read_samples(struct zc_document *document, const json_t *profile)
{
    const json_t *samples = json_object_get(profile, "samples");
    const json_t *deltas = json_object_get(profile, "timeDeltas");
    const json_t *times = deltas ? deltas : json_object_get(profile, "timestamps");
    long double unit = document->is_nested ? 1e6 : 1;
    long double clock = unit * json_number_value(json_object_get(profile, "startTime"));
    long double end = unit * json_number_value(json_object_get(profile, "endTime"));
    size_t count = json_array_size(samples), timed = json_array_size(times);
    if (timed && timed < count)
        return zc_document_refuse(document, "has %zu samples but %zu times", count, timed);

    /* The old form's first timestamp may be the start, which is only in whole seconds there. */
    size_t extra = !deltas && timed > count;
    if (extra)
        clock = json_number_value(json_array_get(times, 0));
    if (!to_nanoseconds(document, clock, &document->start) ||
        !to_nanoseconds(document, end > clock ? end : clock, &document->end))
        return false;

    for (size_t i = 0; i < count; i++) {
        struct zc_tree_sample sample = {0};
        const json_t *time = json_array_get(times, i + extra);
        if (timed && !json_is_number(time))
            return zc_document_refuse(document, "has a time that is not a number");
        clock = json_number_value(time) + (deltas ? clock : 0);
        if (!find_node(document, json_array_get(samples, i), "sample", &sample.node) ||
            !to_nanoseconds(document, clock, &sample.time) || !add_sample(document, sample))
            return false;
    }
    if (!count && !spell_out_hits(document))
        return false;
    if (!count || !timed)
        space_evenly(document);
    return true;
}

bool zc_document_read(struct zc_document *document)
{
    if (!parse(document))
        return false;

    /* Profiler.stop gives {"profile": ...}, and people save that as it is. */
    const json_t *inner = json_object_get(document->json, "profile");
    const json_t *profile = inner ? inner : document->json;
    const json_t *nodes = json_object_get(profile, "nodes");
    const json_t *head = json_object_get(profile, "head");
    document->is_nested = !json_array_size(nodes);
    if (document->is_nested && !json_is_object(head))
        return zc_document_refuse(document, "is %s, not a .cpuprofile or a recording",
                                  json_object_get(profile, "traceEvents") ? "a Chrome trace"
                                                                          : "JSON without nodes");
    return (document->is_nested ? read_nested_nodes(document, head)
                                : read_flat_nodes(document, nodes)) &&
           measure_depths(document) && read_samples(document, profile);
}

void zc_document_free(struct zc_document *document)
{
    json_decref(document->json);
    zc_buffer_free(&document->input);
    zc_buffer_free(&document->nodes);
    zc_buffer_free(&document->samples);
    zc_map_free(&document->ids);
}
