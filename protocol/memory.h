/*
 * Where protocol/ and net/ get memory. Whoever links them defines these: the client with mmap,
 * since it must stay out of its host's malloc, and everything else with memory_libc.c.
 */
#ifndef ZC_PROTOCOL_MEMORY_H
#define ZC_PROTOCOL_MEMORY_H

#include <stddef.h>

/* Returns zeroed memory, or null. Pages that are never touched cost nothing. */
void *zc_alloc(size_t size);

/* The same, for megabytes that are about to be filled. */
void *zc_alloc_bulk(size_t size);

/* `size` is what was asked for. Null is ignored. */
void zc_free(void *memory, size_t size);

#endif
