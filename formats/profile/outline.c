#include "formats/profile/outline.h"

#include "formats/character.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum {
    INDENTS_MAX = 64,
    COLUMN_MAX = 24
};

__attribute__((format(printf, 2, 3))) static void print(struct zc_outlet out, const char *format,
                                                        ...)
{
    char text[2 * INDENTS_MAX + 32];
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    out.write(out.context, text, zc_min((size_t)size, sizeof text - 1));
}

static void print_text(struct zc_outlet out, struct zc_text text)
{
    size_t written = 0;
    for (size_t at = 0; at < text.size;) {
        struct zc_character character = zc_character_at(text.data + at, text.size - at);
        if (character.class != ZC_CHARACTER_PLAIN) {
            out.write(out.context, text.data + written, at - written);
            if (character.size == 1)
                print(out, "\\x%02x", (uint8_t)text.data[at]);
            else
                print(out, "\\u%04" PRIx32, character.code);
            written = at + character.size;
        }
        at += character.size;
    }
    out.write(out.context, text.data + written, text.size - written);
}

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
    print(out, "%*s%s  ", (int)(style->width - zc_min(style->width, characters)), "", text);
}

static void print_node(struct zc_outlet out, const struct zc_tree *tree,
                       const struct zc_outline *style, const struct zc_tree_node *node)
{
    uint64_t all = zc_tree_node(tree, ZC_TREE_ROOT)->total;
    unsigned tenths = all ? (unsigned)(1000 * (double)node->total / (double)all + 0.5) : 0;
    print(out, "%3u.%u%%  ", tenths / 10, tenths % 10);
    print_ticks(out, style, node->total);
    if (!style->is_bottom_up)
        print_ticks(out, style, node->self);
    print(out, "%*s", 2 * (int)zc_min(node->depth, INDENTS_MAX), "");
    if (node->depth > INDENTS_MAX)
        print(out, "[%" PRIu32 "] ", node->depth);

    struct zc_tree_function function = zc_tree_function(tree, node->function);
    print_text(out, function.name);
    if (function.file.size) {
        print(out, "  ");
        print_text(out, function.file);
        if (function.line)
            print(out, ":%" PRIu32, function.line);
    }
    print(out, "\n");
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
        print(out, " Share  %*s  Bottom up\n", width, "Self");
    else
        print(out, " Share  %*s  %*s  Top down\n", width, "Total", width, "Self");
    for (uint32_t i = 0; i < walk.count; i++)
        print_node(out, tree, &full, zc_tree_node(tree, walk.nodes[i]));
    zc_tree_walk_free(&walk);
    return true;
}
