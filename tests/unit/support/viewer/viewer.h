/*
 * A model of Tracy's viewer for all four protocols. It asks what the viewer asks, and holds
 * against the client whatever would stop it, fail an assertion, hang it or leave it with bad data.
 * It shares no table or code with protocol/.
 */
#ifndef TESTS_SUPPORT_VIEWER_VIEWER_H
#define TESTS_SUPPORT_VIEWER_VIEWER_H

#include "tests/unit/support/containers.h"

#include <stdbool.h>

enum query {
    QUERY_TERMINATE,
    QUERY_STRING,
    QUERY_THREAD,
    QUERY_LOCATION,
    QUERY_PLOT,
    QUERY_FRAME_SET,
    QUERY_PARAMETER,
    QUERY_FIBER,
    QUERY_EXTERNAL_NAME,
    QUERY_DISCONNECT,
    QUERY_FRAME,
    QUERY_SYMBOL,
    QUERY_SYMBOL_CODE,
    QUERY_SOURCE_CODE,
    QUERY_TRANSFER,
    QUERY_TRANSFER_PART,
    QUERY_TYPES
};

/* What a prefix record leaves for a later record. */
enum slot {
    SLOT_STRING,
    SLOT_SECOND_STRING,
    SLOT_LOCATION,
    SLOT_STACK,
    SLOT_THREAD_STACK, /* Stricter than the viewer, which has one for each thread. */
    SLOT_SERIAL_STACK,
    SLOT_POOL,
    SLOT_IMAGE,
    SLOTS
};

/* The running values that times are sent as differences from. */
enum clock {
    CLOCK_THREAD,
    CLOCK_SERIAL,
    CLOCK_GPU,
    CLOCKS
};

struct viewer {
    /* For the caller to set. */
    bool scripted;    /* It asks only what viewer_ask() tells it to, and never leaves. */
    bool transcribes; /* It keeps a transcript. */

    /* For the caller to read. */
    const char *broken;      /* The first rule that the client broke. */
    struct bytes queries;    /* Still to be sent. */
    struct bytes transcript; /* A line for each event or answer. Times count from the origin. */
    bool terminated;         /* The Terminate record has come. */
    bool left;               /* It has sent the Terminate query. */
    size_t unanswered;
    uint64_t zones;     /* Those that have ended, */
    uint64_t zone_time; /* and their total length. */
    uint64_t edges;     /* See digest_edge(). */

    /* The welcome. */
    uint32_t protocol;
    int column; /* The protocol's place among the four. */
    bool welcomed;
    bool on_demand;
    bool forgives_frees;
    uint64_t origin;
    uint64_t first_frame;
    uint64_t frames_before;

    /* The block being read, after the end of what came before it. */
    struct bytes decoded;
    const uint8_t *at;
    const uint8_t *end;
    struct {
        bool full;
        struct bytes content;
    } slots[SLOTS];
    uint64_t clocks[CLOCKS];

    /* Each subject's own. */
    struct table questions[QUERY_TYPES];
    struct table texts;
    struct bytes locations_asked;
    size_t frame_names_unanswered;
    uint32_t thread;
    struct table threads;
    struct table fibers;
    struct table allocated_locations;
    size_t open_zones;
    struct table plots;
    struct table frame_sets;
    uint64_t frames_due;
    uint64_t pool;
    struct table pools;
    struct table locks;
    struct table gpus;
    struct table images;
    struct table sections;
    struct table parameters;
    struct table cpus;
    uint64_t load_time;
};

/* Folds an edge into a digest of all so far. Only a begin with a static location has one. */
static inline uint64_t digest_edge(uint64_t digest, uint64_t time, uint64_t location)
{
    return ((digest ^ time) * 0x100000001b3U ^ location) * 0x100000001b3U;
}

struct viewer *viewer_new(uint32_t protocol);
void viewer_free(struct viewer *viewer);

/* Reads what follows the status byte, as far as it is whole. Returns the bytes consumed. */
size_t viewer_read(struct viewer *viewer, const uint8_t *bytes, size_t size);

/* Queues a query, and expects one answer to it. */
void viewer_ask(struct viewer *viewer, enum query type, uint64_t key);

#endif
