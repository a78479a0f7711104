#include "protocol/map.h"

#include "protocol/memory.h"

const char zc_set_member = 0;

static void free_object(const struct zc_map *map, void *object)
{
    if (map->object_size)
        zc_free(object, map->object_size);
}

static bool grow(struct zc_map *map)
{
    struct zc_map old = *map;
    size_t capacity = zc_max(2 * old.capacity, 16);
    struct zc_map_slot *slots = zc_alloc(capacity * sizeof *slots);
    if (!slots)
        return false;
    map->slots = slots;
    map->capacity = capacity;
    ZC_MAP_FOR_EACH (slot, &old)
        *zc_map_probe(map, slot->key) = *slot;
    zc_free(old.slots, old.capacity * sizeof *slots);
    return true;
}

void *zc_map_add(struct zc_map *map, uint64_t key, size_t object_size)
{
    if (2 * map->count >= map->capacity && !grow(map))
        return NULL;
    void *object = object_size ? zc_alloc(object_size) : (void *)&zc_set_member;
    if (!object)
        return NULL;
    *zc_map_probe(map, key) = (struct zc_map_slot){key, object};
    map->object_size = object_size;
    map->count++;
    return object;
}

void zc_map_remove(struct zc_map *map, uint64_t key)
{
    const struct zc_map_slot *slot = zc_map_probe(map, key);
    free_object(map, slot->object);
    zc_map_vacate(map, slot);
}

void zc_map_free(struct zc_map *map)
{
    ZC_MAP_FOR_EACH (slot, map)
        free_object(map, slot->object);
    zc_free(map->slots, map->capacity * sizeof *map->slots);
    *map = (struct zc_map){0};
}

const struct zc_map_slot *zc_map_next(const struct zc_map *map, size_t from)
{
    for (size_t i = from; i < map->capacity; i++) {
        if (map->slots[i].object)
            return &map->slots[i];
    }
    return NULL;
}
