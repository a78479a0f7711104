#include "net/connection.h"

#include "net/peer.h"
#include "protocol/memory.h"

#include <errno.h>

enum {
    CHECKS_PER_SECOND = 4,
    IDLE_CHECKS_MAX = 2 * CHECKS_PER_SECOND,

    /* Large debug information takes a while to load, and a tunnel's buffers hide what its viewer
     * reads. */
    EXCUSED_CHECKS_MAX = 20 * CHECKS_PER_SECOND,

    /* A peer that never stops asking must not keep the program from ending. */
    ENDING_CHECKS_MAX = 60 * CHECKS_PER_SECOND
};

static void on_ready(void *context, struct zc_stream *stream, int events)
{
    (void)stream;
    struct zc_connection *connection = context;
    connection->readable = events & EV_READ;
    connection->ready(connection->context, connection);
}

/*
 * Progress is what the peer reads, not what we write: the buffers between us can hold more than a
 * viewer digests in 2 seconds.
 */
static void on_check(struct ev_loop *loop, ev_timer *watch, int events)
{
    (void)events;
    struct zc_connection *connection = watch->data;
    const struct zc_stream *stream = connection->stream;
    uint64_t taken = stream->sent - zc_min(stream->sent, zc_peer_unread(stream->socket));
    connection->idle_checks = taken > connection->taken ? 0 : connection->idle_checks + 1;
    connection->taken = zc_max(connection->taken, taken);
    connection->stalled &= connection->idle_checks > 0;
    bool may_be_tunnel = stream->cipher || connection->patient;
    bool excused = zc_session_awaits_resolver(&connection->session) ||
                   (may_be_tunnel && connection->finishing && connection->session.speaker);
    connection->ending_checks +=
        connection->finishing && connection->session.phase > ZC_PHASE_STREAMING;
    if (connection->idle_checks < (excused ? EXCUSED_CHECKS_MAX : IDLE_CHECKS_MAX) &&
        connection->ending_checks < ENDING_CHECKS_MAX)
        return;
    ev_timer_stop(loop, watch);
    connection->stalled = true;
    connection->dead |= connection->session.phase == ZC_PHASE_HELLO;
    connection->ready(connection->context, connection);
}

void zc_connection_watch(struct zc_connection *connection)
{
    if (ev_is_active(&connection->watch))
        return;
    connection->idle_checks = 0;
    ev_timer_again(connection->loop, &connection->watch);
}

void zc_connection_finish(struct zc_connection *connection)
{
    connection->finishing = true;
    connection->stalled = false;
    zc_session_finish(&connection->session);
    zc_connection_watch(connection);
}

struct zc_connection *zc_connection_open(struct zc_stream *stream, const struct zc_capture *capture,
                                         zc_connection_ready *ready, void *context)
{
    struct zc_connection *connection = zc_alloc(sizeof *connection);
    if (!connection)
        return NULL;
    connection->loop = stream->loop;
    connection->stream = stream;
    connection->ready = ready;
    connection->context = context;
    connection->readable = true;
    zc_session_init(&connection->session, capture);

    stream->ready = on_ready;
    stream->context = connection;
    ev_timer_init(&connection->watch, on_check, 0, 1.0 / CHECKS_PER_SECOND);
    connection->watch.data = connection;
    zc_connection_watch(connection);
    return connection;
}

void zc_connection_close(struct zc_connection *connection)
{
    ev_timer_stop(connection->loop, &connection->watch);
    zc_stream_close(connection->stream);
    zc_session_release(&connection->session);
    zc_free(connection, sizeof *connection);
}

static void receive(struct zc_connection *connection)
{
    uint8_t *room;
    size_t size = zc_session_input(&connection->session, &room);
    connection->dead |= !zc_descriptor_is_ours(connection->stream->socket);
    if (connection->dead || !size || !connection->readable)
        return;
    connection->readable = false;
    ptrdiff_t received = zc_stream_read(connection->stream, room, size);
    if (received > 0)
        zc_session_received(&connection->session, (size_t)received);
    else if (received != -EAGAIN)
        connection->dead = true;
}

static size_t transmit(struct zc_connection *connection)
{
    const uint8_t *bytes;
    size_t size = zc_session_output(&connection->session, &bytes);
    ptrdiff_t sent = size ? zc_stream_write(connection->stream, bytes, size) : 0;
    if (sent < 0) {
        connection->dead |= sent != -EAGAIN;
        return 0;
    }
    zc_session_sent(&connection->session, (size_t)sent);
    if (sent && connection->stalled)
        zc_connection_watch(connection); /* It may have woken up. */
    if ((size_t)sent == size)
        connection->delivered = connection->session.next_block;
    return (size_t)sent;
}

size_t zc_connection_run(struct zc_connection *connection)
{
    struct zc_session *session = &connection->session;
    receive(connection);
    if (connection->dead)
        return 0;

    /* The peer cannot have been slow to take answers that have only just come. */
    if (zc_session_awaits_resolver(session) && zc_lookups_ready(session->speaker->lookups))
        connection->idle_checks = 0;
    zc_session_run(session);
    size_t sent = transmit(connection);
    connection->dead |= session->phase == ZC_PHASE_OVER;

    /* The native dialect has no answers to wait for. */
    bool has_work = zc_session_has_work(session);
    if (session->phase == ZC_PHASE_ENDED && session->protocol == ZC_PROTOCOL_NATIVE && !has_work)
        zc_stream_end(connection->stream);

    uint8_t *room;
    zc_stream_await(connection->stream,
                    (zc_session_input(session, &room) ? EV_READ : 0) | (has_work ? EV_WRITE : 0));
    bool is_due = session->phase == ZC_PHASE_HELLO ? !connection->patient : connection->finishing;
    if (is_due || (session->out.size && !connection->stalled))
        zc_connection_watch(connection);
    else if (!has_work && !connection->stalled)
        ev_timer_stop(connection->loop, &connection->watch);
    return sent;
}
