/* Events wait as native blocks, in which a zone takes 6 bytes. */
#include "protocol/memory.h"
#include "protocol/stock/reader.h"

struct zc_stock_chunk {
    struct zc_stock_chunk *next;
    size_t size;
    struct zc_reader reader;
    uint8_t block[];
};

static void seal(struct zc_stock *stock)
{
    struct zc_stock_held *held = &stock->held;
    struct zc_writer *writer = &held->writer;
    if (!zc_writer_count(writer))
        return;
    size_t size = sizeof(struct zc_stock_chunk) + sizeof writer->header + ZC_BLOCK_SLACK +
                  2 * zc_writer_count(writer) + (size_t)(writer->pen.arg - writer->args);
    struct zc_stock_chunk *chunk = zc_alloc(size);
    if (chunk) {
        struct zc_block_header header;
        chunk->size = size;
        zc_reader_open(&chunk->reader, &header, chunk->block, zc_writer_copy(writer, chunk->block));
        *(held->oldest ? &held->newest->next : &held->oldest) = chunk;
        held->newest = chunk;
        held->size += size;
    }
    stock->failed |= !chunk;
    zc_writer_reset(writer, ZC_BLOCK_EVENTS);
}

void zc_stock_hold(struct zc_stock *stock, struct zc_event event)
{
    stock->held.active = true;
    zc_write_event(&stock->held.writer.pen, &event);
    if (zc_writer_full(&stock->held.writer))
        seal(stock);
}

uint32_t zc_stock_refer(struct zc_stock *stock, enum zc_stock_space space, uint64_t key,
                        enum zc_stock_field field)
{
    struct zc_stock_name *name = zc_map_find(&stock->names.spaces[space], key);
    if (zc_likely(name && name->settled))
        return name->handle;
    name = zc_stock_name(stock, space, key);
    if (zc_stock_settle(stock, name, false))
        return name->handle;
    zc_stock_hold(
        stock, (struct zc_event){
                   .kind = (enum zc_kind)ZC_STOCK_AWAIT, .id = field, .aux = space, .value = key});
    return 0;
}

static void pass_with_names(struct zc_stock *stock, struct zc_event event)
{
    uint32_t *fields = stock->held.fields;
    event.id |= zc_stock_take(&fields[ZC_STOCK_ID]);
    event.aux |= zc_stock_take(&fields[ZC_STOCK_AUX]);
    if (fields[ZC_STOCK_TEXT]) {
        struct zc_text text =
            zc_names_string(stock->composer->capture.names, zc_stock_take(&fields[ZC_STOCK_TEXT]));
        event.text = text.data;
        event.size = (uint32_t)text.size;
    }
    zc_stock_pass(stock, event);
}

/* Returns whether it got to the end. */
static bool release_chunk(struct zc_stock *stock, struct zc_stock_chunk *chunk, bool force)
{
    struct zc_event event;
    for (struct zc_reader next = chunk->reader; zc_read_event(&next, &event);
         chunk->reader = next) {
        if (event.kind != (enum zc_kind)ZC_STOCK_AWAIT) {
            pass_with_names(stock, event);
            continue;
        }
        struct zc_stock_name *name = zc_stock_name(stock, event.aux, event.value);
        if (!zc_stock_settle(stock, name, force) && !force)
            return false;
        stock->held.fields[event.id] = name->handle;
    }
    return true;
}

static void free_oldest(struct zc_stock_held *held)
{
    struct zc_stock_chunk *chunk = held->oldest;
    held->oldest = chunk->next;
    held->size -= chunk->size;
    zc_free(chunk, chunk->size);
}

void zc_stock_release(struct zc_stock *stock, size_t limit)
{
    struct zc_stock_held *held = &stock->held;
    seal(stock);
    while (held->oldest && release_chunk(stock, held->oldest, held->size > limit))
        free_oldest(held);
    held->active = held->oldest != NULL;
}

void zc_stock_free_held(struct zc_stock *stock)
{
    while (stock->held.oldest)
        free_oldest(&stock->held);
}
