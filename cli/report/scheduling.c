#include "cli/report/scheduling.h"

#include "cli/command.h"

struct thread_stats *scheduling_of(struct zc_map *threads, uint32_t id)
{
    return allocated(zc_map_get(threads, id, sizeof(struct thread_stats)));
}

static void change(struct thread_stats *thread, const struct filter *filter, enum activity activity,
                   uint64_t time)
{
    uint64_t begin = thread->since, end = thread->since = zc_max(time, begin);
    if (thread->activity && filter_clip(filter, &begin, &end) != COVERS_NONE)
        thread->times[thread->activity] += end - begin;
    thread->activity = activity;
}

static enum activity activity_of(uint32_t state)
{
    if (state == ZC_THREAD_PREEMPTED || state == ZC_THREAD_NEW)
        return ACTIVITY_PREEMPTED;
    return state < ZC_THREAD_NEW ? ACTIVITY_BLOCKED : ACTIVITY_UNKNOWN;
}

void scheduling_take(struct zc_map *threads, const struct filter *filter,
                     const struct zc_event *event)
{
    uint32_t subject = (uint32_t)event->value, next = (uint32_t)(event->value >> 32);
    if (event->kind == ZC_EV_GAP) {
        ZC_MAP_FOR_EACH (slot, threads)
            ((struct thread_stats *)slot->object)->activity = ACTIVITY_UNKNOWN;
        return;
    }
    if (event->kind == ZC_EV_WAKEUP) {
        struct thread_stats *thread = zc_map_find(threads, subject);
        if (thread && thread->activity == ACTIVITY_BLOCKED)
            change(thread, filter, ACTIVITY_PREEMPTED, event->time);
        return;
    }
    if (subject && filter_has_thread(filter, subject)) {
        struct thread_stats *thread = scheduling_of(threads, subject);
        thread->switches += filter_has_time(filter, event->time);
        change(thread, filter, activity_of(event->aux), event->time);
    }
    if (next && filter_has_thread(filter, next))
        change(scheduling_of(threads, next), filter, ACTIVITY_RUNNING, event->time);
}
