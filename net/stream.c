#include "net/stream.h"

#include "net/address.h"
#include "net/peer.h"
#include "protocol/memory.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <stdio.h>

static const double HANDSHAKE_SECONDS = 5;

static void watch(struct zc_stream *stream, int events)
{
    if (ev_is_active(&stream->io) && (stream->io.events & (EV_READ | EV_WRITE)) == events)
        return;
    ev_io_stop(stream->loop, &stream->io);
    ev_io_modify(&stream->io, events);
    if (events)
        ev_io_start(stream->loop, &stream->io);
}

void zc_stream_await(struct zc_stream *stream, int events)
{
    watch(stream, events);
    if ((events & EV_READ) && stream->cipher && stream->cipher->has_input)
        ev_feed_event(stream->loop, &stream->io, EV_READ);
}

/* `problem` is null for success, and gives way to what the cipher has said. */
static void conclude_handshake(struct zc_stream *stream, const char *problem)
{
    if (problem && !*stream->problem)
        snprintf(stream->problem, sizeof stream->problem, "%s", problem);
    ev_timer_stop(stream->loop, &stream->deadline);
    watch(stream, 0);
    stream->ready(stream->context, stream, 0);
}

static void on_deadline(struct ev_loop *loop, ev_timer *deadline, int events)
{
    (void)loop, (void)events;
    conclude_handshake(deadline->data, "it did not finish the TLS handshake; is TLS set there?");
}

static void advance_handshake(struct zc_stream *stream)
{
    struct zc_cipher *cipher = stream->cipher;
    int result = cipher ? cipher->shake_hands(cipher) : -ENOMEM;
    if (result == -EAGAIN)
        watch(stream, cipher->has_output ? EV_WRITE : EV_READ);
    else if (result == -ENOMEM)
        conclude_handshake(stream, "out of memory");
    else
        conclude_handshake(stream, result ? "it left the TLS handshake; is TLS set there?" : NULL);
}

static void on_io(struct ev_loop *loop, ev_io *io, int events)
{
    (void)loop;
    struct zc_stream *stream = io->data;
    if (ev_is_active(&stream->deadline))
        advance_handshake(stream);
    else
        stream->ready(stream->context, stream, events);
}

void zc_stream_secure(struct zc_stream *stream, struct zc_tls *tls, const char *host)
{
    stream->cipher = tls->open(tls, stream, host);
    ev_timer_start(stream->loop, &stream->deadline);
    watch(stream, host || !stream->cipher ? EV_WRITE : EV_READ);
}

struct zc_stream *zc_stream_open(struct ev_loop *loop, struct zc_descriptor socket)
{
    struct zc_stream *stream = zc_alloc(sizeof *stream);
    if (!stream) {
        zc_descriptor_close(socket);
        return NULL;
    }
    stream->loop = loop;
    stream->socket = socket;
    ev_io_init(&stream->io, on_io, socket.fd, 0);
    ev_timer_init(&stream->deadline, on_deadline, HANDSHAKE_SECONDS, 0);
    stream->io.data = stream->deadline.data = stream;

    union zc_endpoint peer = {0};
    getpeername(socket.fd, &peer.any, &(socklen_t){sizeof peer});
    zc_endpoint_host(&peer, stream->peer);

    /* We write in batches already, and an answer should not wait for an acknowledgement. */
    setsockopt(socket.fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    zc_peer_keep_alive(socket.fd);
    return stream;
}

void zc_stream_close(struct zc_stream *stream)
{
    if (!stream)
        return;
    if (stream->cipher) {
        stream->cipher->end(stream->cipher);
        stream->cipher->free(stream->cipher);
    }
    ev_io_stop(stream->loop, &stream->io);
    ev_timer_stop(stream->loop, &stream->deadline);
    zc_descriptor_close(stream->socket);
    zc_free(stream, sizeof *stream);
}

static ptrdiff_t tally(uint64_t *total, ssize_t result)
{
    if (result < 0)
        return -errno;
    *total += (size_t)result;
    return result;
}

ptrdiff_t zc_stream_read_raw(struct zc_stream *stream, void *room, size_t size)
{
    if (!zc_descriptor_is_ours(stream->socket))
        return -EBADF;
    return tally(&stream->received, recv(stream->socket.fd, room, size, 0));
}

ptrdiff_t zc_stream_write_raw(struct zc_stream *stream, const void *bytes, size_t size)
{
    if (!zc_descriptor_is_ours(stream->socket))
        return -EBADF;
    return tally(&stream->sent, send(stream->socket.fd, bytes, size, MSG_NOSIGNAL));
}

ptrdiff_t zc_stream_read(struct zc_stream *stream, void *room, size_t size)
{
    struct zc_cipher *cipher = stream->cipher;
    return cipher ? cipher->read(cipher, room, size) : zc_stream_read_raw(stream, room, size);
}

ptrdiff_t zc_stream_write(struct zc_stream *stream, const void *bytes, size_t size)
{
    struct zc_cipher *cipher = stream->cipher;
    return cipher ? cipher->write(cipher, bytes, size) : zc_stream_write_raw(stream, bytes, size);
}

void zc_stream_end(struct zc_stream *stream)
{
    if (stream->cipher)
        stream->cipher->end(stream->cipher);
    if (zc_descriptor_is_ours(stream->socket))
        shutdown(stream->socket.fd, SHUT_WR);
}
