#include "tests/unit/support/memory.h"

#include "protocol/memory.h"
#include "tests/unit/support/require.h"

#include <stdint.h>

union header {
    size_t size;
    max_align_t alignment;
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

void *zc_alloc(size_t size)
{
    if (plan.grants) {
        plan.grants--;
    } else if (plan.refusals) {
        plan.refusals--;
        return NULL;
    }
    union header *header = calloc(1, sizeof *header + size);
    REQUIRE(header);
    header->size = size;
    in_use += size;
    return header + 1;
}

void *zc_alloc_bulk(size_t size)
{
    return zc_alloc(size);
}

void zc_free(void *memory, size_t size)
{
    if (!memory)
        return;
    union header *header = (union header *)memory - 1;
    REQUIRE(header->size == size);
    in_use -= size;
    free(header);
}
