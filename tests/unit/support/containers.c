#include "tests/unit/support/containers.h"

#include "tests/unit/support/require.h"

#include <search.h>
#include <string.h>

void bytes_append(struct bytes *bytes, const void *data, size_t size)
{
    if (bytes->size + size >= bytes->capacity) {
        bytes->capacity = 2 * (bytes->size + size) + 16;
        bytes->data = realloc(bytes->data, bytes->capacity);
        REQUIRE(bytes->data);
    }
    if (size)
        memcpy(bytes->data + bytes->size, data, size);
    bytes->size += size;
    bytes->data[bytes->size] = 0;
}

void bytes_drop_front(struct bytes *bytes, size_t size)
{
    REQUIRE(size <= bytes->size);
    bytes->size -= size;
    if (size)
        memmove(bytes->data, bytes->data + size, bytes->size + 1);
}

void bytes_free(struct bytes *bytes)
{
    free(bytes->data);
    *bytes = (struct bytes){0};
}

struct item {
    uint64_t key;
    uint64_t object[];
};

static int compare_keys(const void *a, const void *b)
{
    uint64_t left = *(const uint64_t *)a;
    uint64_t right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

void *table_get(struct table *table, uint64_t key, size_t size)
{
    struct item **found = tfind(&key, &table->root, compare_keys);
    if (found)
        return (*found)->object;
    struct item *item = calloc(1, sizeof *item + size);
    REQUIRE(item);
    item->key = key;
    REQUIRE(tsearch(item, &table->root, compare_keys));
    table->count++;
    return item->object;
}

static void release_item(const void *node, VISIT visit, void *closure)
{
    void (**release)(void *object) = closure;
    if (visit == postorder || visit == leaf)
        (*release)((*(struct item *const *)node)->object);
}

void table_free(struct table *table, void (*release)(void *object))
{
    if (release)
        twalk_r(table->root, release_item, &release);
    tdestroy(table->root, free);
    *table = (struct table){0};
}
