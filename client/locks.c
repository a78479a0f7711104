#include "client/locks.h"

_Atomic uint64_t zc_lock_homes[ZC_LOCK_HOMES];

uint64_t zc_new_lock(const struct zc_place *place, bool shareable)
{
    static _Atomic uint64_t made;
    struct zc_queue *queue = zc_enter(ZC_EV_LOCK_NAME);
    if (!queue)
        return 0;
    uint32_t location = zc_intern_place(place);
    zc_leave(queue);
    uint64_t number =
        2 * (atomic_fetch_add_explicit(&made, 1, memory_order_relaxed) + 1) + shareable;
    return number << 16 | location;
}

void zc_emit_lock_mark(uint64_t token, const struct zc_place *place)
{
    struct zc_queue *queue = token ? zc_enter(ZC_EV_LOCK_MARK) : NULL;
    if (queue) {
        zc_put_value(queue, ZC_EV_LOCK_MARK, (uint16_t)token, zc_intern_place(place), token >> 16);
        zc_leave(queue);
    }
}

void zc_emit_lock_name(uint64_t token, struct zc_text name)
{
    struct zc_queue *queue = token ? zc_enter(ZC_EV_LOCK_NAME) : NULL;
    if (queue) {
        zc_put_value(queue, ZC_EV_LOCK_NAME, (uint16_t)token, zc_intern_text(name), token >> 16);
        zc_leave(queue);
    }
}

/* Acquire and release throughout: the token carries a location that another thread defined. */
static __attribute__((noinline)) uint64_t give_token(struct zc_lock *lock)
{
    /* The viewer shows a lock's function, and has no use for a name in its location. */
    struct zc_place place = {NULL, lock->name, lock->file, lock->line, 0};
    uint64_t token = zc_new_lock(&place, lock->shareable);
    uint64_t others = 0;
    return __atomic_compare_exchange_n(&lock->token_, &others, token, false, __ATOMIC_ACQ_REL,
                                       __ATOMIC_ACQUIRE)
               ? token
               : others;
}

ZC_HOT uint64_t token_of(struct zc_lock *lock)
{
    uint64_t token = __atomic_load_n(&lock->token_, __ATOMIC_ACQUIRE);
    return zc_likely(token) ? token : give_token(lock);
}

void zc_lock_wait(struct zc_lock *lock)
{
    zc_emit_lock(ZC_EV_LOCK_WAIT, token_of(lock));
}

void zc_lock_obtain(struct zc_lock *lock)
{
    zc_emit_lock(ZC_EV_LOCK_OBTAIN, token_of(lock));
}

void zc_lock_release(struct zc_lock *lock)
{
    zc_emit_lock(ZC_EV_LOCK_RELEASE, token_of(lock));
}

void zc_lock_wait_shared(struct zc_lock *lock)
{
    zc_emit_lock(ZC_EV_LOCK_WAIT_SHARED, token_of(lock));
}

void zc_lock_obtain_shared(struct zc_lock *lock)
{
    zc_emit_lock(ZC_EV_LOCK_OBTAIN_SHARED, token_of(lock));
}

void zc_lock_release_shared(struct zc_lock *lock)
{
    zc_emit_lock(ZC_EV_LOCK_RELEASE_SHARED, token_of(lock));
}

void zc_lock_name(struct zc_lock *lock, const char *name)
{
    zc_emit_lock_name(token_of(lock), zc_text_of(name));
}

void zc_lock_name_text(struct zc_lock *lock, struct zc_text name)
{
    zc_emit_lock_name(token_of(lock), name);
}

void zc_lock_mark(struct zc_lock *lock, const char *function, const char *file, uint32_t line)
{
    zc_emit_lock_mark(token_of(lock), &(struct zc_place){NULL, function, file, line, 0});
}

void zc_lock_destroy(struct zc_lock *lock)
{
    zc_emit_lock(ZC_EV_LOCK_DESTROY, __atomic_exchange_n(&lock->token_, 0, __ATOMIC_ACQ_REL));
}
