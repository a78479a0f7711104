/*
 * Questions that take too long to answer on the spot. A speaker queues them, and they go in
 * batches ("errands") to a resolver, which may work on another thread.
 */
#ifndef ZC_PROTOCOL_LOOKUPS_H
#define ZC_PROTOCOL_LOOKUPS_H

#include "protocol/text.h"

#include <stdatomic.h>
#include <stdbool.h>

enum {
    ZC_LOOKUPS_MAX = 8192, /* More than a Tracy viewer leaves unanswered. */
    ZC_ERRAND_LOOKUPS = 1024,
    ZC_ANSWER_MAX = (256 << 10) - 13, /* What one of Tracy's blocks has room for. */
    ZC_PATH_MAX = 4096
};

enum zc_lookup_kind {
    ZC_LOOKUP_FRAMES, /* Packed frames, as in stack.h. */
    ZC_LOOKUP_CODE,   /* Exactly `size` bytes of machine code. */
    ZC_LOOKUP_SOURCE  /* The text of the errand's `path`. */
};

struct zc_lookup {
    enum zc_lookup_kind kind;
    uint32_t size;
    uint64_t key; /* An address; for a source file, the speaker's own number. */
};

struct zc_errand {
    size_t count;
    struct zc_lookup lookups[ZC_ERRAND_LOOKUPS];
    char path[ZC_PATH_MAX]; /* An errand has at most one source file. */

    /* The resolver answers the first one or more. An empty answer means "not available". */
    size_t answered;
    uint32_t sizes[ZC_ERRAND_LOOKUPS];
    _Atomic bool done;      /* A release store hands the errand back. */
    struct zc_errand *next; /* For the resolver's use. */
    uint8_t answers[2 * ZC_ANSWER_MAX];
};

struct zc_resolver {
    /* Returns false if it cannot. Whoever sets `done` later sees to it that the session runs. */
    bool (*submit)(struct zc_errand *errand);

    /* Takes over an errand that was submitted and not collected, and frees it with zc_free(). */
    void (*abandon)(struct zc_errand *errand);
};

/* All zeros but for the first four members is an empty queue. */
struct zc_lookups {
    const struct zc_resolver *resolver;
    void (*take)(void *context, struct zc_lookup lookup, struct zc_text answer);
    const char *(*path_of)(void *context, struct zc_lookup lookup);
    void *context;

    struct zc_errand *errand;
    bool away;    /* The errand is with the resolver. */
    bool refused; /* None could be sent, so all that is queued is not available. */
    size_t first;
    size_t count; /* A lookup stays in the queue until its answer is taken. */
    struct zc_lookup queue[ZC_LOOKUPS_MAX];
};

static inline bool zc_lookups_full(const struct zc_lookups *lookups)
{
    return lookups->count == ZC_LOOKUPS_MAX;
}

/* The queue must not be full. */
void zc_lookups_add(struct zc_lookups *lookups, struct zc_lookup lookup);

/* Sends off the next errand, unless one is away. */
void zc_lookups_submit(struct zc_lookups *lookups);

/* Whether zc_lookups_collect() would do anything. */
bool zc_lookups_ready(const struct zc_lookups *lookups);

/* Passes the answers that have come to `take`, in order. */
void zc_lookups_collect(struct zc_lookups *lookups);

void zc_lookups_release(struct zc_lookups *lookups);

#endif
