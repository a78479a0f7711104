/*
 * The log: repaired events as a chain of segments, each a checkpoint and then native blocks.
 *
 * The history and every viewer's backlog are this one chain; a consumer is a cursor on it. What is
 * past the history's size goes, oldest first, unless a cursor still needs it: then it spills.
 */
#ifndef ZC_PROTOCOL_LOG_H
#define ZC_PROTOCOL_LOG_H

#include "protocol/block.h"
#include "protocol/repair.h"

/* Somewhere other than memory for a backlog. */
struct zc_spill {
    /* Returns a read-only copy, or null. `used` is the size of the copies that exist already. */
    const uint8_t *(*store)(const uint8_t *bytes, size_t size, uint64_t used);
    void (*release)(const uint8_t *copy, size_t size);
    uint64_t limit;
};

struct zc_cursor {
    struct zc_cursor *next;
    struct zc_segment *segment;
    size_t offset; /* Counts the segment's checkpoint and then its events. */
    bool pins;     /* Its backlog stays in memory. Whoever sets this has to keep that small. */
};

struct zc_log {
    struct zc_state state; /* As of the last event written. */
    uint64_t now;          /* See zc_log_set_time(). */
    uint64_t events;

    struct zc_segment *oldest;
    struct zc_segment *oldest_in_memory;
    struct zc_segment *newest;
    struct zc_segment *spare;
    struct zc_cursor *cursors;

    uint64_t history;
    uint64_t memory_size;
    struct zc_spill spill;
    uint64_t spilled_size;
    size_t spilled_count;

    struct zc_writer writer;
};

/* Keeps `history` bytes for consumers to come. Returns null if out of memory. */
struct zc_log *zc_log_new(uint64_t history, struct zc_spill spill, uint64_t now);

/* No cursor may be attached. */
void zc_log_free(struct zc_log *log);

/* Makes what has been written so far visible to cursors. */
void zc_log_seal(struct zc_log *log);

/* Writes an event that has passed repair. */
ZC_HOT void zc_log_write(struct zc_log *log, const struct zc_event *event)
{
    log->events += zc_is_on_timeline(event->kind);
    zc_write_event(&log->writer.pen, event);
    if (zc_unlikely(zc_writer_full(&log->writer)))
        zc_log_seal(log);
}

/* Repairs an event and writes it. */
ZC_HOT void zc_log_add(struct zc_log *log, struct zc_event event)
{
    if (zc_repair(&log->state, &event))
        zc_log_write(log, &event);
}

/* Says that the events up to `now` have been added, stragglers aside. Seals the log. */
void zc_log_set_time(struct zc_log *log, uint64_t now);

/* Puts a cursor on the history's oldest checkpoint of at most `age` ns: 2 hours or more. */
void zc_log_attach(struct zc_log *log, struct zc_cursor *cursor, uint64_t age);

/* Puts a cursor after the last event, and so past any checkpoint. */
void zc_log_attach_at_end(struct zc_log *log, struct zc_cursor *cursor);

/* Moves a cursor that has read nothing to a late checkpoint that precedes all events from `time`.
 */
void zc_log_approach(struct zc_log *log, struct zc_cursor *cursor, uint64_t time);

void zc_log_detach(struct zc_log *log, struct zc_cursor *cursor);

/*
 * Returns the size of the whole blocks that lie together at the cursor, or 0 if it has caught up.
 * They stay valid until the next call on the log. The caller adds what it took to cursor->offset.
 */
size_t zc_log_peek(struct zc_log *log, struct zc_cursor *cursor, const uint8_t **blocks);

/* About how many bytes the cursor has yet to read. */
uint64_t zc_log_backlog(const struct zc_cursor *cursor);

/* Appends the blocks of a checkpoint. The writer, which is empty, has their `number` and `events`.
 */
void zc_log_append_checkpoint(struct zc_buffer *to, struct zc_writer *writer,
                              const struct zc_state *state, uint64_t time);

/* The bytes of events and checkpoints that are in memory. */
uint64_t zc_log_size(const struct zc_log *log);

#endif
