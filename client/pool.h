/* The chunks that queues borrow for bursts, and the bound on how many may wait for the drain. */
#ifndef ZC_CLIENT_POOL_H
#define ZC_CLIENT_POOL_H

#include <stdbool.h>
#include <stdint.h>

enum {
    ZC_CHUNK_SIZE = 128 << 10
};

/* Records follow it, up to `limit`. */
struct zc_chunk {
    struct zc_chunk *next;
    uint8_t *end; /* Of the records. Set with `next`, when the thread moves on. */
    uint8_t *limit;
};

static inline uint8_t *zc_chunk_start(struct zc_chunk *chunk)
{
    return (uint8_t *)(chunk + 1);
}

/* Returns null if out of memory. `busy` says that the chunk is likely to be filled. */
struct zc_chunk *zc_pool_borrow(bool busy);

/* Counts a borrowed chunk as full and waiting for the drain, and wakes the loop if many are. */
void zc_pool_note_full(void);

void zc_pool_return(struct zc_chunk *chunk, bool was_full);

bool zc_pool_is_backed_up(void);

/* Waits until it is not. Returns false if the drain has made no progress for 500 ms. */
bool zc_pool_wait(void);

/* For the loop: lets waiting threads look again. */
void zc_pool_wake_waiters(void);

/* For the loop: frees the chunks that nobody has needed since the last call. */
void zc_pool_trim(void);

/* Renews the patience of waiting threads: what holds the drain back is moving. For any thread. */
void zc_pool_note_progress(void);

void zc_pool_after_fork(void);

#endif
