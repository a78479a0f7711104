/*
 * A client sends a handle first, and what it stands for only when asked; a recording defines a
 * name before its use. So from the first event that lacks a name, all events wait in their order.
 */
#ifndef ZC_PROTOCOL_STOCK_HELD_H
#define ZC_PROTOCOL_STOCK_HELD_H

#include "protocol/block.h"
#include "protocol/handshake.h"
#include "protocol/map.h"

struct zc_stock;

/* Each has its own handles in the client. */
enum zc_stock_space {
    ZC_STOCK_STRINGS,
    ZC_STOCK_THREADS,
    ZC_STOCK_LOCATIONS,
    ZC_STOCK_PLOTS,
    ZC_STOCK_FRAME_SETS,
    ZC_STOCK_FIBERS,
    ZC_STOCK_POOLS,
    ZC_STOCK_SPACES
};

struct zc_stock_name {
    uint64_t key;
    enum zc_stock_space space;
    uint32_t handle; /* Ours. Until it is settled, 0 or a stand-in. */
    bool settled;
    bool answered;
    bool started; /* A frame set has had a start. */
};

struct zc_stock_names {
    struct zc_map spaces[ZC_STOCK_SPACES];
    struct zc_stock_name spare; /* For when memory has run out. */
    size_t unanswered;

    /* The keys of the locations that were asked for. Their answers have only their order. */
    struct zc_buffer locations;
    size_t locations_done;

    struct zc_map payloads; /* Locations that came whole, by a hash. */
};

/* Where in an event a name goes. */
enum zc_stock_field {
    ZC_STOCK_ID,
    ZC_STOCK_AUX,
    ZC_STOCK_TEXT,
    ZC_STOCK_FIELDS
};

/* Kinds that never leave this folder. */
enum {
    ZC_STOCK_AWAIT = ZC_EV_KINDS - 1,    /* For the next event. id: field; aux: space; value: key */
    ZC_STOCK_CAUGHT_UP = ZC_EV_KINDS - 2 /* time: the client's queues were empty at or after it */
};

struct zc_stock_held {
    bool active;
    size_t size;
    struct zc_stock_chunk *oldest;
    struct zc_stock_chunk *newest;
    uint32_t fields[ZC_STOCK_FIELDS]; /* The names that have been found for the next event. */
    struct zc_writer writer;
};

/* ---- names.c -------------------------------------------------------------------------------- */

/* Finds a name, and at first sight asks for it. */
struct zc_stock_name *zc_stock_name(struct zc_stock *stock, enum zc_stock_space space,
                                    uint64_t key);

/* Returns whether the name is known. If not, and with `force`, it gets a stand-in. */
bool zc_stock_settle(struct zc_stock *stock, struct zc_stock_name *name, bool force);

/* Sends a query at once. A thread's name with key 0 is asked only to hear the client's echo. */
void zc_stock_ask(struct zc_stock *stock, struct zc_query query);

void zc_stock_free_names(struct zc_stock *stock);

/* ---- held.c --------------------------------------------------------------------------------- */

/*
 * The handle for a field of the very next event. If that is 0, the event is held, and has the
 * field filled in later.
 */
uint32_t zc_stock_refer(struct zc_stock *stock, enum zc_stock_space space, uint64_t key,
                        enum zc_stock_field field);

void zc_stock_hold(struct zc_stock *stock, struct zc_event event);

/* Passes on the events whose names have come, and others until at most `limit` bytes are held. */
void zc_stock_release(struct zc_stock *stock, size_t limit);

void zc_stock_free_held(struct zc_stock *stock);

#endif
