/* The call trees of a report, in each of its forms. */
#include "cli/report/report.h"

#include "formats/profile/flame.h"
#include "formats/profile/outline.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t least_ticks(const struct calls *calls, const struct report_style *style)
{
    double all = (double)zc_tree_node(calls_tree(calls), ZC_TREE_ROOT)->total;
    return zc_max((uint64_t)fmin(ceil(all * style->min_share), 0x1p63), 1);
}

/* `inverted` is for the caller to free, whether it is used or not. */
static const struct zc_tree *tree_for(const struct calls *calls, const struct report_style *style,
                                      enum direction direction, struct zc_tree *inverted)
{
    *inverted = (struct zc_tree){0};
    if (direction == TOP_DOWN)
        return calls_tree(calls);
    calls_invert(calls, inverted, least_ticks(calls, style));
    return inverted;
}

static int as_duration(char *text, size_t size, uint64_t ticks)
{
    return snprintf(text, size, "%s", show_duration((double)ticks).text);
}

static int as_count(char *text, size_t size, uint64_t ticks)
{
    return snprintf(text, size, "%s", show_count(ticks).text);
}

static int as_samples(char *text, size_t size, uint64_t ticks)
{
    return snprintf(text, size, "%s", show_counted(ticks, "sample").text);
}

static void print_bytes(void *unused, const void *bytes, size_t size)
{
    (void)unused;
    fwrite(bytes, 1, size, stdout);
}

void print_tree(const struct calls *calls, const struct report_style *style,
                enum direction direction)
{
    bool of_zones = calls->source == CALLS_OF_ZONES;
    struct zc_outline outline = {.least = least_ticks(calls, style),
                                 .is_bottom_up = direction == BOTTOM_UP,
                                 .omits_folders = true,
                                 .width = of_zones ? strlen("1.23ms") : 0,
                                 .show = of_zones ? as_duration : as_count};
    struct zc_tree inverted;
    const struct zc_tree *tree = tree_for(calls, style, direction, &inverted);
    putchar('\n');
    require_memory(zc_outline_print((struct zc_outlet){print_bytes, NULL}, tree, &outline));
    zc_tree_free(&inverted);
}

static void write_node(struct sheet *sheet, const struct zc_tree *tree, enum direction direction,
                       uint32_t number, const uint32_t *ids)
{
    const struct zc_tree_node *node = zc_tree_node(tree, number);
    struct zc_tree_function function = zc_tree_function(tree, node->function);
    row_open(sheet);
    cell_uint(sheet, "id", ids[number]);
    if (node->depth)
        cell_uint(sheet, "parent", ids[node->parent]);
    else
        cell_null(sheet, "parent");
    cell_uint(sheet, "depth", node->depth);
    cell_text(sheet, "name", function.name);
    cell_text(sheet, "file", function.file);
    cell_uint(sheet, "line", function.line);
    if (direction == TOP_DOWN)
        cell_uint(sheet, "total", node->total);
    cell_uint(sheet, "self", direction == TOP_DOWN ? node->self : node->total);
    row_close(sheet);
}

void write_tree(struct sheet *sheet, const struct calls *calls, const struct report_style *style,
                enum direction direction)
{
    struct zc_tree inverted;
    struct zc_tree_walk walk;
    const struct zc_tree *tree = tree_for(calls, style, direction, &inverted);
    require_memory(zc_tree_walk(&walk, tree, ZC_TREE_HEAVIEST_FIRST, least_ticks(calls, style)));
    uint32_t *ids = allocated(calloc(zc_tree_node_count(tree), sizeof *ids));

    sheet_open(sheet, table_key(TABLE_TOP_DOWN + direction));
    if (sheet->is_heading)
        write_node(sheet, tree, direction, ZC_TREE_ROOT, ids);
    for (uint32_t i = 0; i < walk.count; i++) {
        ids[walk.nodes[i]] = i;
        write_node(sheet, tree, direction, walk.nodes[i], ids);
    }
    sheet_close(sheet);

    free(ids);
    zc_tree_walk_free(&walk);
    zc_tree_free(&inverted);
}

static void collect(void *buffer, const void *bytes, size_t size)
{
    require_memory(zc_buffer_append(buffer, bytes, size));
}

void report_flame_graph(const struct profile *profile, struct zc_outlet out)
{
    const struct calls *calls = &profile->calls;
    const char *program = profile->capture.decoder->process.name;
    bool of_zones = calls->source == CALLS_OF_ZONES;
    uint64_t all = zc_tree_node(calls_tree(calls), ZC_TREE_ROOT)->total;
    struct shown title =
        show("%s%s%s%s", program, *program ? ": " : "",
             of_zones ? show_duration((double)all).text : show_counted(all, "sample").text,
             of_zones ? " in zones" : "");

    struct zc_buffer picture = {0};
    struct zc_flame style = {zc_text_of(title.text), of_zones ? as_duration : as_samples};
    require_memory(
        zc_flame_write((struct zc_outlet){collect, &picture}, calls_tree(calls), &style));
    out.write(out.context, picture.data, picture.size);
    zc_buffer_free(&picture);
}
