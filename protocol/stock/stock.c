/* The stream: its welcome, its blocks and its end. */
#include "protocol/memory.h"
#include "protocol/stock/reader.h"
#include "protocol/welcome.h"

#include <errno.h>

static const uint64_t SECOND = 1000000000;

enum {
    ON_DEMAND_SIZE = 16
};

struct zc_stock *zc_stock_new(const struct zc_stock_options *options)
{
    struct zc_stock *stock = zc_alloc(sizeof *stock);
    if (!stock)
        return NULL;
    stock->options = *options;
    stock->current = stock->selected = &stock->nobody;
    stock->nobody.introduced = true;
    zc_writer_reset(&stock->held.writer, ZC_BLOCK_EVENTS);
    LZ4_setStreamDecode(&stock->lz4, NULL, 0);
    if (!zc_dialect_load(&stock->dialect, options->protocol) ||
        !(stock->composer = zc_composer_new())) {
        zc_stock_free(stock);
        return NULL;
    }
    zc_stock_load_layouts(stock);
    return stock;
}

void zc_stock_free(struct zc_stock *stock)
{
    if (!stock)
        return;
    zc_composer_free(stock->composer);
    zc_buffer_free(&stock->queries);
    zc_buffer_free(&stock->early_images);
    zc_map_free(&stock->threads);
    zc_map_free(&stock->locks);
    zc_map_free(&stock->sections);
    zc_map_free(&stock->power_times);
    zc_map_free(&stock->gpu_notes);
    zc_stock_free_names(stock);
    zc_stock_free_symbols(stock);
    zc_stock_free_held(stock);
    zc_stock_free_plots(stock);
    zc_free(stock, sizeof *stock);
}

struct zc_buffer *zc_stock_queries(struct zc_stock *stock)
{
    return &stock->queries;
}

struct zc_buffer *zc_stock_recording(struct zc_stock *stock)
{
    return &stock->composer->out;
}

/*
 * A client on this machine counts our ticks, which tell its age exactly. For any other, the two
 * disagree with the date of its start, which is good to a second.
 */
static void place_on_timeline(struct zc_stock *stock, uint64_t start_unix_seconds)
{
    const struct zc_stock_options *now = &stock->options;
    double by_ticks = (double)(int64_t)(now->ticks - stock->origin_tick) * stock->tick_length;
    double by_date = (double)now->unix_time - (double)start_unix_seconds * (double)SECOND;
    double slack = 2 * (double)SECOND + by_date / 1000;
    bool is_local = by_ticks > 0 && by_ticks < by_date + slack && by_ticks > by_date - slack;
    double age = is_local ? by_ticks : by_date;

    struct zc_process *process = &stock->composer->capture.process;
    process->start_unix =
        is_local ? now->unix_time - (uint64_t)by_ticks : start_unix_seconds * SECOND;
    process->start = age > 0 && age < (double)now->monotonic ? now->monotonic - (uint64_t)age : 0;
    stock->latest = stock->origin = process->start = zc_max(process->start, 1);
}

static void describe_process(struct zc_process *process, const struct zc_welcome *welcome)
{
    process->executable_time = welcome->executable_time;
    process->pid = (uint32_t)welcome->pid;
    process->cpu = (enum zc_cpu)welcome->cpu;
    process->cpu_signature = welcome->cpu_signature;
    memcpy(process->cpu_vendor, welcome->cpu_vendor, sizeof process->cpu_vendor);
    memcpy(process->name, welcome->name, sizeof process->name - 1);
    memcpy(process->host, welcome->host, sizeof process->host - 1);
}

/* Viewers overflow some 39 hours after the start, so a program that is old now starts later. */
static void join_late(struct zc_stock *stock, const uint8_t *payload)
{
    struct zc_process *process = &stock->composer->capture.process;
    uint64_t age = zc_stock_time(stock, zc_load64(payload + 8)) - stock->origin;
    uint64_t skipped = age > 3600 * SECOND ? age : 0;
    process->start += skipped;
    process->start_unix += skipped;
    stock->first_frame = stock->frames = zc_load64(payload);
}

static ptrdiff_t read_welcome(struct zc_stock *stock, const uint8_t *bytes, size_t size)
{
    struct zc_welcome welcome;
    size_t end = sizeof welcome + (stock->dialect.long_welcome ? sizeof(uint64_t) : 0);
    if (size < end)
        return 0;
    memcpy(&welcome, bytes + end - sizeof welcome, sizeof welcome);
    memcpy(&welcome, bytes, ZC_WELCOME_SPLIT);
    stock->on_demand = welcome.flags & ZC_WELCOME_ON_DEMAND;
    if (stock->on_demand && size < end + ON_DEMAND_SIZE)
        return 0;
    stock->tick_length = welcome.nanoseconds_per_tick;
    if (!(stock->tick_length > 0 && stock->tick_length < (double)SECOND))
        return -EBADMSG;

    stock->welcomed = true;
    stock->origin_tick = welcome.origin;
    stock->splits_samples = welcome.flags & ZC_WELCOME_COMBINE_SAMPLES;
    stock->gives_code = welcome.flags & ZC_WELCOME_CODE_TRANSFER;
    stock->gives_sources = welcome.executable_time && (stock->gives_code || !stock->dialect.packed);
    place_on_timeline(stock, zc_min(welcome.start_unix_seconds, UINT64_MAX / SECOND));
    describe_process(&stock->composer->capture.process, &welcome);
    if (stock->on_demand)
        join_late(stock, bytes + end);

    struct zc_state *state = &stock->composer->capture.log->state;
    state->incomplete = stock->on_demand;
    state->lacks_allocations = welcome.flags & ZC_WELCOME_IGNORE_STRAY_FREES;

    /* A reader counts from the first event, and the client's first need not be its oldest. */
    zc_stock_time(stock, welcome.init_end);
    ZC_STOCK_EMIT(stock, .kind = ZC_EV_REPAIRS, .time = stock->latest);
    if (welcome.sampling_period)
        ZC_STOCK_EMIT(stock, .kind = ZC_EV_SAMPLING, .value = welcome.sampling_period);
    return (ptrdiff_t)(end + (stock->on_demand ? ON_DEMAND_SIZE : 0));
}

static ptrdiff_t read_block(struct zc_stock *stock, const uint8_t *bytes, size_t size)
{
    if (size < 4)
        return 0;
    size_t end = 4 + (size_t)zc_load32(bytes);
    if (end > ZC_STOCK_INPUT_MAX)
        return -EBADMSG;
    if (size < end)
        return 0;

    /* A block refers to the 64 KiB before it, and a slot may point into the block before it. */
    if (stock->ring_offset > 2 * (size_t)ZC_STOCK_BLOCK_MAX)
        stock->ring_offset = 0;
    uint8_t *block = stock->ring + stock->ring_offset;
    int decoded = LZ4_decompress_safe_continue(&stock->lz4, (const char *)bytes + 4, (char *)block,
                                               (int)end - 4, ZC_STOCK_BLOCK_MAX);
    if (decoded < 0 || !zc_stock_read_block(stock, block, (size_t)decoded))
        return -EBADMSG;
    stock->ring_offset += (size_t)decoded;
    zc_stock_release(stock, stock->options.held_max);
    zc_stock_pursue_symbols(stock);
    return (ptrdiff_t)end;
}

ptrdiff_t zc_stock_feed(struct zc_stock *stock, const uint8_t *bytes, size_t size)
{
    ptrdiff_t result = (stock->welcomed ? read_block : read_welcome)(stock, bytes, size);
    return stock->failed || stock->composer->out.failed ? -ENOMEM : result;
}

void zc_stock_flush(struct zc_stock *stock)
{
    if (stock->welcomed)
        zc_composer_flush(stock->composer);
}

/* Not with the query that asks for a disconnection: the client then discards its answers. */
void zc_stock_wind_down(struct zc_stock *stock)
{
    if (!stock->winding_down && !stock->terminated)
        zc_stock_ask(stock, (struct zc_query){.kind = ZC_QUERY_THREAD_NAME});
    stock->winding_down = true;
}

void zc_stock_cut(struct zc_stock *stock)
{
    stock->terminated = stock->is_cut = true;
}

enum zc_stock_need zc_stock_need(const struct zc_stock *stock)
{
    if (!stock->terminated || !stock->welcomed)
        return ZC_STOCK_NEEDS_EVENTS;
    if (stock->names.unanswered)
        return ZC_STOCK_NEEDS_NAMES;
    return stock->symbols.unanswered || stock->symbols.frames_left ? ZC_STOCK_NEEDS_SYMBOLS
                                                                   : ZC_STOCK_NEEDS_NOTHING;
}

bool zc_stock_is_on_demand(const struct zc_stock *stock)
{
    return stock->on_demand;
}

uint64_t zc_stock_answers(const struct zc_stock *stock)
{
    return stock->answers;
}

void zc_stock_finish(struct zc_stock *stock)
{
    if (!stock->welcomed)
        return;
    zc_stock_finish_samples(stock);
    zc_stock_release(stock, 0);
    zc_stock_release_points(stock, UINT64_MAX);
    zc_stock_finish_symbols(stock);
    if (zc_stock_need(stock) >= ZC_STOCK_NEEDS_SYMBOLS && !stock->failed)
        zc_composer_end(stock->composer, 0);
    else
        zc_composer_flush(stock->composer);
    zc_stock_ask(stock, (struct zc_query){.kind = ZC_QUERY_TERMINATE});
}
