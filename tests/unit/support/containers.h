/* Containers for the models. They share no code or memory with what is being tested. */
#ifndef TESTS_SUPPORT_CONTAINERS_H
#define TESTS_SUPPORT_CONTAINERS_H

#include <stddef.h>
#include <stdint.h>

/* All zeros is empty. A NUL follows the data. */
struct bytes {
    uint8_t *data;
    size_t size;
    size_t capacity;
};

void bytes_append(struct bytes *bytes, const void *data, size_t size);
void bytes_drop_front(struct bytes *bytes, size_t size);
void bytes_free(struct bytes *bytes);

/* From integers to objects. All zeros is empty. */
struct table {
    void *root;
    size_t count;
};

/* Finds an object, or adds a zeroed one. */
void *table_get(struct table *table, uint64_t key, size_t size);

/* `release`, unless it is null, is first called on each object. */
void table_free(struct table *table, void (*release)(void *object));

#endif
