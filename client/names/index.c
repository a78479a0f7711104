#include "client/names/index.h"

#include "protocol/memory.h"

enum {
    FIRST_INDEX_SLOTS = 512
};

static void place_slot(struct zc_table *table, uint64_t slot)
{
    size_t i = (slot >> 32) & table->mask;
    while (atomic_load_explicit(&table->slots[i], memory_order_relaxed))
        i = (i + 1) & table->mask;
    atomic_store_explicit(&table->slots[i], slot, memory_order_release);
}

/* The writers hold the lock, so their loads are relaxed. */
bool zc_index_make_room(struct zc_index *index)
{
    struct zc_table *old = atomic_load_explicit(&index->table, memory_order_relaxed);
    if (old && 2 * index->count <= old->mask)
        return true;
    size_t slots = old ? 2 * (old->mask + 1) : FIRST_INDEX_SLOTS;
    struct zc_table *table = zc_alloc(sizeof *table + slots * sizeof *table->slots);
    if (!table)
        return false;
    table->mask = slots - 1;
    for (size_t i = 0; old && i <= old->mask; i++) {
        uint64_t slot = atomic_load_explicit(&old->slots[i], memory_order_relaxed);
        if (slot)
            place_slot(table, slot);
    }
    atomic_store_explicit(&index->table, table, memory_order_release);
    return true;
}

void zc_index_insert(struct zc_index *index, uint32_t hash, uint32_t handle)
{
    index->count++;
    place_slot(atomic_load_explicit(&index->table, memory_order_relaxed),
               (uint64_t)hash << 32 | handle);
}
