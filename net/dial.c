#include "net/dial.h"

#include <errno.h>
#include <string.h>

/* An address that drops packets must not keep the host's others from their turn. */
static const double ATTEMPT_SECONDS = 3;

static void wait_for(struct zc_dialer *dialer, double seconds)
{
    ev_timer_stop(dialer->loop, &dialer->timer);
    ev_timer_set(&dialer->timer, seconds, 0);
    ev_timer_start(dialer->loop, &dialer->timer);
}

static struct zc_descriptor end_attempt(struct zc_dialer *dialer)
{
    struct zc_descriptor socket = dialer->socket;
    dialer->socket = (struct zc_descriptor){0};
    ev_io_stop(dialer->loop, &dialer->attempt);
    ev_timer_stop(dialer->loop, &dialer->timer);
    return socket;
}

static void fail(struct zc_dialer *dialer, int error)
{
    zc_descriptor_close(end_attempt(dialer));
    dialer->error = error;
    if (dialer->next || dialer->interval)
        wait_for(dialer, dialer->next ? 0 : dialer->interval);
    else
        dialer->done(dialer->context, NULL, strerrordesc_np(error));
}

/* Dialling a free port of this machine for long enough picks that very port as the source. */
static bool reached_itself(int fd)
{
    struct sockaddr_storage own = {0};
    struct sockaddr_storage peer = {0};
    getsockname(fd, (struct sockaddr *)&own, &(socklen_t){sizeof own});
    getpeername(fd, (struct sockaddr *)&peer, &(socklen_t){sizeof peer});
    return memcmp(&own, &peer, sizeof own) == 0;
}

static int outcome_of(struct zc_descriptor socket)
{
    if (!zc_descriptor_is_ours(socket))
        return EBADF;
    int error = 0;
    getsockopt(socket.fd, SOL_SOCKET, SO_ERROR, &error, &(socklen_t){sizeof error});
    if (error || !reached_itself(socket.fd))
        return error;

    /* With a reset, or TIME_WAIT would keep the port from the program that is awaited. */
    setsockopt(socket.fd, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1},
               sizeof(struct linger));
    return ECONNREFUSED;
}

static void on_handshake(void *context, struct zc_stream *stream, int events)
{
    (void)events;
    struct zc_dialer *dialer = context;
    bool failed = *stream->problem;
    dialer->handshake = NULL;
    dialer->done(dialer->context, failed ? NULL : stream, failed ? stream->problem : NULL);
    if (failed)
        zc_stream_close(stream);
}

static void on_outcome(struct ev_loop *loop, ev_io *attempt, int events)
{
    (void)events;
    struct zc_dialer *dialer = attempt->data;
    int error = outcome_of(dialer->socket);
    struct zc_stream *stream = error ? NULL : zc_stream_open(loop, end_attempt(dialer));
    if (!stream) {
        fail(dialer, error ? error : ENOMEM);
    } else if (!dialer->tls) {
        dialer->done(dialer->context, stream, NULL);
    } else {
        dialer->handshake = stream;
        stream->ready = on_handshake;
        stream->context = dialer;
        zc_stream_secure(stream, dialer->tls, dialer->host);
    }
}

static void on_timer(struct ev_loop *loop, ev_timer *timer, int events)
{
    (void)events;
    struct zc_dialer *dialer = timer->data;
    if (dialer->socket.identity) {
        fail(dialer, ETIMEDOUT);
        return;
    }

    const struct addrinfo *address = dialer->next ? dialer->next : dialer->addresses;
    dialer->next = address->ai_next;
    dialer->socket = zc_descriptor_adopt(
        socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    int fd = dialer->socket.fd;
    if (fd < 0 || (connect(fd, address->ai_addr, address->ai_addrlen) && errno != EINPROGRESS)) {
        fail(dialer, errno);
        return;
    }
    ev_io_set(&dialer->attempt, fd, EV_WRITE);
    ev_io_start(loop, &dialer->attempt);
    wait_for(dialer, ATTEMPT_SECONDS);
}

void zc_dialer_start(struct zc_dialer *dialer)
{
    dialer->next = NULL;
    ev_init(&dialer->attempt, on_outcome);
    ev_init(&dialer->timer, on_timer);
    dialer->attempt.data = dialer->timer.data = dialer;
    wait_for(dialer, 0);
}

void zc_dialer_stop(struct zc_dialer *dialer)
{
    zc_descriptor_close(end_attempt(dialer));
    zc_stream_close(dialer->handshake);
    dialer->handshake = NULL;
}

void zc_dialer_abandon(const struct zc_dialer *dialer)
{
    zc_descriptor_close(dialer->handshake ? dialer->handshake->socket : dialer->socket);
}
