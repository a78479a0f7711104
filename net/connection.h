/* A session on a stream. */
#ifndef ZC_NET_CONNECTION_H
#define ZC_NET_CONNECTION_H

#include "net/stream.h"
#include "protocol/session.h"

struct zc_connection;

/* Called from the loop when zc_connection_run() is due. It may close the connection. */
typedef void zc_connection_ready(void *context, struct zc_connection *connection);

struct zc_connection {
    bool dead;          /* Nothing is left but to close it. */
    bool stalled;       /* While it was watched, the peer took nothing for 2 seconds. */
    bool patient;       /* Set by the caller if the hello may take any time. */
    bool displaced;     /* Set by the caller if its seat has gone to another. */
    uint64_t delivered; /* The event blocks before this one are with the kernel. */

    struct ev_loop *loop;
    zc_connection_ready *ready;
    void *context;
    struct zc_stream *stream;
    bool readable;

    ev_timer watch;
    bool finishing;
    unsigned idle_checks;
    unsigned ending_checks; /* Since the last event was said. */
    uint64_t taken;         /* The bytes that the peer had read at the last check. */

    struct zc_session session;
};

/* Takes over the stream, unless it returns null for lack of memory. */
struct zc_connection *zc_connection_open(struct zc_stream *stream, const struct zc_capture *capture,
                                         zc_connection_ready *ready, void *context);
void zc_connection_close(struct zc_connection *connection);

/* Reads, runs the session and writes, without blocking. Returns the bytes written. */
size_t zc_connection_run(struct zc_connection *connection);

/* Looks out for a stall, until the peer has been sent everything. */
void zc_connection_watch(struct zc_connection *connection);

/* Has the session end in order, and looks out for a stall until it has. */
void zc_connection_finish(struct zc_connection *connection);

#endif
