/*
 * What the files here share. An event goes
 *
 *   blocks (stock.c) -> records.c -> its subject's file -> held.c -> plots.c -> the composer
 *
 * and takes a short cut past held.c while no name is awaited.
 */
#ifndef ZC_PROTOCOL_STOCK_READER_H
#define ZC_PROTOCOL_STOCK_READER_H

#include "protocol/composer.h"
#include "protocol/stock/held.h"
#include "protocol/stock/stock.h"

#include <lz4.h>

struct zc_stock_thread {
    uint32_t id;
    uint32_t stack;   /* For its next record that takes one. */
    uint32_t process; /* 0 for the client's own. */
    bool introduced;  /* Its name has been asked for as that of one of the client's threads. */
    bool scheduled;   /* Likewise, as that of any thread on the machine. */
    uint32_t external_name;
    uint32_t process_name;
    uint32_t half_sample;
    uint64_t half_sample_time;
};

/* One record, whole. */
struct zc_stock_record {
    enum zc_record type;
    const uint8_t *fields;
    struct zc_text tail;
};

/* Each is filled by one record and emptied by a later one. */
struct zc_stock_slots {
    struct zc_text first;
    struct zc_text second;
    struct zc_text image;
    uint32_t location;
    uint32_t stack;
    uint32_t serial_stack;
    uint64_t pool;
};

struct zc_stock_symbols {
    struct zc_buffer backlog; /* Queries that wait for their turn. */
    size_t backlog_sent;
    size_t unanswered;

    struct zc_map addresses; /* A set. */
    struct zc_map functions;
    struct zc_map files; /* A set of names. */
    struct zc_map images;

    /* Frames whose functions have not all been described, and the answer that is coming in. */
    struct zc_buffer waiting;
    size_t waiting_done;
    struct zc_buffer answer;
    struct zc_buffer whole; /* Room to put one together. */
    uint64_t address;
    uint32_t image;
    uint8_t frames_left;
};

struct zc_stock {
    struct zc_stock_options options;
    struct zc_dialect dialect;
    struct zc_composer *composer;
    struct zc_buffer queries;
    bool failed; /* For lack of memory. */

    /* From the welcome. */
    bool welcomed;
    bool on_demand;
    bool gives_code;
    bool gives_sources;
    bool splits_samples;
    double tick_length;
    uint64_t origin_tick;
    uint64_t origin;

    /* The running values that times are differences from. */
    uint64_t thread_clock;
    uint64_t serial_clock;
    uint64_t context_clock;
    uint64_t gpu_clock;
    uint64_t latest; /* In nanoseconds. */

    bool terminated; /* The client has sent all its events, or we take no more. */
    bool is_cut;
    bool winding_down;
    bool echoed; /* The client has read a query that was sent after the wind-down began. */
    uint64_t answers;

    struct zc_map threads;
    struct zc_stock_thread *current;  /* The client's current thread. */
    struct zc_stock_thread *selected; /* The recording's. */
    struct zc_stock_thread nobody;
    uint32_t running[UINT8_MAX + 1]; /* The thread on each CPU. */

    struct zc_stock_slots slots;
    struct zc_stock_names names;
    struct zc_stock_symbols symbols;
    struct zc_map locks;
    struct zc_map sections;
    struct zc_map power_times;
    struct zc_map gpu_notes;
    uint32_t gpu_threads[UINT8_MAX + 1];

    uint64_t first_frame; /* The marks from before the connection. */
    uint64_t frames;
    struct zc_buffer early_images;
    size_t early_images_done;

    struct zc_stock_held held;
    struct zc_map plots;
    size_t plot_bytes;
    uint64_t plots_time; /* When they were last released. */

    /* By the dialect's ids. */
    struct zc_stock_layout {
        uint8_t type;
        uint8_t size; /* With the id, and the length of the tail. 0 if there is no such record. */
        uint8_t length_size;
    } layouts[UINT8_MAX + 1];

    LZ4_streamDecode_t lz4;
    size_t previous_block_size;
    size_t ring_offset;
    uint8_t ring[3 * ZC_STOCK_BLOCK_MAX];
};

/* A tick as a time. Its arithmetic is the viewer's, so that both show the same nanosecond. */
ZC_HOT uint64_t zc_stock_time(struct zc_stock *stock, uint64_t tick)
{
    double since = (double)(int64_t)(tick - stock->origin_tick) * stock->tick_length;
    since = since > 0 ? since : 0;
    uint64_t time = stock->origin + (uint64_t)(int64_t)(since < 0x1p60 ? since : 0x1p60);
    stock->latest = zc_max(stock->latest, time);
    return time;
}

/* Advances a clock by the difference in a field. */
ZC_HOT uint64_t zc_stock_advance(struct zc_stock *stock, uint64_t *clock, const uint8_t *field)
{
    return zc_stock_time(stock, *clock += zc_load64(field));
}

/* The same for a record whose `form` is 0 if it is wide, 1 for 32 bits and 2 for 16. */
ZC_HOT uint64_t zc_stock_advance_packed(struct zc_stock *stock, uint64_t *clock,
                                        const uint8_t *field, unsigned form)
{
    const uint64_t first32 = 1 << 16;
    const uint64_t first64 = first32 + (1ULL << 32);
    uint64_t delta = form == 2 ? zc_load16(field)
                     : form    ? zc_load32(field) + first32
                               : zc_load64(field);
    if (!form && stock->dialect.packed && (int64_t)delta >= 0)
        delta += first64;
    return zc_stock_time(stock, *clock += delta);
}

ZC_HOT uint32_t zc_stock_color(const uint8_t *field)
{
    return zc_load16(field) | (uint32_t)field[2] << 16;
}

ZC_HOT uint32_t zc_stock_take(uint32_t *slot)
{
    uint32_t value = *slot;
    *slot = 0;
    return value;
}

static inline struct zc_text zc_stock_take_text(struct zc_text *slot)
{
    struct zc_text text = slot->data ? *slot : zc_text_of(NULL);
    *slot = (struct zc_text){0};
    return text;
}

/* zc_map_get() that notes a failure. */
static inline void *zc_stock_get(struct zc_stock *stock, struct zc_map *map, uint64_t key,
                                 size_t size)
{
    void *object = zc_map_get(map, key, size);
    stock->failed |= !object;
    return object;
}

/* Forgets the first *done bytes of a queue, when that is worth moving the rest. */
static inline void zc_stock_compact(struct zc_buffer *queue, size_t *done)
{
    if (!*done || *done < queue->size / 2)
        return;
    queue->size -= *done;
    memmove(queue->data, queue->data + *done, queue->size);
    *done = 0;
}

/* ---- plots.c -------------------------------------------------------------------------------- */

void zc_stock_add_point(struct zc_stock *stock, enum zc_kind kind, uint32_t name, uint64_t time,
                        uint64_t value);
void zc_stock_catch_up(struct zc_stock *stock, uint64_t time);
void zc_stock_release_points(struct zc_stock *stock, uint64_t before);
void zc_stock_free_plots(struct zc_stock *stock);

/* Passes on an event that has all its names. */
ZC_HOT void zc_stock_pass(struct zc_stock *stock, struct zc_event event)
{
    if (event.kind >= ZC_EV_PLOT_INT && event.kind <= ZC_EV_PLOT_DOUBLE)
        zc_stock_add_point(stock, event.kind, event.id, event.time, event.value);
    else if (event.kind == (enum zc_kind)ZC_STOCK_CAUGHT_UP)
        zc_stock_catch_up(stock, event.time);
    else
        zc_composer_add(stock->composer, event);
}

ZC_HOT void zc_stock_emit(struct zc_stock *stock, struct zc_event event)
{
    if (zc_likely(!stock->held.active))
        zc_stock_pass(stock, event);
    else
        zc_stock_hold(stock, event);
}

#define ZC_STOCK_EMIT(stock, ...) zc_stock_emit(stock, (struct zc_event){__VA_ARGS__})

/* For an event that we cannot take. */
static inline void zc_stock_drop(struct zc_stock *stock)
{
    stock->composer->capture.log->state.drops++;
}

/* ---- records.c ------------------------------------------------------------------------------ */

void zc_stock_load_layouts(struct zc_stock *stock);

/* Returns false if the block is malformed. */
bool zc_stock_read_block(struct zc_stock *stock, const uint8_t *block, size_t size);

/* ---- The subjects --------------------------------------------------------------------------- */

/* tracks.c. Thread 0 is `nobody`, whose events are dropped. */
struct zc_stock_thread *zc_stock_thread(struct zc_stock *stock, uint32_t id);
void zc_stock_introduce(struct zc_stock *stock, struct zc_stock_thread *thread);
void zc_stock_switch(struct zc_stock *stock, struct zc_stock_thread *thread);
uint32_t zc_stock_join_stacks(struct zc_stock *stock, struct zc_addresses inner, uint32_t outer);

/* Makes one of the client's threads the recording's current one. */
ZC_HOT void zc_stock_select(struct zc_stock *stock, struct zc_stock_thread *thread)
{
    if (zc_unlikely(stock->selected != thread || !thread->introduced))
        zc_stock_introduce(stock, thread);
}

static inline void zc_stock_select_id(struct zc_stock *stock, uint32_t id)
{
    zc_stock_select(stock,
                    stock->selected->id == id ? stock->selected : zc_stock_thread(stock, id));
}

/* symbols.c. The first gives an address in the form of stack.h. */
uint64_t zc_stock_address(uint64_t address);
void zc_stock_want_frames(struct zc_stock *stock, uint64_t address);
void zc_stock_want_source(struct zc_stock *stock, uint32_t file, uint32_t image);
void zc_stock_ask_later(struct zc_stock *stock, struct zc_query query);
void zc_stock_count_late_answer(struct zc_stock *stock);
void zc_stock_pursue_symbols(struct zc_stock *stock);
void zc_stock_finish_symbols(struct zc_stock *stock);
void zc_stock_free_symbols(struct zc_stock *stock);

/* system.c */
void zc_stock_finish_samples(struct zc_stock *stock);

/* Each of these takes some of the records: see the table in records.c. */
typedef void zc_stock_taker(struct zc_stock *stock, const struct zc_stock_record *record);

/* tracks.c */
zc_stock_taker zc_stock_context, zc_stock_zone_begin, zc_stock_zone_end, zc_stock_annotation,
    zc_stock_message, zc_stock_fiber, zc_stock_crash, zc_stock_stack_payload, zc_stock_stack;

/* resources.c */
zc_stock_taker zc_stock_memory, zc_stock_lock, zc_stock_gpu_zone, zc_stock_gpu;

/* series.c */
zc_stock_taker zc_stock_plot, zc_stock_frame, zc_stock_image, zc_stock_section, zc_stock_setting;

/* system.c */
zc_stock_taker zc_stock_sample, zc_stock_scheduling, zc_stock_external, zc_stock_machine;

/* names.c and symbols.c */
zc_stock_taker zc_stock_location_payload, zc_stock_location_answer, zc_stock_name_answer,
    zc_stock_symbol_answer;

#endif
