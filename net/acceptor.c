#include "net/acceptor.h"

#include "net/address.h"
#include "net/peer.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

__attribute__((format(printf, 2, 3))) static void refuse(struct zc_acceptor *acceptor,
                                                         const char *format, ...)
{
    char why[ZC_PROBLEM_SIZE + 80];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why, sizeof why, format, arguments);
    va_end(arguments);
    acceptor->refused(acceptor->context, why);
}

static bool admits_user(struct zc_acceptor *acceptor, int fd)
{
    uid_t user = 0;
    int result = acceptor->checks_users ? zc_peer_user(fd, &user) : 0;
    if (result == 0 &&
        (user == 0 || user == getuid() || user == geteuid() || user == acceptor->sudo_user))
        return true;
    if (result == 0)
        refuse(acceptor, "refused a %s of user %u. Run it as user %u, or %s", acceptor->guest, user,
               geteuid(), acceptor->advice);
    else if (result != -ENOENT)
        refuse(acceptor, "refused a %s, since the kernel does not say whose it is: %s",
               acceptor->guest, strerrordesc_np(-result));
    return false;
}

static struct zc_stream *take_out(struct zc_acceptor *acceptor, struct zc_stream *stream)
{
    size_t kept = 0;
    for (size_t i = 0; i < acceptor->count; i++) {
        if (acceptor->handshakes[i] != stream)
            acceptor->handshakes[kept++] = acceptor->handshakes[i];
    }
    acceptor->count = kept;
    return stream;
}

static void on_handshake(void *context, struct zc_stream *stream, int events)
{
    (void)events;
    struct zc_acceptor *acceptor = context;
    take_out(acceptor, stream);
    if (!*stream->problem) {
        acceptor->admitted(acceptor->context, stream);
        return;
    }

    /* A scan of ports is no news, but a peer that stays and is silent may be a plain program. */
    if (stream->received || !zc_peer_has_left(stream->socket))
        refuse(acceptor, "refused %s: %s", stream->peer, stream->problem);
    else
        acceptor->refused(acceptor->context, NULL);
    zc_stream_close(stream);
}

/* A host that floods displaces only itself; and there, the silent go before those that speak. */
static struct zc_stream *least_deserving(const struct zc_acceptor *acceptor)
{
    struct zc_stream *worst = NULL;
    size_t worst_score = 0;
    for (size_t i = 0; i < acceptor->count; i++) {
        struct zc_stream *stream = acceptor->handshakes[i];
        size_t score = !stream->sent;
        for (size_t j = 0; j < acceptor->count; j++)
            score += strcmp(acceptor->handshakes[j]->peer, stream->peer) == 0 ? 2 : 0;
        if (score > worst_score) {
            worst = stream;
            worst_score = score;
        }
    }
    return worst;
}

static void receive(struct zc_acceptor *acceptor, struct zc_descriptor socket)
{
    if (!admits_user(acceptor, socket.fd)) {
        zc_descriptor_close(socket);
        return;
    }
    struct zc_stream *stream = zc_stream_open(acceptor->loop, socket);
    if (!stream) {
        refuse(acceptor, "refused a %s: out of memory", acceptor->guest);
    } else if (!acceptor->tls) {
        acceptor->admitted(acceptor->context, stream);
    } else {
        if (acceptor->count ==
            (acceptor->handshakes_max ? acceptor->handshakes_max : ZC_HANDSHAKES_MAX))
            zc_stream_close(take_out(acceptor, least_deserving(acceptor)));
        acceptor->handshakes[acceptor->count++] = stream;
        stream->ready = on_handshake;
        stream->context = acceptor;
        zc_stream_secure(stream, acceptor->tls, NULL);
    }
}

/* Returns whether a connection was waiting. */
static bool accept_one(struct zc_acceptor *acceptor)
{
    if (!zc_acceptor_is_listening(acceptor)) {
        ev_io_stop(acceptor->loop, &acceptor->listener);
        return false;
    }
    int fd = accept4(acceptor->socket.fd, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (fd >= 0) {
        receive(acceptor, zc_descriptor_adopt(fd));
    } else if (errno != EAGAIN && errno != ECONNABORTED && errno != EINTR) {
        /* The connection still waits, so the listener would be ready again at once. */
        const char *why = strerrordesc_np(errno);
        ev_io_stop(acceptor->loop, &acceptor->listener);
        ev_timer_again(acceptor->loop, &acceptor->rest);
        refuse(acceptor, "cannot accept a %s: %s", acceptor->guest, why);
    }
    return fd >= 0;
}

static void on_listener(struct ev_loop *loop, ev_io *listener, int events)
{
    (void)loop, (void)events;
    accept_one(listener->data);
}

static void on_rested(struct ev_loop *loop, ev_timer *rest, int events)
{
    (void)events;
    struct zc_acceptor *acceptor = rest->data;
    ev_timer_stop(loop, rest);
    ev_io_start(loop, &acceptor->listener);
}

bool zc_acceptor_is_listening(const struct zc_acceptor *acceptor)
{
    return zc_descriptor_is_ours(acceptor->socket);
}

static void close_listener(struct zc_acceptor *acceptor)
{
    ev_io_stop(acceptor->loop, &acceptor->listener);
    ev_timer_stop(acceptor->loop, &acceptor->rest);
    zc_descriptor_close(acceptor->socket);
    acceptor->socket = (struct zc_descriptor){0};
}

void zc_acceptor_listen(struct zc_acceptor *acceptor, int listener)
{
    union zc_endpoint address = {0};
    bool known = getsockname(listener, &address.any, &(socklen_t){sizeof address}) == 0;
    acceptor->checks_users = !acceptor->tls && (!known || zc_is_loopback(&address.any));

    close_listener(acceptor);
    acceptor->socket = zc_descriptor_adopt(listener);
    ev_io_init(&acceptor->listener, on_listener, acceptor->socket.fd, EV_READ);
    ev_timer_init(&acceptor->rest, on_rested, 0, 1);
    acceptor->listener.data = acceptor->rest.data = acceptor;
    ev_io_start(acceptor->loop, &acceptor->listener);
}

void zc_acceptor_stop(struct zc_acceptor *acceptor)
{
    /* To the peer, a connection that the kernel has queued is already made. */
    for (int i = 0; i < ZC_HANDSHAKES_MAX && accept_one(acceptor); i++)
        continue;
    close_listener(acceptor);
}

void zc_acceptor_close(struct zc_acceptor *acceptor)
{
    close_listener(acceptor);
    while (acceptor->count)
        zc_stream_close(acceptor->handshakes[--acceptor->count]);
}

void zc_acceptor_abandon(const struct zc_acceptor *acceptor)
{
    zc_descriptor_close(acceptor->socket);
    for (size_t i = 0; i < acceptor->count; i++)
        zc_descriptor_close(acceptor->handshakes[i]->socket);
}
