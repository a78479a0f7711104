#include "protocol/memory.h"

#include <stdlib.h>

void *zc_alloc(size_t size)
{
    return calloc(1, size);
}

void *zc_alloc_bulk(size_t size)
{
    return zc_alloc(size);
}

void zc_free(void *memory, size_t size)
{
    (void)size;
    free(memory);
}
