/* Locks. */
#include "tests/unit/support/viewer/subject.h"

enum {
    THREADS_MAX = 64,
    NESTING_MAX = 255
};

struct lock {
    bool announced;
    bool shareable;
    uint64_t time;
    uint64_t owner;
    unsigned nesting;
    unsigned readers;
    struct table users;
};

struct user {
    bool waits[2]; /* To have it alone, and to share it. */
    bool reads;
    bool has_waited;
};

static struct lock *read_lock(struct viewer *viewer)
{
    struct lock *lock = table_get(&viewer->locks, read_field(viewer, 4), sizeof *lock);
    demand(viewer, lock->announced, "a lock is announced first");
    return lock;
}

static struct user *user_of(struct viewer *viewer, struct lock *lock, uint64_t thread)
{
    struct user *user = table_get(&lock->users, thread, sizeof *user);
    use_thread(viewer, thread);
    demand(viewer, lock->users.count <= THREADS_MAX, "at most 64 threads touch a lock");
    return user;
}

static void read_time(struct viewer *viewer, struct lock *lock, const char *what, bool shared)
{
    uint64_t time = time_of_delta(viewer, CLOCK_SERIAL, read_field(viewer, 8));
    demand(viewer, time >= lock->time, "the times of a lock never decrease");
    demand(viewer, lock->shareable || !shared, "only a reader-writer lock is shared");
    lock->time = time;
    transcribe(viewer, "%" PRIu64 " %s%s", time, what, shared ? " shared" : "");
}

static void read_announcement(struct viewer *viewer, int form)
{
    (void)form;
    struct lock *lock = table_get(&viewer->locks, read_field(viewer, 4), sizeof *lock);
    time_of_tick(viewer, read_field(viewer, 8));
    use_location(viewer, read_field(viewer, 8));
    uint64_t kind = read_field(viewer, 1);
    demand(viewer, !lock->announced && kind <= 1, "a lock is announced once, with a known kind");
    lock->announced = true;
    lock->shareable = kind;
}

static void read_termination(struct viewer *viewer, int form)
{
    (void)form;
    read_lock(viewer);
    time_of_tick(viewer, read_field(viewer, 8));
}

static void read_name(struct viewer *viewer, int form)
{
    (void)form;
    read_lock(viewer);
    transcribe(viewer, "lock is \"%s\"", empty_slot(viewer, SLOT_STRING)->data);
}

static void read_mark(struct viewer *viewer, int form)
{
    (void)form;
    uint64_t thread = read_field(viewer, 4);
    const struct user *user = user_of(viewer, read_lock(viewer), thread);
    demand(viewer, user->has_waited, "a mark follows a wait or an obtain by its thread");
    use_location(viewer, read_field(viewer, 8));
}

static void read_wait(struct viewer *viewer, int shared)
{
    uint64_t thread = read_field(viewer, 4);
    struct lock *lock = read_lock(viewer);
    struct user *user = user_of(viewer, lock, thread);
    read_time(viewer, lock, "wait", shared);
    user->waits[shared] = user->has_waited = true;
}

static void read_obtain(struct viewer *viewer, int shared)
{
    uint64_t thread = read_field(viewer, 4);
    struct lock *lock = read_lock(viewer);
    struct user *user = user_of(viewer, lock, thread);
    read_time(viewer, lock, "obtain", shared);
    demand(viewer, user->waits[shared], "an obtain follows a wait by the same thread");
    demand(viewer, !lock->nesting || lock->owner == thread, "a lock has one owner");
    user->waits[shared] = false;
    if (shared) {
        demand(viewer, !user->reads, "no thread shares a lock twice");
        user->reads = true;
        lock->readers++;
    } else {
        demand(viewer, lock->readers == user->reads, "an owner excludes other readers");
        demand(viewer, ++lock->nesting <= NESTING_MAX, "at most 255 holds nest");
        lock->owner = thread;
    }
}

static void read_release(struct viewer *viewer, int shared)
{
    struct lock *lock = read_lock(viewer);
    read_time(viewer, lock, "release", shared);
    if (shared) {
        struct user *user = user_of(viewer, lock, read_field(viewer, 4));
        lock->readers -= demand(viewer, user->reads, "a release matches a hold");
        user->reads = false;
    } else {
        lock->nesting -= demand(viewer, lock->nesting, "a release matches a hold");
    }
}

static const struct record records[] = {
    {{72, 74, 75, 88}, read_announcement, 0}, /* LockAnnounce */
    {{73, 75, 76, 89}, read_termination, 0},  /* LockTerminate */
    {{24, 24, 24, 34}, read_name, 0},         /* LockName */
    {{74, 76, 77, 90}, read_mark, 0},         /* LockMark */
    {{18, 18, 18, 28}, read_wait, false},     /* LockWait */
    {{19, 19, 19, 29}, read_obtain, false},   /* LockObtain */
    {{20, 20, 20, 30}, read_release, false},  /* LockRelease */
    {{21, 21, 21, 31}, read_wait, true},      /* LockSharedWait */
    {{22, 22, 22, 32}, read_obtain, true},    /* LockSharedObtain */
    {{23, 23, 23, 33}, read_release, true},   /* LockSharedRelease */
    {.read = NULL},
};

static void release_lock(void *lock)
{
    table_free(&((struct lock *)lock)->users, NULL);
}

static void release(struct viewer *viewer)
{
    table_free(&viewer->locks, release_lock);
}

const struct subject locks_subject = {records, release};
