#include "cli/report/locks.h"

#include "cli/command.h"

/* Repair has put each lock's events in order of time, and keeps its holds from overlapping. */
struct lock {
    struct lock_stats stats;
    uint32_t location;
    uint32_t name;

    uint32_t depth; /* Of the exclusive hold, which any thread may release. */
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

/* If the thread's clock runs, adds its time to `spans` and returns its start; or else UINT64_MAX.
 */
static uint64_t stop_clock(struct zc_map *clocks, uint32_t thread, uint64_t time,
                           struct spans *spans)
{
    const uint64_t *clock = zc_map_find(clocks, thread);
    if (!clock)
        return UINT64_MAX;
    uint64_t start = *clock;
    spans_add(spans, start, time);
    zc_map_remove(clocks, thread);
    return start;
}

static void end_wait(struct lock *lock, uint32_t thread, uint64_t time, uint64_t blocked_until)
{
    uint64_t start = stop_clock(&lock->waiters, thread, time, &lock->stats.waits);
    lock->stats.contended += start < blocked_until;
}

static void take_step(struct lock *lock, uint32_t thread, const struct zc_event *event)
{
    uint64_t time = event->time;
    switch (event->kind) {
    case ZC_EV_LOCK_OBTAIN:
        end_wait(lock, thread, time, zc_max(lock->last_release, lock->last_shared_release));
        if (!lock->depth++)
            lock->held_since = time;
        break;
    case ZC_EV_LOCK_RELEASE:
        if (lock->depth && !--lock->depth)
            spans_add(&lock->stats.holds, lock->held_since, time);
        lock->last_release = time;
        break;
    case ZC_EV_LOCK_OBTAIN_SHARED:
        end_wait(lock, thread, time, lock->last_release);
        start_clock(&lock->readers, thread, time);
        break;
    case ZC_EV_LOCK_RELEASE_SHARED:
        stop_clock(&lock->readers, thread, time, &lock->stats.holds);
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
    if (!lock->stats.holds.count)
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
        take_step(lock, decoder->state.thread->id, event);
    }
}

void locks_finish(struct locks *locks)
{
    ZC_MAP_FOR_EACH (slot, &locks->live)
        retire(locks, slot->object);
    zc_map_free(&locks->live);
}
