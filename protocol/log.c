#include "protocol/log.h"

#include "protocol/checkpoint.h"
#include "protocol/memory.h"

enum {
    /* A quiet program stays on small segments. A full-sized one is a huge page. */
    SEGMENT_MIN = 32 << 10,
    SEGMENT_SMALL = 512 << 10,
    SEGMENT_FULL = 2 << 20,

    /* The block that fills a segment runs over its end, into pages that are seldom touched. */
    OVERHANG = ZC_BLOCK_MAX + ZC_BLOCK_SLACK,

    /* However small the history, this much backlog is kept before any goes to disk. */
    BACKLOG_IN_MEMORY = 32 << 20,

    /* Each spilled segment is a mapping, and by default a process may have 65,530 in all. */
    SPILLED_SEGMENTS_MAX = 16384
};

/* So that a quiet program, too, has a recent checkpoint for a viewer to start from. */
static const uint64_t SEGMENT_MAX_AGE = 3600 * 1000000000ULL;

struct zc_segment {
    struct zc_segment *next;
    uint64_t time;
    struct zc_buffer checkpoint;
    uint8_t *memory;       /* Null once spilled. */
    const uint8_t *blocks; /* That memory, or the spilled copy. */
    size_t size;
    size_t capacity;
};

static size_t footprint(const struct zc_segment *segment)
{
    return zc_max(segment->capacity, segment->size) + segment->checkpoint.size;
}

static void free_segment(struct zc_segment *segment)
{
    if (!segment)
        return;
    zc_free(segment->memory, segment->capacity + OVERHANG);
    zc_buffer_free(&segment->checkpoint);
    zc_free(segment, sizeof *segment);
}

static struct zc_segment *new_segment(size_t capacity)
{
    struct zc_segment *segment = zc_alloc(sizeof *segment);
    if (!segment)
        return NULL;
    segment->capacity = capacity;
    segment->blocks = segment->memory =
        (capacity == SEGMENT_FULL ? zc_alloc_bulk : zc_alloc)(capacity + OVERHANG);
    if (!segment->memory || !zc_buffer_reserve(&segment->checkpoint, 1024)) {
        free_segment(segment);
        return NULL;
    }
    return segment;
}

/* ---- Trimming ------------------------------------------------------------------------------- */

static bool has_cursor(const struct zc_log *log, const struct zc_segment *segment)
{
    const struct zc_cursor *cursor = log->cursors;
    while (cursor && cursor->segment != segment)
        cursor = cursor->next;
    return cursor != NULL;
}

static bool is_pinned(const struct zc_log *log, const struct zc_segment *segment)
{
    const struct zc_cursor *cursor = log->cursors;
    while (cursor && !(cursor->pins && cursor->segment == segment))
        cursor = cursor->next;
    return cursor != NULL;
}

/* Its cursors move on to the next segment: the one that is opened next, if there is none yet. */
static void evict_oldest(struct zc_log *log)
{
    struct zc_segment *segment = log->oldest;
    for (struct zc_cursor *cursor = log->cursors; cursor; cursor = cursor->next) {
        if (cursor->segment == segment)
            *cursor = (struct zc_cursor){cursor->next, segment->next, 0, cursor->pins};
    }
    log->oldest = segment->next;
    if (segment->memory) {
        log->oldest_in_memory = segment->next;
        log->memory_size -= footprint(segment);
        free_segment(log->spare);
        log->spare = segment;
    } else {
        log->spill.release(segment->blocks, segment->size + ZC_BLOCK_SLACK);
        log->spilled_size -= segment->size;
        log->spilled_count--;
        free_segment(segment);
    }
}

static bool spill_oldest(struct zc_log *log)
{
    struct zc_segment *segment = log->oldest_in_memory;
    if (log->spilled_size + segment->size > log->spill.limit ||
        log->spilled_count == SPILLED_SEGMENTS_MAX || !log->spill.store)
        return false;
    const uint8_t *copy =
        log->spill.store(segment->memory, segment->size + ZC_BLOCK_SLACK, log->spilled_size);
    if (!copy)
        return false;
    zc_free(segment->memory, segment->capacity + OVERHANG);
    segment->memory = NULL;
    segment->blocks = copy;
    log->memory_size -= footprint(segment);
    log->spilled_size += segment->size;
    log->spilled_count++;
    log->oldest_in_memory = segment->next;
    return true;
}

static void trim(struct zc_log *log)
{
    while (log->oldest != log->newest) {
        if (!has_cursor(log, log->oldest)) {
            if (log->oldest->memory && log->memory_size <= log->history)
                return;
        } else if (log->memory_size <= zc_max(log->history, BACKLOG_IN_MEMORY) ||
                   log->oldest_in_memory == log->newest || is_pinned(log, log->oldest_in_memory)) {
            return;
        } else if (spill_oldest(log)) {
            continue;
        }
        evict_oldest(log);
    }
}

/* ---- Writing -------------------------------------------------------------------------------- */

struct checkpointing {
    struct zc_writer *writer;
    struct zc_buffer *to;
};

static void take_checkpoint_event(void *context, const struct zc_event *event)
{
    const struct checkpointing *checkpointing = context;
    struct zc_writer *writer = checkpointing->writer;
    if (zc_writer_full(writer)) {
        zc_writer_append(writer, checkpointing->to);
        zc_writer_reset(writer, ZC_BLOCK_CHECKPOINT_MORE);
    }
    zc_write_event(&writer->pen, event);
}

void zc_log_append_checkpoint(struct zc_buffer *to, struct zc_writer *writer,
                              const struct zc_state *state, uint64_t time)
{
    writer->pen.time = time;
    zc_writer_reset(writer, ZC_BLOCK_CHECKPOINT);
    zc_checkpoint_write(
        state, time, (struct zc_sink){take_checkpoint_event, &(struct checkpointing){writer, to}});
    zc_writer_append(writer, to);
}

static void take_checkpoint_start(void *pen, const struct zc_event *event)
{
    if (event->kind == ZC_EV_CHECKPOINT)
        zc_write_event(pen, event);
}

/* One with nothing open, which fits any segment's buffer. */
static void append_bare_checkpoint(struct zc_buffer *to, struct zc_log *log)
{
    struct zc_pen *pen = &log->writer.pen;
    pen->time = log->now;
    zc_writer_reset(&log->writer, ZC_BLOCK_CHECKPOINT);
    zc_checkpoint_write(&log->state, log->now, (struct zc_sink){take_checkpoint_start, pen});
    if (log->state.thread)
        zc_write_event(pen, &(struct zc_event){.kind = ZC_EV_THREAD, .id = log->state.thread->id});
    zc_writer_append(&log->writer, to);
}

/* No reader can enter a segment without one. What a bare one lacks, the reader's repair mends. */
static void write_checkpoint(struct zc_log *log)
{
    uint64_t time = log->writer.pen.time;
    struct zc_buffer *checkpoint = &log->newest->checkpoint;
    checkpoint->size = 0;
    zc_log_append_checkpoint(checkpoint, &log->writer, &log->state, log->now);
    if (checkpoint->failed) {
        checkpoint->size = 0;
        checkpoint->failed = false;
        append_bare_checkpoint(checkpoint, log);
    }
    log->writer.pen.time = time;
    zc_writer_reset(&log->writer, ZC_BLOCK_EVENTS);
}

/* Out of memory, the oldest segment makes way: at worst the newest, and then the chain is empty. */
static struct zc_segment *obtain_segment(struct zc_log *log, size_t capacity)
{
    if (!log->spare || log->spare->capacity != capacity) {
        struct zc_segment *segment = new_segment(capacity);
        if (segment)
            return segment;
    }
    while (!log->spare && log->oldest)
        evict_oldest(log);
    struct zc_segment *segment = log->spare;
    log->spare = NULL;
    return segment;
}

/* The writer must be empty. Fails only for a log's first segment. */
static bool open_segment(struct zc_log *log, size_t capacity)
{
    /* Eviction goes by whole segments, so a small history needs small ones. A backlog does not. */
    if (log->history && log->memory_size < zc_max(log->history, BACKLOG_IN_MEMORY) / 2)
        capacity = zc_min(capacity, zc_max(log->history / 8, SEGMENT_MIN));
    struct zc_segment *segment = obtain_segment(log, capacity);
    if (!segment)
        return false;
    segment->next = NULL;
    segment->time = log->now;
    segment->size = 0;
    if (log->oldest)
        log->newest->next = segment;
    else
        log->oldest = segment;
    if (!log->oldest_in_memory)
        log->oldest_in_memory = segment;
    log->newest = segment;
    for (struct zc_cursor *cursor = log->cursors; cursor; cursor = cursor->next) {
        if (!cursor->segment)
            cursor->segment = segment;
    }

    write_checkpoint(log);
    log->memory_size += footprint(segment);
    trim(log);
    return true;
}

void zc_log_seal(struct zc_log *log)
{
    struct zc_segment *segment = log->newest;
    if (!zc_writer_count(&log->writer))
        return;
    log->writer.header.events = log->events;
    log->memory_size -= footprint(segment);
    segment->size += zc_writer_copy(&log->writer, segment->memory + segment->size);
    log->memory_size += footprint(segment);
    log->writer.header.number++;
    zc_writer_reset(&log->writer, ZC_BLOCK_EVENTS);

    if (segment->size >= segment->capacity)
        open_segment(log, SEGMENT_FULL);
}

void zc_log_set_time(struct zc_log *log, uint64_t now)
{
    zc_log_seal(log);
    log->now = zc_max(log->now, now);
    if (log->now - log->newest->time > SEGMENT_MAX_AGE)
        open_segment(log, SEGMENT_SMALL);
}

static void take_implied_event(void *log, const struct zc_event *event)
{
    zc_log_write(log, event);
}

struct zc_log *zc_log_new(uint64_t history, struct zc_spill spill, uint64_t now)
{
    struct zc_log *log = zc_alloc(sizeof *log);
    if (!log)
        return NULL;
    log->state.implied = (struct zc_sink){take_implied_event, log};
    log->history = history;
    log->spill = spill;
    log->now = log->writer.pen.time = now;
    if (!open_segment(log, SEGMENT_SMALL)) {
        zc_log_free(log);
        return NULL;
    }
    return log;
}

void zc_log_free(struct zc_log *log)
{
    if (!log)
        return;
    while (log->oldest)
        evict_oldest(log);
    free_segment(log->spare);
    zc_state_clear(&log->state);
    zc_free(log, sizeof *log);
}

/* ---- Reading -------------------------------------------------------------------------------- */

void zc_log_attach(struct zc_log *log, struct zc_cursor *cursor, uint64_t age)
{
    zc_log_seal(log);
    if (!log->history)
        open_segment(log, SEGMENT_SMALL);
    struct zc_segment *segment = log->history ? log->oldest_in_memory : log->newest;
    while (segment->next && log->now - segment->time > age)
        segment = segment->next;
    *cursor = (struct zc_cursor){.next = log->cursors, .segment = segment};
    log->cursors = cursor;
}

void zc_log_attach_at_end(struct zc_log *log, struct zc_cursor *cursor)
{
    zc_log_seal(log);
    struct zc_segment *segment = log->newest;
    *cursor = (struct zc_cursor){.next = log->cursors,
                                 .segment = segment,
                                 .offset = segment->checkpoint.size + segment->size};
    log->cursors = cursor;
}

/*
 * A segment has the time that was set before it was opened, and the events since that setting began
 * in an earlier segment. So the one to start at is the last that is followed by a later, early
 * time.
 */
void zc_log_approach(struct zc_log *log, struct zc_cursor *cursor, uint64_t time)
{
    for (struct zc_segment *at = cursor->segment; at->next && at->next->time < time;
         at = at->next) {
        if (at->time < at->next->time)
            cursor->segment = at;
    }
    trim(log);
}

void zc_log_detach(struct zc_log *log, struct zc_cursor *cursor)
{
    struct zc_cursor **link = &log->cursors;
    while (*link != cursor)
        link = &(*link)->next;
    *link = cursor->next;
    trim(log);
}

size_t zc_log_peek(struct zc_log *log, struct zc_cursor *cursor, const uint8_t **blocks)
{
    const struct zc_segment *segment = cursor->segment;
    if (segment->next && cursor->offset == segment->checkpoint.size + segment->size) {
        cursor->segment = segment->next;
        cursor->offset = 0;
        trim(log);
        segment = cursor->segment;
    }
    if (cursor->offset < segment->checkpoint.size) {
        *blocks = segment->checkpoint.data + cursor->offset;
        return segment->checkpoint.size - cursor->offset;
    }
    size_t offset = cursor->offset - segment->checkpoint.size;
    *blocks = segment->blocks + offset;
    return segment->size - offset;
}

uint64_t zc_log_backlog(const struct zc_cursor *cursor)
{
    uint64_t size = 0;
    for (const struct zc_segment *segment = cursor->segment; segment; segment = segment->next)
        size += segment->checkpoint.size + segment->size;
    return size - cursor->offset;
}

uint64_t zc_log_size(const struct zc_log *log)
{
    return log->memory_size - log->newest->capacity + log->newest->size;
}
