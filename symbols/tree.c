#include "symbols/tree.h"

#include "protocol/memory.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    PAGE = 4096
};

struct zc_tree_slot {
    uint64_t key;
    uint32_t value; /* 0 in a free slot. */
};

/* A text is an offset in tree->texts, of its size as u32, its bytes and a NUL. 0 is empty. */
struct function {
    uint32_t name;
    uint32_t file;
    uint32_t line;
};

/* ---- Storage. A struct zc_map would ask for small objects. ---------------------------------- */

static struct zc_tree_slot *probe(const struct zc_tree_index *index, uint64_t key)
{
    size_t at = (size_t)(key * 0x9e3779b97f4a7c15U >> (64 - __builtin_ctzll(index->capacity)));
    while (index->slots[at].value && index->slots[at].key != key)
        at = (at + 1) & (index->capacity - 1);
    return &index->slots[at];
}

static void free_index(struct zc_tree_index *index)
{
    zc_free(index->slots, index->capacity * sizeof *index->slots);
}

static bool has_room(struct zc_tree_index *index)
{
    if (2 * index->count < index->capacity)
        return true;
    struct zc_tree_index larger = *index;
    larger.capacity = zc_max(2 * index->capacity, PAGE / sizeof *index->slots);
    larger.slots = zc_alloc(larger.capacity * sizeof *index->slots);
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < index->capacity; i++) {
        if (index->slots[i].value)
            *probe(&larger, index->slots[i].key) = index->slots[i];
    }
    free_index(index);
    *index = larger;
    return true;
}

/* Adds `size` zeroed bytes to `buffer`, and enters them as `value`. Null if there is no room. */
static void *enter(struct zc_tree *tree, struct zc_tree_index *index, uint64_t key, size_t value,
                   struct zc_buffer *buffer, size_t size)
{
    uint8_t *room = zc_buffer_reserve(buffer, size);
    if (!room || value >= UINT32_MAX || !has_room(index)) {
        tree->failed = true;
        return NULL;
    }
    *probe(index, key) = (struct zc_tree_slot){key, (uint32_t)value};
    index->count++;
    buffer->size += size;
    return room;
}

static struct zc_text text_at(const struct zc_tree *tree, uint32_t offset)
{
    const char *at = (const char *)tree->texts.data + offset;
    return (struct zc_text){at + sizeof(uint32_t), zc_load32(at)};
}

static const struct function *function_at(const struct zc_tree *tree, uint32_t function)
{
    return (const struct function *)tree->functions.data + function;
}

/* Here and for functions, contents whose hashes are equal take the next free key. */
static uint32_t intern_text(struct zc_tree *tree, struct zc_text text)
{
    if (!text.size)
        return 0;
    uint64_t key = XXH3_64bits(text.data, text.size);
    for (uint32_t known; (known = probe(&tree->text_index, key)->value); key++) {
        struct zc_text other = text_at(tree, known);
        if (other.size == text.size && memcmp(other.data, text.data, text.size) == 0)
            return known;
    }
    size_t offset = tree->texts.size;
    uint8_t *room =
        enter(tree, &tree->text_index, key, offset, &tree->texts, sizeof(uint32_t) + text.size + 1);
    if (!room)
        return 0;
    zc_put(zc_put32(room, (uint32_t)text.size), text.data, text.size);
    return (uint32_t)offset;
}

bool zc_tree_init(struct zc_tree *tree, bool keeps_samples)
{
    *tree = (struct zc_tree){.keeps_samples = keeps_samples};
    if (!zc_buffer_reserve(&tree->nodes, PAGE) || !zc_buffer_reserve(&tree->functions, PAGE) ||
        !zc_buffer_reserve(&tree->texts, PAGE) || !zc_buffer_reserve(&tree->samples, PAGE) ||
        !has_room(&tree->node_index) || !has_room(&tree->function_index) ||
        !has_room(&tree->text_index)) {
        zc_tree_free(tree);
        return false;
    }
    tree->nodes.size = sizeof(struct zc_tree_node);
    tree->texts.size = sizeof(uint32_t) + 1;
    struct function root = {.name = intern_text(tree, zc_text_of("(root)"))};
    return zc_buffer_append(&tree->functions, &root, sizeof root);
}

void zc_tree_free(struct zc_tree *tree)
{
    zc_buffer_free(&tree->nodes);
    zc_buffer_free(&tree->samples);
    zc_buffer_free(&tree->functions);
    zc_buffer_free(&tree->texts);
    free_index(&tree->node_index);
    free_index(&tree->function_index);
    free_index(&tree->text_index);
    *tree = (struct zc_tree){0};
}

/* ---- Building ------------------------------------------------------------------------------- */

uint32_t zc_tree_intern(struct zc_tree *tree, const struct zc_tree_function *function)
{
    struct function wanted = {.name = intern_text(tree, function->name), .line = function->line};
    wanted.file = intern_text(tree, function->file);
    if ((function->name.size && !wanted.name) || (function->file.size && !wanted.file))
        return 0;

    uint64_t key = XXH3_64bits(&wanted, sizeof wanted);
    for (uint32_t known; (known = probe(&tree->function_index, key)->value); key++) {
        if (memcmp(function_at(tree, known), &wanted, sizeof wanted) == 0)
            return known;
    }
    uint32_t number = zc_tree_function_count(tree);
    void *room = enter(tree, &tree->function_index, key, number, &tree->functions, sizeof wanted);
    if (!room)
        return 0;
    memcpy(room, &wanted, sizeof wanted);
    return number;
}

static uint64_t child_key(uint32_t parent, uint32_t function)
{
    return (uint64_t)parent << 32 | function;
}

uint32_t zc_tree_find(const struct zc_tree *tree, uint32_t parent, uint32_t function)
{
    return probe(&tree->node_index, child_key(parent, function))->value;
}

uint32_t zc_tree_child(struct zc_tree *tree, uint32_t parent, uint32_t function)
{
    if (!function)
        return parent;
    uint32_t number = zc_tree_find(tree, parent, function);
    if (zc_likely(number))
        return number;

    number = zc_tree_node_count(tree);
    struct zc_tree_node *child = enter(tree, &tree->node_index, child_key(parent, function), number,
                                       &tree->nodes, sizeof *child);
    if (!child)
        return parent;
    struct zc_tree_node *above = zc_tree_node(tree, parent);
    *child =
        (struct zc_tree_node){.function = function, .parent = parent, .depth = above->depth + 1};
    if (above->last_child)
        zc_tree_node(tree, above->last_child)->next_sibling = number;
    else
        above->first_child = number;
    above->last_child = number;
    return number;
}

void zc_tree_tick(struct zc_tree *tree, uint32_t node, uint64_t time)
{
    zc_tree_node(tree, node)->self++;
    struct zc_tree_sample sample = {time, node};
    if (tree->keeps_samples && !zc_buffer_append(&tree->samples, &sample, sizeof sample))
        tree->failed = true;
}

uint32_t zc_tree_add_path(struct zc_tree *tree, const uint32_t *path, size_t depth, uint64_t time)
{
    uint32_t node = ZC_TREE_ROOT;
    while (depth)
        node = zc_tree_child(tree, node, path[--depth]);
    zc_tree_tick(tree, node, time);
    return node;
}

void zc_tree_sum(struct zc_tree *tree)
{
    struct zc_tree_node *nodes = zc_tree_node(tree, ZC_TREE_ROOT);
    uint32_t count = zc_tree_node_count(tree);
    for (uint32_t i = 0; i < count; i++)
        nodes[i].total = nodes[i].self;
    for (uint32_t i = count - 1; i > 0; i--)
        nodes[nodes[i].parent].total += nodes[i].total;
}

/* ---- Reading -------------------------------------------------------------------------------- */

uint32_t zc_tree_function_count(const struct zc_tree *tree)
{
    return (uint32_t)(tree->functions.size / sizeof(struct function));
}

struct zc_tree_function zc_tree_function(const struct zc_tree *tree, uint32_t function)
{
    const struct function *found = function_at(tree, function);
    return (struct zc_tree_function){text_at(tree, found->name), text_at(tree, found->file),
                                     found->line};
}

uint32_t zc_tree_file_number(const struct zc_tree *tree, uint32_t function)
{
    return function_at(tree, function)->file;
}

/* ---- Views ---------------------------------------------------------------------------------- */

struct ordering {
    const struct zc_tree *tree;
    enum zc_tree_order order;
};

static int compare_nodes(const void *left, const void *right, void *context)
{
    const struct ordering *by = context;
    const struct zc_tree_node *a = zc_tree_node(by->tree, *(const uint32_t *)left);
    const struct zc_tree_node *b = zc_tree_node(by->tree, *(const uint32_t *)right);
    if (a->parent != b->parent)
        return a->parent < b->parent ? -1 : 1;
    if (by->order == ZC_TREE_HEAVIEST_FIRST && a->total != b->total)
        return a->total > b->total ? -1 : 1;
    int by_name = strcmp(zc_tree_function(by->tree, a->function).name.data,
                         zc_tree_function(by->tree, b->function).name.data);
    return by_name ? by_name : (a > b) - (a < b);
}

bool zc_tree_walk(struct zc_tree_walk *walk, const struct zc_tree *tree, enum zc_tree_order order,
                  uint64_t least)
{
    const struct zc_tree_node *nodes = zc_tree_node(tree, ZC_TREE_ROOT);
    uint32_t count = zc_tree_node_count(tree);
    *walk = (struct zc_tree_walk){.size = zc_max(3 * sizeof(uint32_t) * count, PAGE)};
    walk->nodes = zc_alloc(walk->size);
    if (!walk->nodes)
        return false;

    /* A node's `extent` is first how many are shown below it, and then where its next child goes.
     */
    uint32_t *sorted = walk->nodes + count, *extent = sorted + count;
    uint32_t shown = 0;
    for (uint32_t i = count - 1; i > 0; i--) {
        if (nodes[i].total < least && !extent[i])
            continue;
        sorted[shown++] = i;
        extent[nodes[i].parent] += extent[i] + 1;
    }
    qsort_r(sorted, shown, sizeof *sorted, compare_nodes, &(struct ordering){tree, order});

    /* They are sorted by parent, so each is placed before its children are. */
    extent[ZC_TREE_ROOT] = 1;
    for (uint32_t i = 0; i < shown; i++) {
        uint32_t node = sorted[i], place = extent[nodes[node].parent];
        walk->nodes[place] = node;
        extent[nodes[node].parent] += extent[node] + 1;
        extent[node] = place + 1;
    }
    walk->count = shown + 1;
    return true;
}

void zc_tree_walk_free(struct zc_tree_walk *walk)
{
    zc_free(walk->nodes, walk->size);
    *walk = (struct zc_tree_walk){0};
}

bool zc_tree_invert(struct zc_tree *bottom_up, const struct zc_tree *top_down, uint64_t least,
                    uint32_t depth)
{
    struct {
        uint64_t self;
        uint32_t number; /* In the new tree. */
    } * functions;
    size_t size = zc_max(zc_tree_function_count(top_down) * sizeof *functions, PAGE);
    functions = zc_alloc(size);
    if (!functions || !zc_tree_init(bottom_up, false)) {
        zc_free(functions, size);
        return false;
    }
    for (uint32_t i = 1; i < zc_tree_function_count(top_down); i++) {
        struct zc_tree_function function = zc_tree_function(top_down, i);
        functions[i].number = zc_tree_intern(bottom_up, &function);
    }
    const struct zc_tree_node *nodes = zc_tree_node(top_down, ZC_TREE_ROOT);
    for (uint32_t i = 0; i < zc_tree_node_count(top_down); i++)
        functions[nodes[i].function].self += nodes[i].self;

    for (uint32_t i = 0; i < zc_tree_node_count(top_down); i++) {
        uint32_t to = ZC_TREE_ROOT;
        uint32_t levels = nodes[i].self && functions[nodes[i].function].self >= least ? depth : 0;
        for (uint32_t from = i; from != ZC_TREE_ROOT && levels--; from = nodes[from].parent)
            to = zc_tree_child(bottom_up, to, functions[nodes[from].function].number);
        zc_tree_node(bottom_up, to)->self += nodes[i].self;
    }
    zc_free(functions, size);
    zc_tree_sum(bottom_up);
    if (!bottom_up->failed)
        return true;
    zc_tree_free(bottom_up);
    return false;
}
