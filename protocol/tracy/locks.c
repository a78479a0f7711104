/*
 * The viewer takes 64 threads on a lock, ever. When another obtains it, the lock is terminated and
 * goes on as a new one of the same name.
 */
#include "protocol/tracy/records.h"
#include "protocol/tracy/subjects.h"

enum {
    THREADS_MAX = 64
};

struct lock {
    uint32_t id; /* The viewer's, or 0 if it has none just now. */
    uint32_t location;
    uint32_t name;
    uint32_t holds; /* The viewer counts the first 255. */
    uint64_t time;
    struct zc_buffer threads;
    size_t latest; /* Where among them the last search ended. */

    /* A bit for each of those threads. */
    uint64_t waiting[2]; /* Exclusive, and shared. */
    uint64_t sharing;
};

ZC_HOT uint32_t current_thread(const struct zc_tracy *tracy)
{
    return tracy->state.thread ? tracy->state.thread->id : 0;
}

ZC_HOT uint8_t *put_time(struct zc_tracy *tracy, uint8_t *at, const struct lock *lock)
{
    return zc_put64(at, zc_tracy_serial_tick(tracy, lock->time));
}

/* A wait or an obtain. */
ZC_HOT uint8_t *put_step(struct zc_tracy *tracy, uint8_t *at, enum zc_record record,
                         const struct lock *lock, uint32_t thread)
{
    at = zc_put32(zc_put32(zc_tracy_record(tracy, at, record), thread), lock->id);
    return put_time(tracy, at, lock);
}

/* `sharer` is 0 for an exclusive hold. */
ZC_HOT void send_release(struct zc_tracy *tracy, const struct lock *lock, uint32_t sharer)
{
    uint8_t *at = zc_tracy_record(tracy, tracy->wire.at,
                                  sharer ? ZC_T_LOCK_SHARED_RELEASE : ZC_T_LOCK_RELEASE);
    at = put_time(tracy, zc_put32(at, lock->id), lock);
    zc_wire_advance(&tracy->wire, sharer ? zc_put32(at, sharer) : at);
}

static void send_name(struct zc_tracy *tracy, const struct lock *lock, struct zc_text name)
{
    uint8_t *at =
        zc_tracy_record(tracy, zc_tracy_string(tracy, tracy->wire.at, name), ZC_T_LOCK_NAME);
    zc_wire_advance(&tracy->wire, zc_put32(at, lock->id));
}

static void announce(struct zc_tracy *tracy, struct lock *lock, bool shareable)
{
    /* A lock's location has no other way to go than as a static one. */
    bool has_location = lock->location - 1 < ZC_TRACY_STATIC_LOCATIONS;
    lock->id = ++tracy->last_lock;
    uint8_t *at = zc_put32(zc_tracy_record(tracy, tracy->wire.at, ZC_T_LOCK_ANNOUNCE), lock->id);
    at = zc_put64(zc_put64(at, lock->time), has_location ? lock->location : ZC_LOCATION_OVERFLOW);
    zc_wire_advance(&tracy->wire, zc_put8(at, shareable));
    if (lock->name)
        send_name(tracy, lock, zc_names_string(tracy->capture->names, lock->name));
    else if (!has_location)
        send_name(tracy, lock, zc_names_label(tracy->capture->names, lock->location));
}

static void release_all(struct zc_tracy *tracy, struct lock *lock)
{
    for (lock->holds = (uint32_t)zc_min(lock->holds, UINT8_MAX); lock->holds; lock->holds--)
        send_release(tracy, lock, 0);
    for (; lock->sharing; lock->sharing &= lock->sharing - 1)
        send_release(
            tracy, lock,
            zc_load32(lock->threads.data + sizeof(uint32_t) * __builtin_ctzll(lock->sharing)));
}

static void terminate(struct zc_tracy *tracy, struct lock *lock)
{
    release_all(tracy, lock);
    uint8_t *at = zc_put32(zc_tracy_record(tracy, tracy->wire.at, ZC_T_LOCK_TERMINATE), lock->id);
    zc_wire_advance(&tracy->wire, zc_put64(at, lock->time));
    lock->threads.size = 0;
    lock->waiting[0] = lock->waiting[1] = 0;
}

/* The thread's bit, or 0 if it is not on this lock. */
ZC_HOT uint64_t find_bit(struct lock *lock, uint32_t thread)
{
    const uint32_t *threads = (const uint32_t *)lock->threads.data;
    size_t count = lock->threads.size / sizeof thread;
    if (zc_unlikely(lock->latest >= count || threads[lock->latest] != thread)) {
        for (lock->latest = 0; lock->latest < count && threads[lock->latest] != thread;)
            lock->latest++;
    }
    return lock->latest < count ? 1ULL << lock->latest : 0;
}

static uint64_t add_bit(struct zc_tracy *tracy, struct lock *lock, uint32_t thread)
{
    size_t count = lock->threads.size / sizeof thread;
    if (count == THREADS_MAX)
        return 0;
    tracy->wire.out->failed |= !zc_buffer_append(&lock->threads, &thread, sizeof thread);
    return tracy->wire.out->failed ? 0 : 1ULL << count;
}

/* A wait, and if it `obtains` the obtain as well. The viewer needs a wait before each obtain. */
ZC_HOT void send_attempt(struct zc_tracy *tracy, struct lock *lock, const struct zc_event *event,
                         bool shared, bool obtains)
{
    uint32_t thread = current_thread(tracy);
    uint64_t bit = find_bit(lock, thread);
    if (zc_unlikely(!bit) && !(bit = add_bit(tracy, lock, thread)) && obtains) {
        terminate(tracy, lock);
        announce(tracy, lock, event->value & 1);
        bit = add_bit(tracy, lock, thread);
    }
    if (!bit || (shared ? lock->sharing & bit : lock->holds >= UINT8_MAX)) {
        lock->holds += bit && obtains && !shared;
        return;
    }

    uint8_t *at = tracy->wire.at;
    if (!(lock->waiting[shared] & bit))
        at = put_step(tracy, at, shared ? ZC_T_LOCK_SHARED_WAIT : ZC_T_LOCK_WAIT, lock, thread);
    lock->waiting[shared] |= bit;
    if (obtains) {
        at = put_step(tracy, at, shared ? ZC_T_LOCK_SHARED_OBTAIN : ZC_T_LOCK_OBTAIN, lock, thread);
        lock->waiting[shared] &= ~bit;
        lock->sharing |= shared ? bit : 0;
        lock->holds += !shared;
    }
    zc_wire_advance(&tracy->wire, at);
}

static void send_rare(struct zc_tracy *tracy, struct lock *lock, const struct zc_event *event)
{
    uint32_t thread = current_thread(tracy);
    uint64_t bit = find_bit(lock, thread);
    uint8_t *at = tracy->wire.at;
    switch (event->kind) {
    case ZC_EV_LOCK_WAIT_SHARED:
    case ZC_EV_LOCK_OBTAIN_SHARED:
        if (event->value & 1)
            send_attempt(tracy, lock, event, true, event->kind == ZC_EV_LOCK_OBTAIN_SHARED);
        break;
    case ZC_EV_LOCK_RELEASE_SHARED:
        if (lock->sharing & bit)
            send_release(tracy, lock, thread);
        lock->sharing &= ~bit;
        break;
    case ZC_EV_LOCK_MARK:
        if (!bit || event->aux - 1 >= ZC_TRACY_STATIC_LOCATIONS)
            break;
        at = zc_put32(zc_put32(zc_tracy_record(tracy, at, ZC_T_LOCK_MARK), thread), lock->id);
        zc_wire_advance(&tracy->wire, zc_put64(at, event->aux));
        break;
    case ZC_EV_LOCK_NAME:
        if (lock->name != event->aux)
            send_name(tracy, lock, zc_names_string(tracy->capture->names, event->aux));
        lock->name = event->aux;
        break;
    default:
        terminate(tracy, lock);
        zc_buffer_free(&lock->threads);
        zc_map_remove(&tracy->locks, event->value);
    }
}

void zc_tracy_lock(struct zc_tracy *tracy, const struct zc_event *event)
{
    if (event->kind < ZC_EV_LOCK_NAME && !tracy->state.thread)
        return;
    struct lock *lock = zc_tracy_get(tracy, &tracy->locks, event->value, sizeof *lock);
    if (!lock)
        return;
    lock->time = zc_max(lock->time, event->time);
    if (zc_unlikely(!lock->id)) {
        lock->location = event->id;
        announce(tracy, lock, event->value & 1);
    }

    if (event->kind == ZC_EV_LOCK_WAIT)
        send_attempt(tracy, lock, event, false, false);
    else if (event->kind == ZC_EV_LOCK_OBTAIN)
        send_attempt(tracy, lock, event, false, true);
    else if (event->kind != ZC_EV_LOCK_RELEASE)
        send_rare(tracy, lock, event);
    else if (lock->holds && lock->holds-- <= UINT8_MAX)
        send_release(tracy, lock, 0);
}

void zc_tracy_release_locks(struct zc_tracy *tracy, uint64_t time)
{
    ZC_MAP_FOR_EACH (slot, &tracy->locks) {
        struct lock *lock = slot->object;
        lock->time = zc_max(lock->time, time);
        release_all(tracy, lock);
    }
}

void zc_tracy_free_locks(struct zc_tracy *tracy)
{
    ZC_MAP_FOR_EACH (slot, &tracy->locks)
        zc_buffer_free(&((struct lock *)slot->object)->threads);
    zc_map_free(&tracy->locks);
}
