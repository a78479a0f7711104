/*
 * A viewer's side of Tracy's dialects. It takes the stream of Tracy's own client, from the byte
 * after the status, and gives the queries to send back and a recording.
 *
 * The input may be anything. Memory grows with the names and addresses in it, not with its events.
 */
#ifndef ZC_PROTOCOL_STOCK_STOCK_H
#define ZC_PROTOCOL_STOCK_STOCK_H

#include "protocol/buffer.h"

enum {
    ZC_STOCK_BLOCK_MAX = 256 << 10,
    ZC_STOCK_INPUT_MAX = 4 + ZC_STOCK_BLOCK_MAX + ZC_STOCK_BLOCK_MAX / 255 + 16,
    ZC_STOCK_HELD_MAX = 128 << 20
};

struct zc_stock_options {
    uint32_t protocol;
    bool names_only; /* Ask for no symbols, code or source files. */
    size_t held_max; /* Bytes for each of the events, plot points and images that have to wait. */

    /* This machine's clocks at one moment, which place the recording on its timeline. */
    uint64_t ticks; /* What Tracy's client would count here. */
    uint64_t monotonic;
    uint64_t unix_time;
};

/* What keeps the stream from its end. */
enum zc_stock_need {
    ZC_STOCK_NEEDS_EVENTS,
    ZC_STOCK_NEEDS_NAMES,
    ZC_STOCK_NEEDS_SYMBOLS,
    ZC_STOCK_NEEDS_NOTHING
};

struct zc_stock;

/* Returns null if out of memory, or if the protocol is not among dialect.h's. */
struct zc_stock *zc_stock_new(const struct zc_stock_options *options);
void zc_stock_free(struct zc_stock *stock);

/* The caller takes bytes from the front of these two. */
struct zc_buffer *zc_stock_queries(struct zc_stock *stock);
struct zc_buffer *zc_stock_recording(struct zc_stock *stock);

/*
 * Reads the welcome or one block. Returns the bytes consumed, 0 if more must come first (at most
 * ZC_STOCK_INPUT_MAX in all), -EBADMSG or -ENOMEM. After an error only zc_stock_finish() is of use.
 */
ptrdiff_t zc_stock_feed(struct zc_stock *stock, const uint8_t *bytes, size_t size);

/* Puts every event that waits for nothing into the recording. */
void zc_stock_flush(struct zc_stock *stock);

/* After these it takes answers but no events: once the client has sent all it has, or at once. */
void zc_stock_wind_down(struct zc_stock *stock);
void zc_stock_cut(struct zc_stock *stock);

enum zc_stock_need zc_stock_need(const struct zc_stock *stock);
bool zc_stock_is_on_demand(const struct zc_stock *stock);
uint64_t zc_stock_answers(const struct zc_stock *stock); /* How many have come. */

/*
 * Ends the recording, with stand-ins for the names that have not come, and adds the query that
 * lets the client go. The recording is marked complete if no events or names are missing.
 */
void zc_stock_finish(struct zc_stock *stock);

#endif
