#include "client/names/strings.h"
#include "client/unnoticed.h"

enum {
    RUN_TIME_LOCATIONS_MAX = 49152,
    SOURCE_HINTS_LOG2 = 16
};

struct zc_index zc_location_index;
_Atomic uint16_t zc_place_hints[ZC_PLACE_HINTS];
struct zc_place zc_constant_places[ZC_LOCATIONS_MAX];
static _Atomic uint16_t source_hints[1 << SOURCE_HINTS_LOG2];

struct location_key {
    const struct zc_source *source;
    const struct zc_place *place; /* Where the source came from, if from one. */
    uint32_t category;
};

ZC_HOT uint32_t hash_source(const struct zc_source *source)
{
    return (
        uint32_t)(zc_hash_text((struct zc_text){source->name, source->name_size},
                               (uint64_t)source->color << 32 | source->line) +
                  3 * zc_hash_text((struct zc_text){source->function, source->function_size}, 0) +
                  5 * zc_hash_text((struct zc_text){source->file, source->file_size}, 0));
}

ZC_HOT bool is_source(uint32_t handle, const void *key)
{
    const struct zc_source *source = ((const struct location_key *)key)->source;
    const struct zc_location *location = &zc_interned->locations[handle];
    return location->category == ((const struct location_key *)key)->category &&
           location->line == source->line && location->color == source->color &&
           zc_has_interned(location->name, (struct zc_text){source->name, source->name_size}) &&
           zc_has_interned(location->function,
                           (struct zc_text){source->function, source->function_size}) &&
           zc_has_interned(location->file, (struct zc_text){source->file, source->file_size});
}

/* Under the lock. */
static uint32_t add_location(const struct location_key *key, uint32_t hash)
{
    const struct zc_source *source = key->source;
    const struct zc_place *place = key->place;
    struct zc_location location = {
        .name = zc_intern_part(source->name, source->name_size),
        .function = zc_intern_part(source->function, source->function_size),
        .file = zc_intern_part(source->file, source->file_size),
        .line = source->line,
        .color = source->color,
        .category = key->category,
    };
    uint32_t handle = zc_names_location_count(zc_interned);
    if (location.name == ZC_STRING_OVERFLOW || location.function == ZC_STRING_OVERFLOW ||
        location.file == ZC_STRING_OVERFLOW || !zc_index_make_room(&zc_location_index) ||
        !zc_names_define_location(zc_interned, handle, &location))
        return ZC_LOCATION_OVERFLOW;
    if (place && zc_is_constant(place->name) && zc_is_constant(place->function) &&
        zc_is_constant(place->file))
        zc_constant_places[handle] = *place;
    zc_index_insert(&zc_location_index, hash, handle);
    return handle;
}

static __attribute__((noinline)) uint32_t intern_new_location(struct location_key key,
                                                              uint32_t hash)
{
    ZC_UNNOTICED;
    zc_intern_lock();
    uint32_t handle = zc_index_find(&zc_location_index, hash, is_source, &key);
    if (!handle)
        handle = add_location(&key, hash);
    zc_intern_unlock();
    return handle;
}

static uint32_t intern_location(struct location_key key, bool is_static)
{
    /* Counted first: if the table was full before the search, the search missed nothing. */
    uint32_t count = zc_names_location_count(zc_interned);
    uint32_t hash = hash_source(key.source) + key.category;
    uint32_t handle = zc_index_find(&zc_location_index, hash, is_source, &key);
    if (handle)
        return handle;
    if (count >= (is_static ? ZC_LOCATIONS_MAX : RUN_TIME_LOCATIONS_MAX))
        return ZC_LOCATION_OVERFLOW;
    return intern_new_location(key, hash);
}

/* The ends of a text, which tell most names apart for far less than a hash. */
ZC_HOT uint64_t ends_of(const char *text, size_t size)
{
    if (size >= sizeof(uint64_t))
        return size + 3 * zc_load64(text) + 5 * zc_load64(text + size - sizeof(uint64_t));
    uint64_t all = 0;
    for (size_t i = 0; i < size; i++)
        all = all << 8 | (uint8_t)text[i];
    return all;
}

uint32_t zc_intern_source(const struct zc_source *source)
{
    const uint64_t odd = 0x9e3779b97f4a7c15U;
    uint64_t ends = source->name_size ? ends_of(source->name, source->name_size)
                                      : ends_of(source->function, source->function_size);
    ends = (ends ^ ends >> 32) + ((uint64_t)source->line << 40 | source->file_size << 32);
    _Atomic uint16_t *hint = &source_hints[ends * odd >> (64 - SOURCE_HINTS_LOG2)];

    /* Acquire and release: the location is defined before a hint names it. */
    uint32_t handle = atomic_load_explicit(hint, memory_order_acquire);
    if (zc_likely(handle >= ZC_LOCATION_FIRST &&
                  is_source(handle, &(struct location_key){.source = source})))
        return handle;
    handle = zc_intern_source_in(0, source, false);
    atomic_store_explicit(hint, (uint16_t)handle, memory_order_release);
    return handle;
}

uint32_t zc_intern_source_in(uint32_t category, const struct zc_source *source, bool is_static)
{
    return intern_location((struct location_key){source, NULL, category}, is_static);
}

static bool has_string(uint32_t handle, const char *string)
{
    return string ? strcmp(zc_interned->strings[handle]->text, string) == 0
                  : handle == ZC_STRING_EMPTY;
}

uint32_t zc_intern_place(const struct zc_place *place)
{
    uint32_t handle = atomic_load_explicit(zc_place_hint(place), memory_order_acquire);
    const struct zc_location *guess = &zc_interned->locations[handle];
    if (handle && guess->line == place->line && guess->color == place->color &&
        has_string(guess->name, place->name) && has_string(guess->function, place->function) &&
        has_string(guess->file, place->file))
        return handle;

    struct zc_text name = zc_text_of(place->name);
    struct zc_text function = zc_text_of(place->function);
    struct zc_text file = zc_text_of(place->file);
    const struct zc_source source = {name.data, name.size, function.data, function.size,
                                     file.data, file.size, place->line,   place->color};
    handle = intern_location((struct location_key){&source, place, 0}, true);
    atomic_store_explicit(zc_place_hint(place), (uint16_t)handle, memory_order_release);
    return handle;
}
