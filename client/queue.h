/*
 * A thread's queue: a chain of chunks that it alone writes and the drain alone reads.
 *
 * It starts in a little room of its own, borrows from the pool when that is full, and is moved back
 * once it has gone quiet.
 */
#ifndef ZC_CLIENT_QUEUE_H
#define ZC_CLIENT_QUEUE_H

#include "client/pool.h"
#include "client/tail.h"
#include "protocol/buffer.h"

#include <stdalign.h>

enum {
    ZC_QUEUE_SIZE = 4096
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): it keeps the two cores apart. */
struct zc_queue {
    /* The thread's. */
    struct zc_tail tail;
    struct zc_chunk *last;
    atomic_flag moving; /* Held by whoever changes `last`, the limit or `lost_switch`. */
    void *signal_stack;
    uint64_t serial; /* No other queue has had it. */

    /* Set once the thread runs its destructors. Relaxed: the kernel says when it is gone. */
    _Atomic uint64_t exit_ticks;

    /* The latest fiber switch, if it was dropped and nothing has been recorded since; or 0. */
    enum zc_kind lost_switch;
    uint32_t lost_fiber;

    /* So that a pause does not cut a lock's events short. */
    bool awaits_lock;
    uint32_t locks_held;

    /* Ids for async spans, taken many at a time. */
    uint64_t next_id;
    uint64_t ids_end;

    /* The label of the latest location that found no room, until its zone begins. */
    uint32_t overflow_serial;
    uint32_t overflow_size;
    char overflow_label[200];

    /* The drain's. Cores fetch cache lines in pairs. */
    alignas(128) struct zc_queue *next;
    uint32_t thread;
    struct zc_chunk *first;
    const uint8_t *read;
    const uint8_t *snapshot; /* The cursor, as of this pass. */
    const uint8_t *read_when_last_swept;
    bool gone;
    struct zc_buffer blob; /* The parts so far. */

    alignas(128) struct zc_chunk own;
};

/*
 * Before the first queue, and as early as can be: only the first 32 thread keys of a process can be
 * set without malloc(). Returns 0 or a negative errno value.
 */
int zc_queues_init(void);

/* Gives the calling thread a queue, not entered. Returns null if out of memory. */
struct zc_queue *zc_queue_attach(void);

/*
 * For a thread that has entered its queue and found no room: returns where `size` bytes can go,
 * or null. Any event but a zone's end may have to wait for the drain.
 */
uint8_t *zc_queue_extend(struct zc_queue *queue, size_t size, enum zc_kind kind, uint32_t id);

void zc_count_drop(void);

/* ---- For the drain -------------------------------------------------------------------------- */

/* Moves the queues that are new to the front of *list. */
void zc_queues_adopt(struct zc_queue **list);

/* The drops since the last call. */
uint64_t zc_queues_take_drops(void);

/* Moves on from a first chunk that has been read to its end. */
void zc_queue_next_chunk(struct zc_queue *queue);

/* Takes back the chunks of queues that have used less than their own room since the last call. */
void zc_queues_sweep(struct zc_queue *list);

/* Frees a queue that has been read, and whose thread is gone. */
void zc_queue_free(struct zc_queue *queue);

void zc_queues_after_fork(void);

#endif
