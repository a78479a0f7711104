/*
 * On a lock, time never falls, a thread waits once, a release matches a hold, and exclusive and
 * shared holds of different threads do not overlap. Nested shared holds are one hold.
 *
 * Tracy's API reports a release after the unlock, so the next obtain may come first. That implies
 * the release, and the late one is passed over.
 */
#include "protocol/rules/rules.h"

enum mode {
    EXCLUSIVE,
    SHARED
};

/* A thread's part in a lock, beyond an exclusive hold. It exists only while it has one. */
struct user {
    uint32_t thread;
    uint32_t shared_holds;
    uint32_t late_releases[2];
    bool waiting[2];
};

static struct user *users_begin(const struct zc_lock_state *lock)
{
    return (struct user *)lock->users.data;
}

static size_t user_count(const struct zc_lock_state *lock)
{
    return lock->users.size / sizeof(struct user);
}

/* A copy, since any implied event may move the users. */
static struct user load_user(const struct zc_lock_state *lock, uint32_t thread)
{
    for (size_t i = 0; i < user_count(lock); i++) {
        if (users_begin(lock)[i].thread == thread)
            return users_begin(lock)[i];
    }
    return (struct user){.thread = thread};
}

static bool store_user(struct zc_lock_state *lock, struct user user)
{
    bool idle = !(user.shared_holds | user.late_releases[EXCLUSIVE] | user.late_releases[SHARED] |
                  user.waiting[EXCLUSIVE] | user.waiting[SHARED]);
    size_t count = user_count(lock);
    for (size_t i = 0; i < count; i++) {
        if (users_begin(lock)[i].thread != user.thread)
            continue;
        users_begin(lock)[i] = idle ? users_begin(lock)[count - 1] : user;
        lock->users.size -= idle ? sizeof user : 0;
        return true;
    }
    if (idle)
        return true;
    struct user *room = (struct user *)zc_buffer_reserve(&lock->users, sizeof user);
    if (room) {
        *room = user;
        lock->users.size += sizeof user;
    }
    return room != NULL;
}

/* Sends an event that needs no repair, on behalf of a thread that exists. */
static void send_as(struct zc_state *state, uint32_t thread, enum zc_kind kind, uint64_t number,
                    const struct zc_lock_state *lock)
{
    uint32_t current = state->thread ? state->thread->id : thread;
    ZC_IMPLY(state, .kind = ZC_EV_THREAD, .id = thread);
    ZC_SEND(state->implied, .kind = kind, .id = lock->location, .time = lock->time,
            .value = number);
    ZC_IMPLY(state, .kind = ZC_EV_THREAD, .id = current);
}

/*
 * Ends the holds of all threads but `keeper` that stand in the way of a hold in `mode`. Fails if
 * one of those has exited, and there is no memory to speak for it.
 */
static bool displace(struct zc_state *state, struct zc_lock_state *lock, uint64_t number,
                     enum mode mode, uint32_t keeper)
{
    if (lock->holds && lock->owner != keeper) {
        if (!zc_state_thread(state, keeper ? keeper : lock->owner))
            return false;
        struct user owner = load_user(lock, lock->owner);
        owner.late_releases[EXCLUSIVE] += lock->holds;
        store_user(lock, owner);

        /* An exclusive release may come from any thread, which saves two switches. */
        while (lock->holds) {
            lock->holds--;
            send_as(state, keeper ? keeper : lock->owner, ZC_EV_LOCK_RELEASE, number, lock);
        }
    }
    for (size_t i = 0; mode == EXCLUSIVE && i < user_count(lock); i++) {
        struct user *user = &users_begin(lock)[i];
        if (!user->shared_holds || user->thread == keeper)
            continue;
        if (!zc_state_thread(state, user->thread))
            return false;
        user->late_releases[SHARED] += user->shared_holds;
        user->shared_holds = 0;
        send_as(state, user->thread, ZC_EV_LOCK_RELEASE_SHARED, number, lock);
    }
    return true;
}

static bool wait(struct zc_lock_state *lock, enum mode mode, uint32_t thread)
{
    struct user user = load_user(lock, thread);
    if (user.waiting[mode] || (mode == SHARED && user.shared_holds))
        return false;
    user.waiting[mode] = true;
    return store_user(lock, user);
}

static bool obtain(struct zc_state *state, struct zc_lock_state *lock, uint64_t number,
                   enum mode mode, uint32_t thread)
{
    bool is_used = lock->holds || lock->users.size > sizeof(struct user) ||
                   (lock->users.size && users_begin(lock)->thread != thread);
    if (is_used && !displace(state, lock, number, mode, thread))
        return zc_drop(state);

    struct user user = load_user(lock, thread);
    user.waiting[mode] = false;
    user.late_releases[mode] = 0;
    user.shared_holds += mode == SHARED;
    if (!store_user(lock, user))
        return zc_drop(state);
    if (mode == SHARED)
        return user.shared_holds == 1;
    lock->owner = thread;
    lock->holds++;
    return true;
}

static bool release(struct zc_state *state, struct zc_lock_state *lock, enum mode mode,
                    uint32_t thread)
{
    struct user user = load_user(lock, thread);
    if (user.late_releases[mode]) {
        user.late_releases[mode]--;
        store_user(lock, user);
        return false;
    }
    if (!(mode == SHARED ? user.shared_holds : lock->holds))
        return zc_fault_if_complete(state, ZC_FAULT_STRAY_RELEASE, lock->location, lock->time);
    if (mode == EXCLUSIVE) {
        lock->holds--;
        return true;
    }
    user.shared_holds--;
    store_user(lock, user);
    return !user.shared_holds;
}

bool zc_locks_repair(struct zc_state *state, struct zc_event *event)
{
    uint32_t thread = state->thread ? state->thread->id : 0;
    bool needs_thread = event->kind < ZC_EV_LOCK_NAME;
    struct zc_lock_state *lock =
        thread || !needs_thread ? zc_map_get(&state->locks, event->value, sizeof *lock) : NULL;
    if (zc_unlikely(!lock))
        return zc_drop(state);
    lock->time = event->time = zc_max(event->time, lock->time);
    lock->location = event->id;
    if (lock->waiter)
        wait(lock, EXCLUSIVE, lock->waiter);
    lock->waiter = 0;

    switch (event->kind) {
    case ZC_EV_LOCK_WAIT:
        return wait(lock, EXCLUSIVE, thread);
    case ZC_EV_LOCK_OBTAIN:
        return obtain(state, lock, event->value, EXCLUSIVE, thread);
    case ZC_EV_LOCK_RELEASE:
        return release(state, lock, EXCLUSIVE, thread);
    case ZC_EV_LOCK_MARK:
        return true;
    case ZC_EV_LOCK_NAME:
        lock->name = event->aux;
        return true;
    case ZC_EV_LOCK_DESTROY:
        if (!displace(state, lock, event->value, EXCLUSIVE, 0))
            return zc_drop(state);
        zc_buffer_free(&lock->users);
        zc_map_remove(&state->locks, event->value);
        return true;
    default:
        break;
    }

    if (!(event->value & 1))
        return zc_fault(state, ZC_FAULT_NOT_SHAREABLE, event->id, event->time);
    if (event->kind == ZC_EV_LOCK_WAIT_SHARED)
        return wait(lock, SHARED, thread);
    return event->kind == ZC_EV_LOCK_OBTAIN_SHARED
               ? obtain(state, lock, event->value, SHARED, thread)
               : release(state, lock, SHARED, thread);
}

static void write_lock(const struct zc_lock_state *lock, uint64_t number, struct zc_sink sink)
{
#define SEND(...) \
    ZC_SEND(sink, .id = lock->location, .time = lock->time, .value = number, __VA_ARGS__)
    if (lock->name)
        SEND(.kind = ZC_EV_LOCK_NAME, .aux = lock->name);
    if (lock->holds)
        ZC_SEND(sink, .kind = ZC_EV_THREAD, .id = lock->owner);
    for (uint32_t i = 0; i < zc_min(lock->holds, UINT8_MAX); i++)
        SEND(.kind = ZC_EV_LOCK_OBTAIN);
    if (lock->waiter) {
        ZC_SEND(sink, .kind = ZC_EV_THREAD, .id = lock->waiter);
        SEND(.kind = ZC_EV_LOCK_WAIT);
    }
    for (size_t i = 0; i < user_count(lock); i++) {
        const struct user *user = &users_begin(lock)[i];
        if (user->shared_holds || user->waiting[EXCLUSIVE] || user->waiting[SHARED])
            ZC_SEND(sink, .kind = ZC_EV_THREAD, .id = user->thread);
        if (user->shared_holds)
            SEND(.kind = ZC_EV_LOCK_OBTAIN_SHARED);
        if (user->waiting[EXCLUSIVE])
            SEND(.kind = ZC_EV_LOCK_WAIT);
        if (user->waiting[SHARED])
            SEND(.kind = ZC_EV_LOCK_WAIT_SHARED);
    }
#undef SEND
}

void zc_locks_checkpoint(const struct zc_state *state, struct zc_sink sink)
{
    ZC_MAP_FOR_EACH (slot, &state->locks)
        write_lock(slot->object, slot->key, sink);
}

void zc_locks_unwind(struct zc_state *state, uint64_t time)
{
    ZC_MAP_FOR_EACH (slot, &state->locks) {
        struct zc_lock_state *lock = slot->object;
        lock->time = zc_max(lock->time, time);
        displace(state, lock, slot->key, EXCLUSIVE, 0);
        lock->users.size = lock->waiter = 0;
    }
}

void zc_locks_clear(struct zc_state *state)
{
    ZC_MAP_FOR_EACH (slot, &state->locks)
        zc_buffer_free(&((struct zc_lock_state *)slot->object)->users);
    zc_map_free(&state->locks);
}
