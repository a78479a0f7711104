/*
 * Viewers take times from two places: a sample lasts until the next, and a hit is an equal share of
 * the whole. The two agree only if idle time is sampled as often as the rest, so it is.
 */
#include "formats/profile/cpuprofile.h"

#include "formats/json.h"
#include "protocol/memory.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    /* Past this many, idle samples are thinned. They are all still counted as hits. */
    IDLE_SAMPLES_MAX = 1 << 20
};

enum pass {
    COUNT,
    SAMPLES,
    DELTAS
};

struct writer {
    struct zc_json json;
    const struct zc_tree *tree;
    struct zc_cpuprofile_times times;
    uint32_t idle; /* A node after those of the tree. */
    uint64_t idle_hits;
    enum pass pass;
    uint64_t previous; /* In microseconds. */
};

static uint64_t microseconds(uint64_t time)
{
    return time / 1000 + (time % 1000 >= 500);
}

static void add_sample(struct writer *writer, uint32_t node, uint64_t time)
{
    if (writer->pass == SAMPLES)
        zc_json_uint(&writer->json, NULL, node + 1);
    if (writer->pass == DELTAS)
        zc_json_int(&writer->json, NULL, (int64_t)(microseconds(time) - writer->previous));
    writer->previous = microseconds(time);
}

/* How many ticks would fit between two times, to the nearest. */
static uint64_t ticks_between(const struct writer *writer, uint64_t from, uint64_t to)
{
    uint64_t interval = writer->times.interval;
    if (!interval || to <= from)
        return 0;
    return (to - from) / interval + ((to - from) % interval > interval / 2);
}

static void add_idle(struct writer *writer, uint64_t from, uint64_t ticks)
{
    if (writer->pass == COUNT) {
        writer->idle_hits += ticks;
        return;
    }
    uint64_t stride = 1 + writer->idle_hits / IDLE_SAMPLES_MAX;
    for (uint64_t left = ticks; left; left -= zc_min(left, stride))
        add_sample(writer, writer->idle, from + (ticks - left) * writer->times.interval);
}

static void pass_over_samples(struct writer *writer, enum pass pass)
{
    writer->pass = pass;
    writer->previous = microseconds(writer->times.start);
    uint64_t covered = writer->times.start;
    for (size_t i = 0; i < zc_tree_sample_count(writer->tree); i++) {
        struct zc_tree_sample sample = zc_tree_sample(writer->tree, i);
        add_idle(writer, covered, ticks_between(writer, covered, sample.time));
        add_sample(writer, sample.node, sample.time);
        covered = zc_max(covered, sample.time + writer->times.interval);
    }

    /* Without one after it, the last sample would have no length. */
    add_idle(writer, covered, zc_max(ticks_between(writer, covered, writer->times.end), 1) - 1);
    add_idle(writer, writer->times.end, 1);
}

static void open_node(struct zc_json *json, uint32_t node, struct zc_tree_function function,
                      uint32_t file_number, uint64_t hits)
{
    char script[12];
    snprintf(script, sizeof script, "%" PRIu32, file_number);
    zc_json_open(json, NULL, '{');
    zc_json_uint(json, "id", node + 1);
    zc_json_open(json, "callFrame", '{');
    zc_json_text(json, "functionName", function.name);
    zc_json_string(json, "scriptId", script);
    zc_json_text(json, "url", function.file);
    zc_json_int(json, "lineNumber", (int64_t)function.line - 1);
    zc_json_int(json, "columnNumber", -1);
    zc_json_close(json, '}');
    zc_json_uint(json, "hitCount", hits);
}

static void write_nodes(struct writer *writer)
{
    struct zc_json *json = &writer->json;
    const struct zc_tree *tree = writer->tree;
    zc_json_open(json, "nodes", '[');
    for (uint32_t i = 0; i < zc_tree_node_count(tree); i++) {
        const struct zc_tree_node *node = zc_tree_node(tree, i);
        open_node(json, i, zc_tree_function(tree, node->function),
                  zc_tree_file_number(tree, node->function), node->self);
        zc_json_open(json, "children", '[');
        for (uint32_t at = node->first_child; at; at = zc_tree_node(tree, at)->next_sibling)
            zc_json_uint(json, NULL, at + 1);
        if (i == ZC_TREE_ROOT)
            zc_json_uint(json, NULL, writer->idle + 1);
        zc_json_close(json, ']');
        zc_json_close(json, '}');
    }
    struct zc_tree_function idle = {zc_text_of("(idle)"), zc_text_of(NULL), 0};
    open_node(json, writer->idle, idle, 0, writer->idle_hits);
    zc_json_close(json, '}');
    zc_json_close(json, ']');
}

static void count_idle_without_samples(struct writer *writer)
{
    uint64_t left = ticks_between(writer, writer->times.start, writer->times.end), busy = 0;
    for (uint32_t i = 0; i < zc_tree_node_count(writer->tree); i++)
        busy += zc_tree_node(writer->tree, i)->self;

    /* With no hits at all, DevTools divides by zero. */
    writer->idle_hits = busy ? left - zc_min(left, busy) : zc_max(left, 1);
}

bool zc_cpuprofile_write(struct zc_outlet out, const struct zc_tree *tree,
                         struct zc_cpuprofile_times times)
{
    struct writer *writer = zc_alloc(sizeof *writer);
    if (!writer)
        return false;
    size_t count = zc_tree_sample_count(tree);
    for (size_t i = 0; i < count; i++) {
        times.start = zc_min(times.start, zc_tree_sample(tree, i).time);
        times.end = zc_max(times.end, zc_tree_sample(tree, i).time);
    }
    struct zc_json *json = &writer->json;
    json->out = out;
    writer->tree = tree;
    writer->times = times;
    writer->idle = zc_tree_node_count(tree);
    if (count)
        pass_over_samples(writer, COUNT);
    else
        count_idle_without_samples(writer);

    zc_json_open(json, NULL, '{');
    write_nodes(writer);
    zc_json_uint(json, "startTime", microseconds(times.start));
    zc_json_uint(json, "endTime", microseconds(times.end));
    for (enum pass pass = SAMPLES; pass <= DELTAS; pass++) {
        zc_json_open(json, pass == SAMPLES ? "samples" : "timeDeltas", '[');
        if (count)
            pass_over_samples(writer, pass);
        zc_json_close(json, ']');
    }
    zc_json_close(json, '}');
    zc_json_flush(json);
    zc_free(writer, sizeof *writer);
    return true;
}
