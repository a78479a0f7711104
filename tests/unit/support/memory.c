#include "tests/unit/support/memory.h"

#include "protocol/memory.h"
#include "tests/unit/support/require.h"

#include <stdint.h>
#include <string.h>

enum {
    PAGE = 4096
};

static struct shortage plan;
static size_t in_use;

struct shortage memory_plan(struct shortage shortage)
{
    struct shortage left = plan;
    plan = shortage;
    return left;
}

void memory_exhaust(void)
{
    plan = (struct shortage){0, SIZE_MAX};
}

void memory_restore(void)
{
    plan = (struct shortage){0};
}

size_t memory_in_use(void)
{
    return in_use;
}

/* The room before a block, which holds its size. The client counts on a page being aligned. */
static size_t header_size(size_t size)
{
    return size == PAGE ? PAGE : sizeof(max_align_t);
}

void *zc_alloc(size_t size)
{
    if (plan.grants) {
        plan.grants--;
    } else if (plan.refusals) {
        plan.refusals--;
        return NULL;
    }
    size_t whole = header_size(size) + size;
    uint8_t *block = size == PAGE ? aligned_alloc(PAGE, whole) : calloc(1, whole);
    REQUIRE(block);
    if (size == PAGE)
        memset(block, 0, whole);
    block += header_size(size);
    ((size_t *)block)[-1] = size;
    in_use += size;
    return block;
}

void *zc_alloc_bulk(size_t size)
{
    return zc_alloc(size);
}

void zc_free(void *memory, size_t size)
{
    if (!memory)
        return;
    REQUIRE(((size_t *)memory)[-1] == size);
    in_use -= size;
    free((uint8_t *)memory - header_size(size));
}
