/*
 * The stream of Tracy's own client. The input is three bytes (a mode, the welcome's flags, which
 * allocation fails) and then the content. A mutation seldom keeps LZ4 valid, so most modes add it.
 */
#include "protocol/stock/stock.h"
#include "fuzz/target.h"
#include "protocol/decoder.h"
#include "protocol/handshake.h"
#include "protocol/welcome.h"
#include "tests/unit/support/memory.h"
#include "tests/unit/support/require.h"

#include <errno.h>
#include <lz4.h>

enum {
    MODE_PROTOCOL = 3,
    MODE_RAW = 4,     /* The content is the stream. Otherwise it is records, in blocks. */
    MODE_CRAMPED = 8, /* Next to nothing may wait. */
    MODE_ENDING = 16, /* It winds down from the start. */
};

static const char BLOCK_END[] = {'\xfe', '\xfd'};

static void add_welcome(struct zc_buffer *stream, uint32_t protocol, uint8_t flags)
{
    const struct zc_welcome welcome = {
        .nanoseconds_per_tick = 0.5, .executable_time = 1, .flags = flags};
    const uint64_t zeros[2] = {0};
    zc_buffer_append(stream, &welcome, ZC_WELCOME_SPLIT);
    zc_buffer_append(stream, zeros, protocol < 76 ? sizeof *zeros : 0);
    zc_buffer_append(stream, (const char *)&welcome + ZC_WELCOME_SPLIT,
                     sizeof welcome - ZC_WELCOME_SPLIT);
    zc_buffer_append(stream, zeros, flags & ZC_WELCOME_ON_DEMAND ? sizeof zeros : 0);
}

static void add_blocks(struct zc_buffer *stream, const uint8_t *data, size_t size)
{
    for (const uint8_t *end = data + zc_min(size, ZC_STOCK_BLOCK_MAX); data != end;) {
        const uint8_t *mark = memmem(data, (size_t)(end - data), BLOCK_END, sizeof BLOCK_END);
        int raw_size = (int)((mark ? mark : end) - data);
        int bound = LZ4_compressBound(raw_size);
        uint8_t *room = zc_buffer_reserve(stream, 4 + (size_t)bound);
        int packed = LZ4_compress_default((const char *)data, (char *)room + 4, raw_size, bound);
        zc_put32(room, (uint32_t)packed);
        stream->size += 4 + (size_t)packed;
        data = mark ? mark + sizeof BLOCK_END : end;
    }
}

static void take(void *decoder, const struct zc_event *event)
{
    const struct zc_names *names = (*(struct zc_decoder **)decoder)->names;
    if (event->kind == ZC_EV_ZONE_BEGIN)
        REQUIRE(event->id < zc_max(zc_names_location_count(names), ZC_LOCATION_FIRST));
}

/* Whatever came in, what goes out is a sound recording. */
static void check_recording(const struct zc_buffer *recording, bool is_whole)
{
    struct zc_decoder *decoder = zc_decoder_new((struct zc_sink){take, &decoder});
    ptrdiff_t taken = zc_decoder_feed(decoder, recording->data, recording->size);
    REQUIRE(taken == (ptrdiff_t)recording->size && !decoder->damaged_bytes);
    REQUIRE(decoder->complete == is_whole);
    zc_decoder_free(decoder);
}

static void read_stream(struct zc_stock *stock, const struct zc_buffer *stream, bool is_short)
{
    size_t done = 0;
    ptrdiff_t taken = 0;
    while (stream->size &&
           (taken = zc_stock_feed(stock, stream->data + done, stream->size - done)) > 0)
        done += (size_t)taken;
    REQUIRE(taken == -EBADMSG || (taken == -ENOMEM && is_short) ||
            (taken == 0 && stream->size - done < ZC_STOCK_INPUT_MAX));
    bool is_whole = zc_stock_need(stock) >= ZC_STOCK_NEEDS_SYMBOLS;
    zc_stock_finish(stock);
    memory_restore();

    /* The client follows what it is sent as a pointer. */
    const struct zc_buffer *queries = zc_stock_queries(stock);
    for (size_t at = 0; at < queries->size; at += ZC_QUERY_SIZE) {
        struct zc_query query = zc_query_decode(queries->data + at);
        REQUIRE(query.key || query.kind == ZC_QUERY_TERMINATE ||
                query.kind == ZC_QUERY_THREAD_NAME || query.kind >= ZC_QUERY_STACK_FRAME);
    }
    if (!is_short && done)
        check_recording(zc_stock_recording(stock), is_whole);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const uint32_t protocols[] = {69, 74, 76, 82};
    if (size < 3)
        return 0;
    uint8_t mode = data[0];
    size_t first_refusal = data[2];
    struct zc_stock_options options = {.protocol = protocols[mode & MODE_PROTOCOL],
                                       .held_max = mode & MODE_CRAMPED ? 64 : ZC_STOCK_HELD_MAX,
                                       .monotonic = 1000};
    struct zc_buffer stream = {0};
    if (mode & MODE_RAW) {
        zc_buffer_append(&stream, data + 3, size - 3);
    } else {
        add_welcome(&stream, options.protocol, data[1]);
        add_blocks(&stream, data + 3, size - 3);
    }

    memory_plan((struct shortage){first_refusal - 1, first_refusal != 0});
    struct zc_stock *stock = zc_stock_new(&options);
    if (stock && mode & MODE_ENDING)
        zc_stock_wind_down(stock);
    if (stock)
        read_stream(stock, &stream, first_refusal);
    memory_restore();
    zc_stock_free(stock);
    zc_buffer_free(&stream);
    REQUIRE(memory_in_use() == 0);
    return 0;
}
