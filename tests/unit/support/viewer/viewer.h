/*
 * A model of Tracy's viewer for protocols 76 and 82. It asks what the viewer asks, and holds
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
    QUERY_FIBER = 7,
    QUERY_DISCONNECT = 9,
    QUERY_TYPES = 16
};

/* What a prefix record leaves for a later record. */
enum slot {
    SLOT_STRING,
    SLOT_LOCATION,
    SLOTS
};

/* The running values that times are sent as differences from. */
enum clock {
    CLOCK_THREAD,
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
    bool welcomed;
    bool on_demand;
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
