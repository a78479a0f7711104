/* Serves a capture to viewers, however they came. Everything runs on one libev loop. */
#ifndef ZC_NET_SERVER_H
#define ZC_NET_SERVER_H

#include "net/connection.h"

enum {
    ZC_VIEWERS_MAX = 4,

    /* The rest are for peers that have not said hello. A newcomer displaces the oldest of those. */
    ZC_CONNECTIONS_MAX = ZC_VIEWERS_MAX + 8
};

struct zc_server_hooks {
    /* Viewers may have come, gone or made progress. */
    void (*changed)(void *context);
    void (*diagnose)(const char *format, ...) __attribute__((format(printf, 1, 2)));
    void *context;
};

/* Whoever dials out. Its peer may take any time to say hello. */
struct zc_server_caller {
    /* The stream is about to be closed, or is null if there was no memory to serve it. */
    void (*closed)(void *context, const struct zc_stream *stream);
    void *context;
};

struct zc_server {
    /* The owner sets these. */
    struct ev_loop *loop;
    const struct zc_capture *capture;
    struct zc_server_hooks hooks;
    struct zc_server_caller caller; /* All zeros unless the connections are dialled. */

    bool finishing;         /* Sessions end as soon as they have had what is in the log. */
    uint64_t sessions;      /* Viewers accepted so far. */
    uint32_t last_protocol; /* That of the latest of Tracy's viewers, or 0. */
    uint64_t bytes_sent;
    unsigned complaints;
    unsigned checks;

    size_t count;
    struct zc_connection *connections[ZC_CONNECTIONS_MAX]; /* Oldest first. */
};

/* Takes over the stream of a peer that may come in. It does not call `changed`. */
void zc_server_add(struct zc_server *server, struct zc_stream *stream);

/* Closes the connections of peers that have not said hello. */
void zc_server_drop_strangers(struct zc_server *server);

/* For once a second. Has the next run leave the peers whose machines no longer answer. */
void zc_server_check_peers(struct zc_server *server);

/* Gives a diagnostic about a peer, unless there have been too many. */
void zc_server_complain(struct zc_server *server, const char *line);

/* Closes the descriptors and touches nothing else: for the child of a fork. */
void zc_server_abandon(const struct zc_server *server);

/* Has every session send some of what is new. Returns whether one could send more now. */
bool zc_server_run(struct zc_server *server);

/* Ends every session in order, those to come too. A viewer that stalls meanwhile is left. */
void zc_server_finish(struct zc_server *server);

size_t zc_server_viewers(const struct zc_server *server);

/* Whether each viewer has been sent the event blocks before `number`, or is stalled. */
bool zc_server_delivered(struct zc_server *server, uint64_t number);

#endif
