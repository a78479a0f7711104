#include "formats/profile/outline.h"

#include "formats/profile/visible.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    INDENTS_MAX = 64,
    COLUMN_MAX = 24
};

static int show_number(char *text, size_t size, uint64_t ticks)
{
    return snprintf(text, size, "%" PRIu64, ticks);
}

static void print_ticks(struct zc_outlet out, const struct zc_outline *style, uint64_t ticks)
{
    char text[COLUMN_MAX];
    style->show(text, sizeof text, ticks);
    size_t characters = 0;
    for (const char *at = text; *at; at++)
        characters += (*at & 0xc0) != 0x80;
    zc_write_formatted(out, "%*s%s  ", (int)(style->width - zc_min(style->width, characters)), "",
                       text);
}

static void print_node(struct zc_outlet out, const struct zc_tree *tree,
                       const struct zc_outline *style, const struct zc_tree_node *node)
{
    uint64_t all = zc_tree_node(tree, ZC_TREE_ROOT)->total;
    unsigned tenths = all ? (unsigned)(1000 * (double)node->total / (double)all + 0.5) : 0;
    zc_write_formatted(out, "%3u.%u%%  ", tenths / 10, tenths % 10);
    print_ticks(out, style, node->total);
    if (!style->is_bottom_up)
        print_ticks(out, style, node->self);
    zc_write_formatted(out, "%*s", 2 * (int)zc_min(node->depth, INDENTS_MAX), "");
    if (node->depth > INDENTS_MAX)
        zc_write_formatted(out, "[%" PRIu32 "] ", node->depth);

    struct zc_tree_function function = zc_tree_function(tree, node->function);
    zc_write_visible(out, function.name);
    if (function.file.size) {
        zc_write_formatted(out, "  ");
        zc_write_visible(out, style->omits_folders ? zc_text_of(basename(function.file.data))
                                                   : function.file);
        if (function.line)
            zc_write_formatted(out, ":%" PRIu32, function.line);
    }
    zc_write_formatted(out, "\n");
}

bool zc_outline_print(struct zc_outlet out, const struct zc_tree *tree,
                      const struct zc_outline *style)
{
    struct zc_tree_walk walk;
    if (!zc_tree_walk(&walk, tree, ZC_TREE_HEAVIEST_FIRST, style->least))
        return false;

    char widest[COLUMN_MAX];
    struct zc_outline full = *style;
    full.show = full.show ? full.show : show_number;
    int size = full.show(widest, sizeof widest, zc_tree_node(tree, ZC_TREE_ROOT)->total);
    full.width = zc_min(zc_max(zc_max(full.width, (size_t)size), strlen("Total")), COLUMN_MAX);

    int width = (int)full.width;
    if (full.is_bottom_up)
        zc_write_formatted(out, " Share  %*s  Bottom up\n", width, "Self");
    else
        zc_write_formatted(out, " Share  %*s  %*s  Top down\n", width, "Total", width, "Self");
    for (uint32_t i = 0; i < walk.count; i++)
        print_node(out, tree, &full, zc_tree_node(tree, walk.nodes[i]));
    zc_tree_walk_free(&walk);
    return true;
}
