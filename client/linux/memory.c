/*
 * The client's memory comes from mmap: a thread that waits for the loop may hold malloc's lock.
 *
 * Sizes up to SMALL_MAX share pages and take no lock. Only the owner of the log asks for those: the
 * loop's thread, or the thread that starts or stops it. The sampler's thread has a set of its own.
 */
#include "protocol/memory.h"

#include "client/linux/system.h"
#include "protocol/bytes.h"

#include <sys/mman.h>
#include <unistd.h>

enum {
    SMALL_MIN_LOG2 = 4,
    SMALL_MAX_LOG2 = 11,
    SMALL_MAX = 1 << SMALL_MAX_LOG2,
    SLAB_SIZE = 256 << 10,
    HUGE_PAGE = 2 << 20
};

static struct small_objects {
    void *free[SMALL_MAX_LOG2 + 1]; /* For each power of two, a list through the first word. */
    uint8_t *slab;
    size_t slab_left;
} small_sets[2];

/* Relaxed: it publishes nothing. */
static _Atomic bool has_run_out;

static void *map(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory != MAP_FAILED)
        return memory;
    atomic_store_explicit(&has_run_out, true, memory_order_relaxed);
    return NULL;
}

bool zc_memory_has_run_out(void)
{
    return atomic_load_explicit(&has_run_out, memory_order_relaxed);
}

static unsigned size_class(size_t size)
{
    return 64 - (unsigned)__builtin_clzll(zc_max(size, 1 << SMALL_MIN_LOG2) - 1);
}

static void *alloc_small(unsigned class)
{
    struct small_objects *small = &small_sets[zc_thread_is_sampler];
    size_t size = (size_t)1 << class;
    void *memory = small->free[class];
    if (memory) {
        small->free[class] = *(void **)memory;
        return memset(memory, 0, size);
    }
    if (small->slab_left < size) {
        small->slab = map(SLAB_SIZE);
        small->slab_left = small->slab ? SLAB_SIZE : 0;
        if (!small->slab)
            return NULL;
    }
    small->slab_left -= size;
    return small->slab + small->slab_left;
}

void *zc_alloc(size_t size)
{
    if (size <= SMALL_MAX)
        return alloc_small(size_class(size));

    /* Where huge pages are the default, one touch of a sparse table would cost 2 MiB. */
    void *memory = map(size);
    if (memory && size >= HUGE_PAGE)
        madvise(memory, size, MADV_NOHUGEPAGE);
    return memory;
}

void *zc_alloc_bulk(size_t size)
{
    size_t page = (size_t)getpagesize();
    size = (size + page - 1) & ~(page - 1);
    uint8_t *mapping = map(size + HUGE_PAGE);
    if (!mapping)
        return NULL;
    size_t before = (0 - (uintptr_t)mapping) % HUGE_PAGE;
    uint8_t *memory = mapping + before;
    if (before)
        munmap(mapping, before);
    munmap(memory + size, HUGE_PAGE - before);

    /* One fault in place of 512; and the host's forks have no history to copy. */
    madvise(memory, size, MADV_HUGEPAGE);
    madvise(memory, size, MADV_DONTFORK);
    return memory;
}

void zc_free(void *memory, size_t size)
{
    if (!memory)
        return;
    if (size > SMALL_MAX) {
        munmap(memory, size);
        return;
    }
    struct small_objects *small = &small_sets[zc_thread_is_sampler];
    *(void **)memory = small->free[size_class(size)];
    small->free[size_class(size)] = memory;
}

void zc_memory_populate(void *memory, size_t size)
{
    madvise(memory, size, MADV_POPULATE_WRITE);
}

void zc_memory_after_fork(void)
{
    memset(small_sets, 0, sizeof small_sets);
}
