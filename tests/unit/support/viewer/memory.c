/* Memory pools. */
#include "tests/unit/support/viewer/subject.h"

enum {
    ALLOCATES = 1,
    NAMED = 2,
    WITH_STACK = 4
};

struct pool {
    uint64_t time;
    uint64_t latest_allocation; /* The time of that, plus 1; or 0. */
    uint64_t discards;
    struct table blocks;
};

struct block {
    uint64_t time;
    uint64_t live_until; /* It is live while the pool has had fewer discards. */
};

static struct pool *reach_pool(struct viewer *viewer, uint64_t name, uint64_t time, int form)
{
    struct pool *pool = table_get(&viewer->pools, name, sizeof *pool);
    if (name)
        ask_once(viewer, QUERY_STRING, name);
    if (form & WITH_STACK)
        empty_slot(viewer, SLOT_SERIAL_STACK);
    demand(viewer, time >= pool->time, "the times of a pool never decrease");
    pool->time = time;
    return pool;
}

static void read_pool(struct viewer *viewer, int form)
{
    (void)form;
    fill_slot(viewer, SLOT_POOL, 0);
    viewer->pool = read_field(viewer, 8);
    demand(viewer, viewer->pool, "handles and thread ids are not 0");
}

static void read_change(struct viewer *viewer, int form)
{
    uint64_t time = time_of_delta(viewer, CLOCK_SERIAL, read_field(viewer, 8));
    use_thread(viewer, read_field(viewer, 4));
    uint64_t address = read_field(viewer, 8);
    uint64_t name = form & NAMED && empty_slot(viewer, SLOT_POOL) ? viewer->pool : 0;
    struct pool *pool = reach_pool(viewer, name, time, form);
    struct block *block = table_get(&pool->blocks, address, sizeof *block);
    bool live = pool->discards < block->live_until;

    if (form & ALLOCATES) {
        uint64_t size = read_field(viewer, 6);
        demand(viewer, size < 1ULL << 47, "an allocation is below 2^47 bytes");
        demand(viewer, !live, "a live address is not allocated");
        *block = (struct block){time, pool->discards + 1};
        pool->latest_allocation = time + 1;
        transcribe(viewer, "%" PRIu64 " alloc %" PRIu64 " of %" PRIu64, time, address, size);
    } else {
        demand(viewer, live || !address || viewer->forgives_frees, "a free is of a live address");
        demand(viewer, !live || time > block->time, "a free is later than its allocation");
        block->live_until = 0;
        transcribe(viewer, "%" PRIu64 " free %" PRIu64, time, address);
    }
}

static void read_discard(struct viewer *viewer, int form)
{
    uint64_t time = time_of_delta(viewer, CLOCK_SERIAL, read_field(viewer, 8));
    use_thread(viewer, read_field(viewer, 4));
    uint64_t name = read_field(viewer, 8);
    size_t known = viewer->pools.count;
    struct pool *pool = reach_pool(viewer, name, time, form);
    demand(viewer, !name || known == viewer->pools.count,
           "a discarded pool is known, or the clocks would part");
    demand(viewer, time >= pool->latest_allocation, "a free is later than its allocation");
    pool->discards++;
    transcribe(viewer, "%" PRIu64 " discard", time);
}

static const struct record records[] = {
    {{98, 100, 101, 116}, read_pool, 0},                             /* MemNamePayload */
    {{25, 25, 25, 35}, read_change, ALLOCATES},                      /* MemAlloc */
    {{26, 26, 26, 36}, read_change, ALLOCATES | NAMED},              /* MemAllocNamed */
    {{29, 29, 29, 39}, read_change, ALLOCATES | WITH_STACK},         /* MemAllocCallstack */
    {{30, 30, 30, 40}, read_change, ALLOCATES | NAMED | WITH_STACK}, /* MemAllocCallstackNamed */
    {{27, 27, 27, 37}, read_change, 0},                              /* MemFree */
    {{28, 28, 28, 38}, read_change, NAMED},                          /* MemFreeNamed */
    {{31, 31, 31, 41}, read_change, WITH_STACK},                     /* MemFreeCallstack */
    {{32, 32, 32, 42}, read_change, NAMED | WITH_STACK},             /* MemFreeCallstackNamed */
    {{NO, 33, 33, 43}, read_discard, 0},                             /* MemDiscard */
    {{NO, 34, 34, 44}, read_discard, WITH_STACK},                    /* MemDiscardCallstack */
    {.read = NULL},
};

static void release_pool(void *pool)
{
    table_free(&((struct pool *)pool)->blocks, NULL);
}

static void release(struct viewer *viewer)
{
    table_free(&viewer->pools, release_pool);
}

const struct subject memory_subject = {records, release};
