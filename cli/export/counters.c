/* All that is drawn as a curve: counters, plots, the totals of memory pools and a few others. */
#include "cli/export/ids.h"
#include "cli/export/walk.h"

enum {
    UNIT_NONE,
    UNIT_NANOSECONDS,
    UNIT_COUNT,
    UNIT_BYTES,
    TYPE_THREAD_TIME = 1,
    TYPE_INSTRUCTIONS,
    ANCESTORS_MAX = 64
};

static const char *series_of(const struct zc_row *row)
{
    static const char *const units[] = {
        [UNIT_NANOSECONDS] = "ns", [UNIT_COUNT] = "count", [UNIT_BYTES] = "bytes"};
    if (row->info.type == TYPE_THREAD_TIME || row->info.type == TYPE_INSTRUCTIONS)
        return units[row->info.type == TYPE_THREAD_TIME ? UNIT_NANOSECONDS : UNIT_COUNT];
    if (row->info.unit && row->info.unit < ZC_COUNT(units))
        return units[row->info.unit];
    return row->unit_name ? row->unit_name->text.data : "value";
}

/* Gives the row what formats without tracks know it by, and no other row the same. */
static struct zc_row *add_row(struct walk *walk, struct zc_row row)
{
    struct board *board = walk->board;
    const struct zc_row *place = row.parent ? row.parent : walk_process(walk, 0);
    row.pid = place->pid;
    row.tid = place->tid;
    row.info.multiplier = row.info.multiplier ? row.info.multiplier : 1;
    row.flat_name = row.name;
    row.series = &board_term(board, zc_text_of(series_of(&row)))->term;
    row.series_id = row.info.id;
    if (place->kind == ZC_ROW_THREAD && !row.series_id)
        row.series_id = place->tid;

    const char *name = row.name->text.data;
    const char *colon = strrchr(name, ':');
    if (place->kind >= ZC_ROW_GROUP) {
        row.flat_name = &board_print(board, "%s/%s", place->flat_name->text.data, name)->term;
    } else if (walk_is_of_import(walk) && colon && row.series == &board->words[WORD_VALUE]->term) {
        /* The FXT reader has joined these two. */
        row.flat_name = &board_term(board, (struct zc_text){name, (size_t)(colon - name)})->term;
        row.series = &board_term(board, zc_text_of(colon + 1))->term;
    }

    uint64_t key = scatter(scatter(scatter(row.pid) + row.flat_name->number) + row.series->number);
    if (row.kind == ZC_ROW_COUNTER)
        row.series_id = claim(&board->series, key + row.series_id, 1) - key;
    return board_row(board, row);
}

static struct zc_row **row_at(struct walk *walk, enum zc_kind kind, uint32_t id)
{
    uint64_t key = (uint64_t)kind << 32 | id;
    return allocated(zc_map_get(&walk->counters, key, sizeof(struct zc_row *)));
}

static struct zc_row *counter_row(struct walk *walk, uint32_t handle, unsigned depth)
{
    struct zc_row **known = row_at(walk, ZC_EV_COUNTER_INT, handle);
    if (zc_likely(*known))
        return *known;

    struct zc_counter_info info = zc_counter_info(walk->decoder->names, handle);
    struct zc_row row = {
        .kind = info.flags & ZC_COUNTER_IS_GROUP && depth ? ZC_ROW_GROUP : ZC_ROW_COUNTER,
        .info = info,
        .name = &walk_term(walk, info.name)->term,
        .unit_name = info.unit_name ? &walk_term(walk, info.unit_name)->term : NULL,
        .category = info.category ? &walk_term(walk, info.category)->term : NULL};
    if (row.kind == ZC_ROW_COUNTER)
        row.info.flags &= (uint8_t)~ZC_COUNTER_IS_GROUP;
    if (!row.name->text.size && (info.type == TYPE_THREAD_TIME || info.type == TYPE_INSTRUCTIONS))
        row.name = &board_term(walk->board, zc_text_of(info.type == TYPE_THREAD_TIME
                                                           ? "thread_time"
                                                           : "thread_instruction_count"))
                        ->term;

    if (info.owner == ZC_OWNER_PROCESS)
        row.parent = walk_process(walk, info.parent);
    else if (info.owner == ZC_OWNER_THREAD)
        row.parent = walk_thread(walk, info.parent)->row;
    else if (info.owner == ZC_OWNER_TRACK && depth < ANCESTORS_MAX)
        row.parent = counter_row(walk, info.parent, depth + 1);
    return *known = add_row(walk, row);
}

static struct zc_row *own_row(struct walk *walk, struct term *name, uint8_t unit,
                              const char *unit_name)
{
    struct zc_row row = {ZC_ROW_COUNTER, .parent = walk->process, .name = &name->term,
                         .info.unit = unit};
    if (unit_name)
        row.unit_name = &board_term(walk->board, zc_text_of(unit_name))->term;
    return add_row(walk, row);
}

static struct zc_row *plot_row(struct walk *walk, uint32_t name)
{
    static const struct {
        uint8_t unit;
        const char *name;
    } formats[] = {{UNIT_NONE, NULL}, {UNIT_BYTES, NULL}, {UNIT_NONE, "%"}, {UNIT_NONE, "W"}};
    const struct zc_plot *plot = zc_map_find(&walk->decoder->state.plots, name);
    size_t format = plot && (uint8_t)plot->style < ZC_COUNT(formats) ? (uint8_t)plot->style : 0;
    return own_row(walk, walk_term(walk, name), formats[format].unit, formats[format].name);
}

ZC_HOT void write_value(struct walk *walk, struct zc_row *row, uint64_t time,
                        enum zc_argument_type type, uint64_t bits)
{
    struct zc_timeline_writer *writer = walk->board->writer;
    struct zc_value value = {.type = type, .bits = bits};
    writer->mark(writer, &(struct zc_mark){ZC_PHASE_COUNTER, .row = row, .time = time,
                                           .values = &value, .value_count = 1});
}

static void take_other(struct walk *walk, const struct zc_event *event)
{
    struct board *board = walk->board;
    struct zc_row **row = row_at(walk, event->kind, event->id);
    if (event->kind == ZC_EV_CPU_LOAD) {
        if (!*row)
            *row = own_row(walk, board_print(board, "CPU usage"), UNIT_NONE, "%");
        write_value(walk, *row, event->time, ZC_ARGUMENT_DOUBLE,
                    zc_bits_of(float_of((uint32_t)event->value)));
    } else if (event->kind == ZC_EV_PARAMETER) {
        const char *name = walk_term(walk, event->aux)->term.text.data;
        if (!*row)
            *row = own_row(walk, board_print(board, "Parameter: %s", name), UNIT_NONE, NULL);
        write_value(walk, *row, input_now(walk->input), ZC_ARGUMENT_INT64,
                    (uint64_t)(int32_t)event->value);
    } else {
        if (!*row)
            *row = own_row(walk, board_print(board, "Samples lost"), UNIT_COUNT, NULL);
        write_value(walk, *row, event->time, ZC_ARGUMENT_INT64, walk->samples_lost += event->value);
    }
}

void counters_take(struct walk *walk, const struct zc_event *event)
{
    bool is_whole = event->kind == ZC_EV_PLOT_INT || event->kind == ZC_EV_COUNTER_INT;
    enum zc_argument_type type = is_whole ? ZC_ARGUMENT_INT64 : ZC_ARGUMENT_DOUBLE;
    if (event->kind == ZC_EV_COUNTER_INT || event->kind == ZC_EV_COUNTER_DOUBLE) {
        struct zc_row *row = counter_row(walk, event->id, 0);
        if (row->kind == ZC_ROW_COUNTER)
            write_value(walk, row, event->time, type, event->value);
    } else if (event->kind <= ZC_EV_PLOT_DOUBLE) {
        struct zc_row **row = row_at(walk, ZC_EV_PLOT_INT, event->id);
        if (zc_unlikely(!*row))
            *row = plot_row(walk, event->id);
        write_value(walk, *row, event->time, type,
                    is_whole ? event->value : zc_bits_of(zc_plot_value(event)));
    } else {
        take_other(walk, event);
    }
}

/* ---- Memory --------------------------------------------------------------------------------- */

struct pool {
    struct zc_row *row;
    struct zc_map live; /* Of sizes as uint64_t, by address. */
    uint64_t bytes;
};

void counters_memory(struct walk *walk, const struct zc_event *event)
{
    struct pool *pool = allocated(zc_map_get(&walk->pools, event->id, sizeof *pool));
    if (zc_unlikely(!pool->row)) {
        const char *name = capture_pool(&walk->capture, event->id).data;
        pool->row = own_row(walk, board_print(walk->board, "Memory: %s", name), UNIT_BYTES, NULL);
    }
    if (event->kind == ZC_EV_DISCARD) {
        zc_map_free(&pool->live);
        pool->bytes = 0;
    } else {
        uint64_t *size = allocated(zc_map_get(&pool->live, event->value, sizeof *size));
        pool->bytes -= *size;
        if (event->kind == ZC_EV_ALLOC)
            pool->bytes += *size = zc_alloc_size(event);
        else
            zc_map_remove(&pool->live, event->value);
    }
    write_value(walk, pool->row, event->time, ZC_ARGUMENT_INT64, pool->bytes);
}

void counters_free(struct walk *walk)
{
    ZC_MAP_FOR_EACH (slot, &walk->pools)
        zc_map_free(&((struct pool *)slot->object)->live);
    zc_map_free(&walk->pools);
    zc_map_free(&walk->counters);
}
