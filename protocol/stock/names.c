/* The client's handles: the queries about them, their answers, and our own handles for them. */
#include "protocol/stock/reader.h"

#include <inttypes.h>
#include <stdio.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    PARTS = 3,
    PAYLOADS_MAX = 4 * ZC_LOCATIONS_MAX
};

struct location {
    struct zc_stock_name base;
    struct zc_stock_name *parts[PARTS]; /* Its name, function and file; or null. */
    uint32_t line;
    uint32_t color;
};

static const struct {
    enum zc_query_kind query;
    enum zc_record answer;
} spaces[ZC_STOCK_SPACES] = {
    [ZC_STOCK_STRINGS] = {ZC_QUERY_STRING, ZC_T_STRING_DATA},
    [ZC_STOCK_THREADS] = {ZC_QUERY_THREAD_NAME, ZC_T_THREAD_NAME},
    [ZC_STOCK_LOCATIONS] = {ZC_QUERY_LOCATION, ZC_T_SOURCE_LOCATION},
    [ZC_STOCK_PLOTS] = {ZC_QUERY_PLOT_NAME, ZC_T_PLOT_NAME},
    [ZC_STOCK_FRAME_SETS] = {ZC_QUERY_FRAME_NAME, ZC_T_FRAME_NAME},
    [ZC_STOCK_FIBERS] = {ZC_QUERY_FIBER_NAME, ZC_T_FIBER_NAME},
    [ZC_STOCK_POOLS] = {ZC_QUERY_STRING, ZC_T_STRING_DATA},
};

void zc_stock_ask(struct zc_stock *stock, struct zc_query query)
{
    uint8_t bytes[ZC_QUERY_SIZE];
    zc_query_encode(bytes, query);
    stock->failed |= !zc_buffer_append(&stock->queries, bytes, sizeof bytes);
}

struct zc_stock_name *zc_stock_name(struct zc_stock *stock, enum zc_stock_space space, uint64_t key)
{
    struct zc_stock_names *names = &stock->names;
    struct zc_stock_name *name = zc_map_find(&names->spaces[space], key);
    if (name)
        return name;
    bool is_location = space == ZC_STOCK_LOCATIONS;
    name = zc_stock_get(stock, &names->spaces[space], key,
                        is_location ? sizeof(struct location) : sizeof *name);
    if (!name) {
        names->spare = (struct zc_stock_name){.handle = ZC_STRING_OVERFLOW, .settled = true};
        return &names->spare;
    }
    *name = (struct zc_stock_name){.key = key, .space = space};

    /* The client would follow a null pointer. */
    if (!key) {
        name->handle = is_location ? ZC_LOCATION_OVERFLOW : ZC_STRING_BLANK;
        name->answered = name->settled = true;
        return name;
    }
    if (is_location)
        stock->failed |= !zc_buffer_append(&names->locations, &key, sizeof key);
    names->unanswered++;
    zc_stock_ask(stock, (struct zc_query){.kind = spaces[space].query, .key = key});
    return name;
}

/* Two fibers or pools of one text are two, so they get a handle each. */
static uint32_t define(struct zc_stock *stock, enum zc_stock_space space, struct zc_text text)
{
    struct zc_names *names = stock->composer->capture.names;
    if (space == ZC_STOCK_FIBERS || space == ZC_STOCK_POOLS) {
        uint32_t handle = zc_names_string_count(names);
        return zc_names_define_string(names, handle, text) ? handle : ZC_STRING_OVERFLOW;
    }
    return text.size ? zc_composer_string(stock->composer, text) : ZC_STRING_BLANK;
}

static uint32_t define_stand_in(struct zc_stock *stock, const struct zc_stock_name *name)
{
    char text[32];
    snprintf(text, sizeof text, name->space == ZC_STOCK_THREADS ? "%" PRIu64 : "??? %#" PRIx64,
             name->key);
    return define(stock, name->space, zc_text_of(text));
}

static uint32_t define_location(struct zc_stock *stock, const struct zc_location *location)
{
    zc_stock_want_source(stock, location->file, 0);
    return zc_composer_location(stock->composer, location);
}

static void settle_location(struct zc_stock *stock, struct location *location, bool force)
{
    uint32_t parts[PARTS] = {0};
    bool whole = location->base.answered;
    for (size_t i = 0; i < PARTS; i++) {
        const struct zc_stock_name *part = location->parts[i];
        whole &= !part || part->settled;
        if (part && part->settled && part->handle != ZC_STRING_BLANK)
            parts[i] = part->handle;
    }
    if (!whole && (!force || location->base.handle))
        return;
    if (!whole && !parts[0] && !parts[1])
        parts[1] = define_stand_in(stock, &location->base);
    location->base.settled = whole;
    location->base.handle = define_location(stock, &(struct zc_location){.name = parts[0],
                                                                         .function = parts[1],
                                                                         .file = parts[2],
                                                                         .line = location->line,
                                                                         .color = location->color});
}

bool zc_stock_settle(struct zc_stock *stock, struct zc_stock_name *name, bool force)
{
    if (name->settled)
        return true;
    if (name->space == ZC_STOCK_LOCATIONS) {
        settle_location(stock, (struct location *)name, force);
    } else if (force && !name->handle) {
        name->handle = define_stand_in(stock, name);

        /* These have things open under their handles, which therefore cannot change. */
        name->settled = name->space >= ZC_STOCK_FRAME_SETS;
    }
    return name->settled;
}

static void count_answer(struct zc_stock *stock, struct zc_stock_name *name)
{
    name->answered = true;
    stock->names.unanswered--;
    stock->answers++;
}

void zc_stock_name_answer(struct zc_stock *stock, const struct zc_stock_record *record)
{
    uint64_t key = zc_load64(record->fields);
    if (record->type == ZC_T_THREAD_NAME && !key && stock->winding_down && !stock->is_cut) {
        /* Only the next block can show that this one emptied the client's queues. */
        stock->echoed = true;
        stock->answers++;
        zc_stock_ask(stock, (struct zc_query){.kind = ZC_QUERY_THREAD_NAME});
    }
    for (size_t space = 0; space < ZC_STOCK_SPACES; space++) {
        struct zc_stock_name *name = spaces[space].answer == record->type
                                         ? zc_map_find(&stock->names.spaces[space], key)
                                         : NULL;
        if (!name || name->answered)
            continue;
        count_answer(stock, name);
        if (!name->settled)
            name->handle = define(stock, name->space, record->tail);
        name->settled = true;
        return;
    }
}

void zc_stock_location_answer(struct zc_stock *stock, const struct zc_stock_record *record)
{
    struct zc_stock_names *names = &stock->names;
    if (names->locations_done == names->locations.size)
        return;
    struct location *location =
        zc_map_find(&names->spaces[ZC_STOCK_LOCATIONS],
                    zc_load64(names->locations.data + names->locations_done));
    names->locations_done += sizeof(uint64_t);
    zc_stock_compact(&names->locations, &names->locations_done);

    count_answer(stock, &location->base);
    for (size_t i = 0; i < PARTS; i++)
        location->parts[i] =
            zc_stock_name(stock, ZC_STOCK_STRINGS, zc_load64(record->fields + 8 * i));
    location->line = zc_load32(record->fields + 24);
    location->color = zc_stock_color(record->fields + 28);
}

/* Takes a text off the front, up to a NUL or the end. */
static uint32_t take_part(struct zc_stock *stock, struct zc_text *rest)
{
    struct zc_text part = {rest->data, strnlen(rest->data, rest->size)};
    size_t taken = zc_min(part.size + 1, rest->size);
    *rest = (struct zc_text){rest->data + taken, rest->size - taken};
    return zc_composer_string(stock->composer, part);
}

void zc_stock_location_payload(struct zc_stock *stock, const struct zc_stock_record *record)
{
    struct zc_text tail = record->tail;
    if (tail.size < 8)
        return;
    XXH128_hash_t hash = XXH3_128bits(tail.data, tail.size);
    struct payload {
        uint64_t check;
        uint32_t location;
    } *known = zc_map_find(&stock->names.payloads, hash.low64);
    if (known && known->check == hash.high64) {
        stock->slots.location = known->location;
        return;
    }

    struct zc_location location = {.color = zc_load32(tail.data), .line = zc_load32(tail.data + 4)};
    tail = (struct zc_text){tail.data + 8, tail.size - 8};
    location.function = take_part(stock, &tail);
    location.file = take_part(stock, &tail);
    location.name = take_part(stock, &tail);
    stock->slots.location = define_location(stock, &location);
    if (stock->names.payloads.count < PAYLOADS_MAX &&
        (known = zc_stock_get(stock, &stock->names.payloads, hash.low64, sizeof *known)))
        *known = (struct payload){hash.high64, stock->slots.location};
}

void zc_stock_free_names(struct zc_stock *stock)
{
    for (size_t space = 0; space < ZC_STOCK_SPACES; space++)
        zc_map_free(&stock->names.spaces[space]);
    zc_map_free(&stock->names.payloads);
    zc_buffer_free(&stock->names.locations);
}
