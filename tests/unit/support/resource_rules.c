/* The rules of memory, locks, GPUs and sections. */
#include "tests/unit/support/rules.h"

struct pool {
    uint64_t time;
    struct table live; /* Of bool, by address. */
};

struct lock {
    uint64_t time;
    uint32_t owner;
    uint32_t holds;
    uint32_t readers;
    struct table reads; /* Of bool, by thread. */
};

struct nesting {
    uint64_t time;
    size_t depth;
};

struct gpu {
    bool made;
    bool one_stack;
    struct table nestings; /* By thread. */
    struct table waiting;  /* Of bool, by query. */
};

struct section {
    uint64_t time;
    bool open;
};

static const char *take_memory(struct rules *rules, const struct zc_event *event)
{
    struct pool *pool = table_get(&rules->pools, event->id, sizeof *pool);
    bool *live = table_get(&pool->live, event->value, sizeof *live);
    if (event->time <= pool->time)
        return "time rises strictly within a pool";
    if (event->kind == ZC_EV_ALLOC && (*live || !event->value))
        return "an address is allocated only while it is free, and is not null";
    if (event->kind == ZC_EV_FREE && !*live && !rules->has_gap)
        return "an address is freed only while it is live";
    if (event->kind != ZC_EV_ALLOC && !pool->time)
        return "a pool starts with an allocation";

    pool->time = event->time;
    *live = event->kind == ZC_EV_ALLOC;
    if (event->kind == ZC_EV_DISCARD)
        table_free(&pool->live, NULL);
    return NULL;
}

static const char *judge_lock(const struct lock *lock, const struct zc_event *event,
                              uint32_t thread, bool reads)
{
    bool shares = event->kind >= ZC_EV_LOCK_WAIT_SHARED && event->kind < ZC_EV_LOCK_MARK;
    bool others_own = lock->holds && lock->owner != thread;
    if (event->time < lock->time)
        return "time never falls on a lock";
    if (shares && event->value % 2 == 0)
        return "only a shareable lock is shared";
    switch (event->kind) {
    case ZC_EV_LOCK_OBTAIN:
        return others_own || lock->readers > reads ? "an owner excludes all others" : NULL;
    case ZC_EV_LOCK_OBTAIN_SHARED:
        return others_own || reads ? "a reader excludes other owners, and reads once" : NULL;
    case ZC_EV_LOCK_RELEASE:
        return lock->holds ? NULL : "a release matches a hold";
    case ZC_EV_LOCK_RELEASE_SHARED:
        return reads ? NULL : "a shared release matches its thread's hold";
    case ZC_EV_LOCK_DESTROY:
        return lock->holds || lock->readers ? "a lock is free when it is destroyed" : NULL;
    default:
        return NULL;
    }
}

static const char *take_lock(struct rules *rules, const struct zc_event *event)
{
    struct lock *lock = table_get(&rules->locks, event->value, sizeof *lock);
    bool *reads = table_get(&lock->reads, rules->thread, sizeof *reads);
    const char *broken = judge_lock(lock, event, rules->thread, *reads);
    if (broken)
        return broken;

    int holds = (event->kind == ZC_EV_LOCK_OBTAIN) - (event->kind == ZC_EV_LOCK_RELEASE);
    int readers =
        (event->kind == ZC_EV_LOCK_OBTAIN_SHARED) - (event->kind == ZC_EV_LOCK_RELEASE_SHARED);
    lock->time = event->kind == ZC_EV_LOCK_DESTROY ? 0 : event->time;
    lock->owner = holds > 0 ? rules->thread : lock->owner;
    lock->holds += holds;
    lock->readers += readers;
    *reads = *reads + readers;
    rules->open += holds + readers;
    return NULL;
}

static const char *take_gpu_edge(struct gpu *gpu, const struct zc_event *event, uint32_t thread)
{
    bool begins = event->kind == ZC_EV_GPU_BEGIN;
    struct nesting *nesting =
        table_get(&gpu->nestings, gpu->one_stack ? 0 : thread, sizeof *nesting);
    bool *waiting = table_get(&gpu->waiting, (uint16_t)event->value, sizeof *waiting);
    if (begins ? !event->id : !nesting->depth)
        return "a GPU zone has a location, and begins before it ends";
    if (begins && event->value >= ZC_GPU_UNRECORDED)
        return "a GPU zone that began in a pause is omitted";
    if (*waiting)
        return "a query that waits for its timestamp is not used";
    if (event->time < nesting->time)
        return "time never falls along a stack of GPU zones";
    *nesting = (struct nesting){event->time, nesting->depth + (begins ? 1 : -1)};
    *waiting = true;
    return NULL;
}

static const char *take_gpu(struct rules *rules, const struct zc_event *event)
{
    bool is_edge = event->kind <= ZC_EV_GPU_END;
    uint64_t number = is_edge                         ? event->value >> 16
                      : event->kind == ZC_EV_GPU_TIME ? event->id >> 16
                                                      : event->id;
    struct gpu *gpu = table_get(&rules->gpus, (uint8_t)number, sizeof *gpu);
    if (gpu->made == (event->kind == ZC_EV_GPU_NEW))
        return "a GPU is made once, and first";
    if (is_edge)
        return take_gpu_edge(gpu, event, rules->thread);
    if (event->kind == ZC_EV_GPU_NEW)
        *gpu = (struct gpu){.made = true, .one_stack = event->id & ZC_GPU_ONE_STACK};
    if (event->kind == ZC_EV_GPU_TIME) {
        bool *waiting = table_get(&gpu->waiting, (uint16_t)event->id, sizeof *waiting);
        if (!*waiting)
            return "a timestamp answers a query that waits for one";
        *waiting = false;
    }
    return NULL;
}

static const char *take_section(struct rules *rules, const struct zc_event *event)
{
    struct section *section = table_get(&rules->sections, event->value, sizeof *section);
    bool begins = event->kind == ZC_EV_SECTION_BEGIN;
    if (section->open == begins)
        return "a section begins and ends in turn";
    if (!begins && event->time < section->time)
        return "a section does not end before it begins";
    *section = (struct section){event->time, begins};
    rules->open += begins ? 1 : -1;
    return NULL;
}

const char *rules_take_resource(struct rules *rules, const struct zc_event *event)
{
    bool needs_thread = event->kind <= ZC_EV_LOCK_MARK || event->kind == ZC_EV_GPU_BEGIN ||
                        event->kind == ZC_EV_GPU_END;
    if (needs_thread && !rules->thread)
        return "memory, holds and GPU zones have a current thread";
    if (event->kind <= ZC_EV_DISCARD)
        return take_memory(rules, event);
    if (event->kind <= ZC_EV_LOCK_DESTROY)
        return take_lock(rules, event);
    return event->kind <= ZC_EV_GPU_SYNC ? take_gpu(rules, event) : take_section(rules, event);
}

static void release_pool(void *pool)
{
    table_free(&((struct pool *)pool)->live, NULL);
}

static void release_lock(void *lock)
{
    table_free(&((struct lock *)lock)->reads, NULL);
}

static void release_gpu(void *object)
{
    struct gpu *gpu = object;
    table_free(&gpu->nestings, NULL);
    table_free(&gpu->waiting, NULL);
}

void rules_free_resources(struct rules *rules)
{
    table_free(&rules->pools, release_pool);
    table_free(&rules->locks, release_lock);
    table_free(&rules->gpus, release_gpu);
    table_free(&rules->sections, NULL);
}
