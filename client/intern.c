#include "client/intern.h"

#include "client/linux/system.h"
#include "client/unnoticed.h"
#include "protocol/memory.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    RUN_TIME_LOCATIONS_MAX = 49152,
    SOURCE_HINTS_LOG2 = 16,
    FIRST_INDEX_SLOTS = 512
};

/* Open addressing. A slot is 32 bits of hash above a handle, and is written once, with release. */
struct table {
    size_t mask;
    _Atomic uint64_t slots[];
};

/* An outgrown table is left to its readers: together those are smaller than the last. */
struct index {
    struct table *_Atomic table;
    size_t count;
};

struct string_key {
    struct zc_text text;
    uintptr_t identity;
};

/* What is used of a share of the strings. Relaxed: without the lock, it is read only as a hint. */
struct share {
    _Atomic size_t count;
    _Atomic size_t bytes;
};

/* No name has these identities, which are not addresses. */
static const uintptr_t STACK = UINTPTR_MAX;
static const uintptr_t FRAME = UINTPTR_MAX - 1;
static const uintptr_t COUNTER = UINTPTR_MAX - 2;

static struct share names_share = {ZC_STRING_FIRST, 1024};
static struct share stacks_share;

static pthread_mutex_t lock =
    PTHREAD_MUTEX_INITIALIZER; /* For adding. Nothing is taken under it. */
static _Thread_local _Atomic bool holds_lock __attribute__((tls_model("initial-exec")));
static struct zc_names *names;
static struct index string_index;
static struct index location_index;
static struct index counter_index;
static uintptr_t constants_start;
static uintptr_t constants_end;

static uintptr_t identities[ZC_STRINGS_MAX];
static _Atomic uint16_t source_hints[1 << SOURCE_HINTS_LOG2];
_Atomic uint32_t zc_name_hints[1 << ZC_NAME_HINTS_LOG2];
const char *_Atomic zc_constant_names[ZC_STRINGS_MAX];
_Atomic uint16_t zc_place_hints[ZC_PLACE_HINTS];
struct zc_place zc_constant_places[ZC_LOCATIONS_MAX];

/* Relaxed: only this thread and its signal handlers see the flag, and the calls are barriers. */
static void take_lock(void)
{
    atomic_store_explicit(&holds_lock, true, memory_order_relaxed);
    pthread_mutex_lock(&lock);
}

static void drop_lock(void)
{
    pthread_mutex_unlock(&lock);
    atomic_store_explicit(&holds_lock, false, memory_order_relaxed);
}

bool zc_intern_is_interrupted(void)
{
    return atomic_load_explicit(&holds_lock, memory_order_relaxed);
}

static bool is_constant(const char *text)
{
    return !text || ((uintptr_t)text >= constants_start && (uintptr_t)text < constants_end);
}

/* ---- Indexes -------------------------------------------------------------------------------- */

ZC_HOT uint32_t find(struct index *index, uint32_t hash, bool (*is)(uint32_t, const void *),
                     const void *key)
{
    struct table *table = atomic_load_explicit(&index->table, memory_order_acquire);
    for (size_t i = hash & table->mask;; i = (i + 1) & table->mask) {
        uint64_t slot = atomic_load_explicit(&table->slots[i], memory_order_acquire);
        if (!slot || (slot >> 32 == hash && is((uint32_t)slot, key)))
            return (uint32_t)slot;
    }
}

static void place_slot(struct table *table, uint64_t slot)
{
    size_t i = (slot >> 32) & table->mask;
    while (atomic_load_explicit(&table->slots[i], memory_order_relaxed))
        i = (i + 1) & table->mask;
    atomic_store_explicit(&table->slots[i], slot, memory_order_release);
}

/* The writers hold the lock, so their loads are relaxed. */
static bool make_room(struct index *index)
{
    struct table *old = atomic_load_explicit(&index->table, memory_order_relaxed);
    if (old && 2 * index->count <= old->mask)
        return true;
    size_t slots = old ? 2 * (old->mask + 1) : FIRST_INDEX_SLOTS;
    struct table *table = zc_alloc(sizeof *table + slots * sizeof *table->slots);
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

static void insert(struct index *index, uint32_t hash, uint32_t handle)
{
    index->count++;
    place_slot(atomic_load_explicit(&index->table, memory_order_relaxed),
               (uint64_t)hash << 32 | handle);
}

struct zc_names *zc_intern_init(void)
{
    /* Acquire and release: who finds it set finds the tables. */
    static struct zc_names *_Atomic ready;
    struct zc_names *result = atomic_load_explicit(&ready, memory_order_acquire);
    if (result)
        return result;

    ZC_UNNOTICED;
    uintptr_t start = 0;
    uintptr_t end = 0;
    zc_find_constants(&start, &end);
    take_lock();
    if (!names && make_room(&string_index) && make_room(&location_index)) {
        constants_start = start;
        constants_end = end;
        names = zc_names_new();
    }
    atomic_store_explicit(&ready, result = names, memory_order_release);
    drop_lock();
    return result;
}

/* Whatever another thread was adding at the fork is either there, or unreachable. */
void zc_intern_after_fork(void)
{
    pthread_mutex_init(&lock, NULL);
}

/* ---- Strings -------------------------------------------------------------------------------- */

/* Longer texts are told apart, and compared, by as much of their start as is sure to be kept. */
ZC_HOT struct zc_text comparable(struct zc_text text)
{
    const size_t kept = ZC_TEXT_MAX - 8;
    return (struct zc_text){text.data, text.size > ZC_TEXT_MAX ? kept : text.size};
}

ZC_HOT uint64_t hash_text(struct zc_text text, uint64_t seed)
{
    text = comparable(text);
    return XXH3_64bits_withSeed(text.data, text.size, seed);
}

ZC_HOT bool has_text(uint32_t handle, struct zc_text text)
{
    const struct zc_string *string = names->strings[handle];
    struct zc_text part = comparable(text);
    return (part.size == text.size ? string->size == text.size : string->size > part.size) &&
           (!part.size || memcmp(string->text, part.data, part.size) == 0);
}

ZC_HOT bool is_string(uint32_t handle, const void *key)
{
    const struct string_key *string = key;
    return identities[handle] == string->identity && has_text(handle, string->text);
}

/* An upper bound on what a string takes up. */
static size_t cost_of(struct string_key key)
{
    return sizeof(struct zc_string) + zc_min(key.text.size, ZC_TEXT_MAX) + sizeof(uint32_t);
}

static bool has_room(struct string_key key)
{
    bool is_name = key.identity < FRAME;
    struct share *share = is_name ? &names_share : &stacks_share;
    return atomic_load_explicit(&share->count, memory_order_relaxed) <
               (is_name ? ZC_NAMES_MAX : ZC_STACKS_MAX) &&
           atomic_load_explicit(&share->bytes, memory_order_relaxed) + cost_of(key) <=
               (is_name ? ZC_NAME_BYTES_MAX : ZC_STACK_BYTES_MAX);
}

static void take_room(struct string_key key)
{
    struct share *share = key.identity < FRAME ? &names_share : &stacks_share;
    atomic_fetch_add_explicit(&share->count, 1, memory_order_relaxed);
    atomic_fetch_add_explicit(&share->bytes, cost_of(key), memory_order_relaxed);
}

/* Under the lock. */
static uint32_t add_string(struct string_key key)
{
    uint32_t hash = (uint32_t)hash_text(key.text, key.identity);
    uint32_t handle = find(&string_index, hash, is_string, &key);
    if (handle)
        return handle;
    handle = zc_names_string_count(names);
    if (!has_room(key) || !make_room(&string_index) ||
        !zc_names_define_string(names, handle, key.text))
        return ZC_STRING_OVERFLOW;
    take_room(key);
    if (key.identity == STACK)
        zc_names_add_stack(names, handle);
    identities[handle] = key.identity;
    insert(&string_index, hash, handle);
    return handle;
}

static __attribute__((noinline)) uint32_t intern_string(struct string_key key)
{
    uint32_t handle =
        find(&string_index, (uint32_t)hash_text(key.text, key.identity), is_string, &key);
    if (handle)
        return handle;
    if (key.identity >= FRAME && !has_room(key))
        return ZC_STRING_OVERFLOW;
    ZC_UNNOTICED;
    take_lock();
    handle = add_string(key);
    drop_lock();
    return handle;
}

uint32_t zc_intern_text(struct zc_text text)
{
    return intern_string((struct string_key){text, 0});
}

static uint32_t intern_or_none(struct string_key key)
{
    uint32_t handle = intern_string(key);
    return handle == ZC_STRING_OVERFLOW ? 0 : handle;
}

uint32_t zc_intern_stack(const uint64_t *addresses, size_t count)
{
    struct zc_text text = {(const char *)addresses, count * sizeof *addresses};
    return intern_or_none((struct string_key){text, STACK});
}

uint32_t zc_intern_known_stack(const uint64_t *addresses, size_t count)
{
    struct string_key key = {{(const char *)addresses, count * sizeof *addresses}, STACK};
    return find(&string_index, (uint32_t)hash_text(key.text, key.identity), is_string, &key);
}

uint32_t zc_intern_frame(struct zc_text packed)
{
    return intern_or_none((struct string_key){packed, FRAME});
}

uint32_t zc_intern_name(const char *name, uintptr_t identity)
{
    name = name ? name : "";

    /* Acquire and release: the string is defined before a hint names it. */
    _Atomic uint32_t *hint = zc_name_hint(name);
    uint32_t handle = atomic_load_explicit(hint, memory_order_acquire);
    if (handle && identities[handle] == identity && strcmp(names->strings[handle]->text, name) == 0)
        return handle;
    handle = intern_string((struct string_key){zc_text_of(name), identity});
    atomic_store_explicit(hint, handle, memory_order_release);
    return handle;
}

uint32_t zc_intern_new_constant(const char *name)
{
    uint32_t handle = zc_intern_name(name, 0);
    if (name && is_constant(name))
        atomic_store_explicit(&zc_constant_names[handle], name, memory_order_relaxed);
    return handle;
}

/* ---- Counters ------------------------------------------------------------------------------- */

static bool is_counter(uint32_t handle, const void *key)
{
    const struct zc_counter_info *wanted = key;
    struct zc_counter_info info = zc_counter_info(names, handle);
    return info.name == wanted->name && info.id == wanted->id && info.owner == wanted->owner &&
           info.parent == wanted->parent && !((info.flags ^ wanted->flags) & ZC_COUNTER_IS_GROUP);
}

uint32_t zc_intern_counter(const struct zc_counter_info *info)
{
    const uint64_t key[] = {info->id, (uint64_t)info->name << 32 | info->parent};
    uint32_t hash = (uint32_t)XXH3_64bits(key, sizeof key);
    ZC_UNNOTICED;
    take_lock();
    uint32_t handle = 0;
    if (make_room(&counter_index) && !(handle = find(&counter_index, hash, is_counter, info))) {
        handle = add_string((struct string_key){{(const char *)info, sizeof *info}, COUNTER});
        if (handle != ZC_STRING_OVERFLOW)
            insert(&counter_index, hash, handle);
    }
    drop_lock();
    return handle == ZC_STRING_OVERFLOW ? 0 : handle;
}

/* ---- Locations ------------------------------------------------------------------------------ */

struct location_key {
    const struct zc_source *source;
    const struct zc_place *place; /* Where the source came from, if from one. */
    uint32_t category;
};

ZC_HOT uint32_t hash_source(const struct zc_source *source)
{
    return (uint32_t)(hash_text((struct zc_text){source->name, source->name_size},
                                (uint64_t)source->color << 32 | source->line) +
                      3 * hash_text((struct zc_text){source->function, source->function_size}, 0) +
                      5 * hash_text((struct zc_text){source->file, source->file_size}, 0));
}

ZC_HOT bool is_source(uint32_t handle, const void *key)
{
    const struct zc_source *source = ((const struct location_key *)key)->source;
    const struct zc_location *location = &names->locations[handle];
    return location->category == ((const struct location_key *)key)->category &&
           location->line == source->line && location->color == source->color &&
           has_text(location->name, (struct zc_text){source->name, source->name_size}) &&
           has_text(location->function,
                    (struct zc_text){source->function, source->function_size}) &&
           has_text(location->file, (struct zc_text){source->file, source->file_size});
}

static uint32_t add_part(const char *text, size_t size)
{
    return size ? add_string((struct string_key){{text, size}, 0}) : ZC_STRING_EMPTY;
}

/* Under the lock. */
static uint32_t add_location(const struct location_key *key, uint32_t hash)
{
    const struct zc_source *source = key->source;
    const struct zc_place *place = key->place;
    struct zc_location location = {
        .name = add_part(source->name, source->name_size),
        .function = add_part(source->function, source->function_size),
        .file = add_part(source->file, source->file_size),
        .line = source->line,
        .color = source->color,
        .category = key->category,
    };
    uint32_t handle = zc_names_location_count(names);
    if (location.name == ZC_STRING_OVERFLOW || location.function == ZC_STRING_OVERFLOW ||
        location.file == ZC_STRING_OVERFLOW || !make_room(&location_index) ||
        !zc_names_define_location(names, handle, &location))
        return ZC_LOCATION_OVERFLOW;
    if (place && is_constant(place->name) && is_constant(place->function) &&
        is_constant(place->file))
        zc_constant_places[handle] = *place;
    insert(&location_index, hash, handle);
    return handle;
}

static __attribute__((noinline)) uint32_t intern_new_location(struct location_key key,
                                                              uint32_t hash)
{
    ZC_UNNOTICED;
    take_lock();
    uint32_t handle = find(&location_index, hash, is_source, &key);
    if (!handle)
        handle = add_location(&key, hash);
    drop_lock();
    return handle;
}

static uint32_t intern_location(struct location_key key, bool is_static)
{
    /* Counted first: if the table was full before the search, the search missed nothing. */
    uint32_t count = zc_names_location_count(names);
    uint32_t hash = hash_source(key.source) + key.category;
    uint32_t handle = find(&location_index, hash, is_source, &key);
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
    return string ? strcmp(names->strings[handle]->text, string) == 0 : handle == ZC_STRING_EMPTY;
}

uint32_t zc_intern_place(const struct zc_place *place)
{
    uint32_t handle = atomic_load_explicit(zc_place_hint(place), memory_order_acquire);
    const struct zc_location *guess = &names->locations[handle];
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
