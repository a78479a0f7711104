#include "cli/report/locks.h"

#include "cli/command.h"

/* Repair has put each lock's events in order of time, and keeps its holds from overlapping. */
struct lock {
    struct lock_stats stats;
    uint32_t location;
    uint32_t name;

    uint32_t depth;   /* Of the exclusive hold, which any thread may release. */
    bool hold_counts; /* The filter has the thread that obtained it. */
    uint64_t held_since;
    uint64_t last_release; /* Of an exclusive hold, and of a shared one. */
    uint64_t last_shared_release;

    struct zc_map waiters; /* Of the time at which each began, as uint64_t, by thread. */
    struct zc_map readers;
};

static void start_clock(struct zc_map *clocks, uint32_t thread, uint64_t time)
{
    *(uint64_t *)allocated(zc_map_get(clocks, thread, sizeof time)) = time;
}

/* Returns when the thread's clock started, or UINT64_MAX if it does not run. */
static uint64_t stop_clock(struct zc_map *clocks, uint32_t thread)
{
    const uint64_t *clock = zc_map_find(clocks, thread);
    if (!clock)
        return UINT64_MAX;
    uint64_t start = *clock;
    zc_map_remove(clocks, thread);
    return start;
}

static void end_wait(struct lock *lock, const struct filter *filter, uint32_t thread, uint64_t time,
                     uint64_t blocked_until)
{
    uint64_t start = stop_clock(&lock->waiters, thread);
    if (start != UINT64_MAX && filter_has_track(filter) &&
        spans_add_within(&lock->stats.waits, filter, start, time) != COVERS_NONE)
        lock->stats.contended += start < blocked_until;
}

static void take_step(struct lock *lock, const struct filter *filter, uint32_t thread,
                      const struct zc_event *event)
{
    uint64_t time = event->time, start;
    switch (event->kind) {
    case ZC_EV_LOCK_OBTAIN:
        end_wait(lock, filter, thread, time, zc_max(lock->last_release, lock->last_shared_release));
        if (!lock->depth++) {
            lock->held_since = time;
            lock->hold_counts = filter_has_track(filter);
        }
        break;
    case ZC_EV_LOCK_RELEASE:
        if (lock->depth && !--lock->depth && lock->hold_counts)
            spans_add_within(&lock->stats.holds, filter, lock->held_since, time);
        lock->last_release = time;
        break;
    case ZC_EV_LOCK_OBTAIN_SHARED:
        end_wait(lock, filter, thread, time, lock->last_release);
        if (filter_has_track(filter))
            start_clock(&lock->readers, thread, time);
        break;
    case ZC_EV_LOCK_RELEASE_SHARED:
        if ((start = stop_clock(&lock->readers, thread)) != UINT64_MAX)
            spans_add_within(&lock->stats.holds, filter, start, time);
        lock->last_shared_release = time;
        break;
    default:
        start_clock(&lock->waiters, thread, time);
    }
}

static void retire(struct locks *locks, struct lock *lock)
{
    zc_map_free(&lock->waiters);
    zc_map_free(&lock->readers);
    if (!lock->stats.holds.count && !lock->stats.waits.count)
        return;
    uint64_t key = (uint64_t)lock->location << 32 | lock->name;
    struct lock_stats *stats = allocated(zc_map_get(&locks->stats, key, sizeof *stats));
    spans_merge(&stats->waits, lock->stats.waits);
    spans_merge(&stats->holds, lock->stats.holds);
    stats->contended += lock->stats.contended;
}

void locks_take(struct locks *locks, const struct zc_decoder *decoder, const struct zc_event *event)
{
    if (event->kind == ZC_EV_GAP) {
        ZC_MAP_FOR_EACH (slot, &locks->live)
            zc_map_free(&((struct lock *)slot->object)->waiters);
        return;
    }

    struct lock *lock = allocated(zc_map_get(&locks->live, event->value, sizeof *lock));
    lock->location = event->id;
    if (event->kind == ZC_EV_LOCK_NAME) {
        lock->name = event->aux;
    } else if (event->kind == ZC_EV_LOCK_DESTROY) {
        retire(locks, lock);
        zc_map_remove(&locks->live, event->value);
    } else if (event->kind != ZC_EV_LOCK_MARK) {
        take_step(lock, locks->filter, decoder->state.thread->id, event);
    }
}

void locks_finish(struct locks *locks)
{
    ZC_MAP_FOR_EACH (slot, &locks->live)
        retire(locks, slot->object);
    zc_map_free(&locks->live);
}
