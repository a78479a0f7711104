/* A TCP connection on a loop, with or without TLS. Nothing here blocks or raises SIGPIPE. */
#ifndef ZC_NET_STREAM_H
#define ZC_NET_STREAM_H

#include "net/descriptor.h"
#include "net/tls.h"

#include <ev.h>
#include <netinet/in.h>

struct zc_stream {
    /* Its owner sets these. `ready` is called only from the loop, and may close the stream. */
    void (*ready)(void *context, struct zc_stream *stream, int events);
    void *context;

    char peer[INET6_ADDRSTRLEN];
    char problem[ZC_PROBLEM_SIZE]; /* Why TLS has failed; else empty. */
    uint64_t sent;                 /* As they are on the wire. */
    uint64_t received;

    struct ev_loop *loop;
    struct zc_descriptor socket;
    struct zc_cipher *cipher;
    ev_io io;
    ev_timer deadline; /* Active during the handshake. */
};

/* Takes over a connected, non-blocking socket. For lack of memory it closes it and returns null. */
struct zc_stream *zc_stream_open(struct ev_loop *loop, struct zc_descriptor socket);

/* Null is ignored. */
void zc_stream_close(struct zc_stream *stream);

/*
 * Shakes hands, as the client if `host` is what was dialled, and with null as the server. Within
 * 5 seconds it calls `ready`, with `problem` set if it failed; nothing else may be called before.
 * A client hears that its own certificate was refused only from its first read.
 */
void zc_stream_secure(struct zc_stream *stream, struct zc_tls *tls, const char *host);

/* Has `ready` called whenever one of EV_READ and EV_WRITE in `events` may be possible. */
void zc_stream_await(struct zc_stream *stream, int events);

/* Returns the bytes read, 0 at the end, -EAGAIN, or another negative errno value. */
ptrdiff_t zc_stream_read(struct zc_stream *stream, void *room, size_t size);

/*
 * Returns the bytes that are now with the kernel, or a negative errno value. After -EAGAIN the next
 * call must start with the same bytes.
 */
ptrdiff_t zc_stream_write(struct zc_stream *stream, const void *bytes, size_t size);

/* Tells the peer that nothing more will be written. */
void zc_stream_end(struct zc_stream *stream);

/* For the cipher: the socket itself. */
ptrdiff_t zc_stream_read_raw(struct zc_stream *stream, void *room, size_t size);
ptrdiff_t zc_stream_write_raw(struct zc_stream *stream, const void *bytes, size_t size);

#endif
