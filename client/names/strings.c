#include "client/names/strings.h"

#include "client/linux/system.h"
#include "client/unnoticed.h"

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
struct zc_names *zc_interned;
static struct zc_index string_index;
static struct zc_index counter_index;
static uintptr_t constants_start;
static uintptr_t constants_end;

static uintptr_t identities[ZC_STRINGS_MAX];
_Atomic uint32_t zc_name_hints[1 << ZC_NAME_HINTS_LOG2];
const char *_Atomic zc_constant_names[ZC_STRINGS_MAX];

/* Relaxed: only this thread and its signal handlers see the flag, and the calls are barriers. */
void zc_intern_lock(void)
{
    atomic_store_explicit(&holds_lock, true, memory_order_relaxed);
    pthread_mutex_lock(&lock);
}

void zc_intern_unlock(void)
{
    pthread_mutex_unlock(&lock);
    atomic_store_explicit(&holds_lock, false, memory_order_relaxed);
}

bool zc_intern_is_interrupted(void)
{
    return atomic_load_explicit(&holds_lock, memory_order_relaxed);
}

bool zc_is_constant(const char *text)
{
    return !text || ((uintptr_t)text >= constants_start && (uintptr_t)text < constants_end);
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
    zc_intern_lock();
    if (!zc_interned && zc_index_make_room(&string_index) &&
        zc_index_make_room(&zc_location_index)) {
        constants_start = start;
        constants_end = end;
        zc_interned = zc_names_new();
    }
    atomic_store_explicit(&ready, result = zc_interned, memory_order_release);
    zc_intern_unlock();
    return result;
}

/* Whatever another thread was adding at the fork is either there, or unreachable. */
void zc_intern_after_fork(void)
{
    pthread_mutex_init(&lock, NULL);
}

/* ---- Strings -------------------------------------------------------------------------------- */

ZC_HOT bool is_string(uint32_t handle, const void *key)
{
    const struct string_key *string = key;
    return identities[handle] == string->identity && zc_has_interned(handle, string->text);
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
    uint32_t hash = (uint32_t)zc_hash_text(key.text, key.identity);
    uint32_t handle = zc_index_find(&string_index, hash, is_string, &key);
    if (handle)
        return handle;
    handle = zc_names_string_count(zc_interned);
    if (!has_room(key) || !zc_index_make_room(&string_index) ||
        !zc_names_define_string(zc_interned, handle, key.text))
        return ZC_STRING_OVERFLOW;
    take_room(key);
    if (key.identity == STACK)
        zc_names_add_stack(zc_interned, handle);
    identities[handle] = key.identity;
    zc_index_insert(&string_index, hash, handle);
    return handle;
}

uint32_t zc_intern_part(const char *text, size_t size)
{
    return size ? add_string((struct string_key){{text, size}, 0}) : ZC_STRING_EMPTY;
}

static __attribute__((noinline)) uint32_t intern_string(struct string_key key)
{
    uint32_t handle = zc_index_find(&string_index, (uint32_t)zc_hash_text(key.text, key.identity),
                                    is_string, &key);
    if (handle)
        return handle;
    if (key.identity >= FRAME && !has_room(key))
        return ZC_STRING_OVERFLOW;
    ZC_UNNOTICED;
    zc_intern_lock();
    handle = add_string(key);
    zc_intern_unlock();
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
    return zc_index_find(&string_index, (uint32_t)zc_hash_text(key.text, key.identity), is_string,
                         &key);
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
    if (handle && identities[handle] == identity &&
        strcmp(zc_interned->strings[handle]->text, name) == 0)
        return handle;
    handle = intern_string((struct string_key){zc_text_of(name), identity});
    atomic_store_explicit(hint, handle, memory_order_release);
    return handle;
}

uint32_t zc_intern_new_constant(const char *name)
{
    uint32_t handle = zc_intern_name(name, 0);
    if (name && zc_is_constant(name))
        atomic_store_explicit(&zc_constant_names[handle], name, memory_order_relaxed);
    return handle;
}

/* ---- Counters ------------------------------------------------------------------------------- */

static bool is_counter(uint32_t handle, const void *key)
{
    const struct zc_counter_info *wanted = key;
    struct zc_counter_info info = zc_counter_info(zc_interned, handle);
    return info.name == wanted->name && info.id == wanted->id && info.owner == wanted->owner &&
           info.parent == wanted->parent && !((info.flags ^ wanted->flags) & ZC_COUNTER_IS_GROUP);
}

uint32_t zc_intern_counter(const struct zc_counter_info *info)
{
    const uint64_t key[] = {info->id, (uint64_t)info->name << 32 | info->parent};
    uint32_t hash = (uint32_t)XXH3_64bits(key, sizeof key);
    ZC_UNNOTICED;
    zc_intern_lock();
    uint32_t handle = 0;
    if (zc_index_make_room(&counter_index) &&
        !(handle = zc_index_find(&counter_index, hash, is_counter, info))) {
        handle = add_string((struct string_key){{(const char *)info, sizeof *info}, COUNTER});
        if (handle != ZC_STRING_OVERFLOW)
            zc_index_insert(&counter_index, hash, handle);
    }
    zc_intern_unlock();
    return handle == ZC_STRING_OVERFLOW ? 0 : handle;
}
