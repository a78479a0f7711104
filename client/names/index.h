/* A hash index of handles. Any thread may search it, while the holder of a lock adds to it. */
#ifndef ZC_CLIENT_NAMES_INDEX_H
#define ZC_CLIENT_NAMES_INDEX_H

#include "protocol/bytes.h"

#include <stdatomic.h>
#include <stdbool.h>

/* Open addressing. A slot is 32 bits of hash above a handle, and is written once, with release. */
struct zc_table {
    size_t mask;
    _Atomic uint64_t slots[];
};

/* An outgrown table is left to its readers: together those are smaller than the last. */
struct zc_index {
    struct zc_table *_Atomic table;
    size_t count;
};

/* The handle for which `is` holds, or 0. Acquire: a slot publishes what its handle stands for. */
ZC_HOT uint32_t zc_index_find(struct zc_index *index, uint32_t hash,
                              bool (*is)(uint32_t, const void *), const void *key)
{
    struct zc_table *table = atomic_load_explicit(&index->table, memory_order_acquire);
    for (size_t i = hash & table->mask;; i = (i + 1) & table->mask) {
        uint64_t slot = atomic_load_explicit(&table->slots[i], memory_order_acquire);
        if (!slot || (slot >> 32 == hash && is((uint32_t)slot, key)))
            return (uint32_t)slot;
    }
}

/* This must have succeeded before the first search, and before each insertion. */
bool zc_index_make_room(struct zc_index *index);
void zc_index_insert(struct zc_index *index, uint32_t hash, uint32_t handle);

#endif
