/* A hash map from integers to objects of one size, which it owns. All zeros is an empty map. */
#ifndef ZC_PROTOCOL_MAP_H
#define ZC_PROTOCOL_MAP_H

#include "protocol/bytes.h"

#include <stdbool.h>

struct zc_map_slot {
    uint64_t key;
    void *object; /* Null in a free slot. */
};

struct zc_map {
    struct zc_map_slot *slots;
    size_t capacity; /* A power of two, at least twice the count. */
    size_t count;
    size_t object_size;
};

ZC_HOT size_t zc_map_home(const struct zc_map *map, uint64_t key)
{
    return (size_t)((key * 0x9e3779b97f4a7c15U) >> 32) & (map->capacity - 1);
}

/* The slot that holds `key`, or the free one where it belongs. The map must have slots. */
ZC_HOT struct zc_map_slot *zc_map_probe(const struct zc_map *map, uint64_t key)
{
    size_t i = zc_map_home(map, key);
    while (map->slots[i].object && map->slots[i].key != key)
        i = (i + 1) & (map->capacity - 1);
    return &map->slots[i];
}

ZC_HOT void *zc_map_find(const struct zc_map *map, uint64_t key)
{
    return map->slots ? zc_map_probe(map, key)->object : NULL;
}

/* Adds a zeroed object, or with size 0 only the key, which must be new. Null if out of memory. */
void *zc_map_add(struct zc_map *map, uint64_t key, size_t object_size);

/* Finds an object or adds it. Objects never move. */
ZC_HOT void *zc_map_get(struct zc_map *map, uint64_t key, size_t object_size)
{
    void *object = zc_map_find(map, key);
    return zc_unlikely(!object) ? zc_map_add(map, key, object_size) : object;
}

/* Frees the object of a key that is in the map. */
void zc_map_remove(struct zc_map *map, uint64_t key);

/* What every key of a set, a map with objects of size 0, leads to. */
extern const char zc_set_member;

/* Adds a key to a set, unless it is there or the set would have to grow. */
ZC_HOT bool zc_set_try_add(struct zc_map *set, uint64_t key)
{
    if (zc_unlikely(2 * set->count >= set->capacity))
        return false;
    struct zc_map_slot *slot = zc_map_probe(set, key);
    if (slot->object)
        return false;
    slot->key = key;
    slot->object = (void *)&zc_set_member;
    set->count++;
    return true;
}

/* Empties a slot, without freeing its object. */
ZC_HOT void zc_map_vacate(struct zc_map *map, const struct zc_map_slot *slot)
{
    /* Later entries whose probe passed over the hole move back into it. */
    size_t mask = map->capacity - 1;
    size_t hole = (size_t)(slot - map->slots);
    for (size_t i = (hole + 1) & mask; map->slots[i].object; i = (i + 1) & mask) {
        if (((i - zc_map_home(map, map->slots[i].key)) & mask) >= ((i - hole) & mask)) {
            map->slots[hole] = map->slots[i];
            hole = i;
        }
    }
    map->slots[hole].object = NULL;
    map->count--;
}

/* Removes a key from a set, if it is there. */
ZC_HOT bool zc_set_try_remove(struct zc_map *set, uint64_t key)
{
    const struct zc_map_slot *slot = set->slots ? zc_map_probe(set, key) : NULL;
    if (!slot || !slot->object)
        return false;
    zc_map_vacate(set, slot);
    return true;
}

void zc_map_free(struct zc_map *map);

/* The first used slot from index `from` on, or null. */
const struct zc_map_slot *zc_map_next(const struct zc_map *map, size_t from);

/* Visits each used slot. The body must not add to or remove from this map. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `slot` is being declared. */
#define ZC_MAP_FOR_EACH(slot, map)                                   \
    for (const struct zc_map_slot *slot = zc_map_next(map, 0); slot; \
         slot = zc_map_next(map, (size_t)(slot - (map)->slots) + 1))
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
