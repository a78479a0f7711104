#include "net/server.h"

#include "net/address.h"
#include "net/peer.h"

#include <errno.h>
#include <unistd.h>

enum {
    /* Peers must not be able to fill the host's stderr. */
    COMPLAINTS_MAX = 20
};

#define COMPLAIN(server, ...)                        \
    do {                                             \
        if ((server)->complaints < COMPLAINTS_MAX) { \
            (server)->complaints++;                  \
            (server)->hooks.diagnose(__VA_ARGS__);   \
        }                                            \
    } while (0)

static bool is_viewer(const struct zc_connection *connection)
{
    return connection->session.speaker != NULL;
}

size_t zc_server_viewers(const struct zc_server *server)
{
    size_t viewers = 0;
    for (size_t i = 0; i < server->count; i++)
        viewers += is_viewer(server->connections[i]);
    return viewers;
}

static void explain(struct zc_server *server, const struct zc_connection *connection)
{
    const struct zc_session *session = &connection->session;
    if (session->outcome == ZC_OUTCOME_UNKNOWN_PROTOCOL)
        COMPLAIN(server, "refused a viewer of protocol %u; this zonecast speaks %s",
                 session->protocol, ZC_DIALECTS_SPOKEN);
    else if (session->outcome == ZC_OUTCOME_BUSY)
        COMPLAIN(server, "refused a viewer: %d are attached already", ZC_VIEWERS_MAX);
    else if (session->outcome == ZC_OUTCOME_BAD_QUERY)
        COMPLAIN(server, "left a viewer that sent a query it had no reason to send");
    else if (session->outcome == ZC_OUTCOME_NO_MEMORY)
        COMPLAIN(server, "left a viewer: out of memory");
    else if (connection->stalled && !connection->dead && session->phase == ZC_PHASE_STREAMING)
        COMPLAIN(server, "left a viewer that took nothing for 2 seconds; it lacks the last events");
}

static void remove_connection(struct zc_server *server, struct zc_connection *connection)
{
    size_t i = 0;
    while (server->connections[i] != connection)
        i++;
    for (server->count--; i < server->count; i++)
        server->connections[i] = server->connections[i + 1];
    explain(server, connection);
    zc_connection_close(connection);
}

/* This may remove the connection, which moves those after it. */
static void serve(struct zc_server *server, struct zc_connection *connection)
{
    bool was_viewer = is_viewer(connection);
    if (!was_viewer)
        connection->session.busy = zc_server_viewers(server) >= ZC_VIEWERS_MAX;
    server->bytes_sent += zc_connection_run(connection);
    server->sessions += !was_viewer && is_viewer(connection);
    if (connection->dead || (connection->stalled && server->finishing))
        remove_connection(server, connection);
}

static void on_connection_ready(void *context, struct zc_connection *connection)
{
    struct zc_server *server = context;
    serve(server, connection);
    server->hooks.changed(server->hooks.context);
}

bool zc_server_run(struct zc_server *server)
{
    for (size_t i = server->count; i-- > 0;)
        serve(server, server->connections[i]);

    bool more = false;
    for (size_t i = 0; i < server->count; i++) {
        const struct zc_session *session = &server->connections[i]->session;
        more |= zc_session_has_work(session) && !session->out.size;
    }
    return more;
}

static bool admits(struct zc_server *server, int fd)
{
    uid_t user = 0;
    int result = server->check_users ? zc_peer_user(fd, &user) : 0;
    if (result == 0 &&
        (user == 0 || user == getuid() || user == geteuid() || user == server->sudo_user))
        return true;
    if (result == 0)
        COMPLAIN(server,
                 "refused a viewer of user %u. Run it as user %u, or admit whoever can reach this "
                 "machine with ZONECAST_LISTEN=0.0.0.0",
                 user, geteuid());
    else if (result != -ENOENT)
        COMPLAIN(server, "refused a viewer, since the kernel does not say whose it is: %s",
                 strerrordesc_np(-result));
    return false;
}

static void add_connection(struct zc_server *server, struct zc_descriptor socket)
{
    for (size_t i = 0; server->count == ZC_CONNECTIONS_MAX; i++) {
        if (!is_viewer(server->connections[i]))
            remove_connection(server, server->connections[i]);
    }
    struct zc_connection *connection =
        zc_connection_open(server->loop, socket, server->capture, on_connection_ready, server);
    if (!connection) {
        COMPLAIN(server, "refused a viewer: out of memory");
        zc_descriptor_close(socket);
        return;
    }
    server->connections[server->count++] = connection;
    if (server->finishing)
        zc_connection_finish(connection);
    serve(server, connection);
}

/* Returns whether a connection was waiting. */
static bool accept_one(struct zc_server *server)
{
    if (!zc_server_is_listening(server)) {
        ev_io_stop(server->loop, &server->listener);
        return false;
    }
    int fd = accept4(server->listener.fd, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (fd < 0 && errno != EAGAIN && errno != ECONNABORTED && errno != EINTR) {
        /* The connection still waits, so the listener would be ready again at once. */
        COMPLAIN(server, "cannot accept a viewer: %s", strerrordesc_np(errno));
        ev_io_stop(server->loop, &server->listener);
        ev_timer_again(server->loop, &server->listener_rest);
    }
    if (fd < 0)
        return false;
    struct zc_descriptor socket = zc_descriptor_adopt(fd);
    if (admits(server, socket.fd))
        add_connection(server, socket);
    else
        zc_descriptor_close(socket);
    return true;
}

static void on_listener(struct ev_loop *loop, ev_io *listener, int events)
{
    (void)loop;
    (void)events;
    struct zc_server *server = listener->data;
    accept_one(server);
    server->hooks.changed(server->hooks.context);
}

static void on_listener_rested(struct ev_loop *loop, ev_timer *rest, int events)
{
    (void)events;
    struct zc_server *server = rest->data;
    ev_timer_stop(loop, rest);
    ev_io_start(loop, &server->listener);
}

bool zc_server_is_listening(const struct zc_server *server)
{
    return zc_descriptor_is_ours(server->socket);
}

static void close_listener(struct zc_server *server)
{
    ev_io_stop(server->loop, &server->listener);
    ev_timer_stop(server->loop, &server->listener_rest);
    zc_descriptor_close(server->socket);
    server->socket = (struct zc_descriptor){0};
}

void zc_server_listen(struct zc_server *server, int listener)
{
    struct sockaddr_storage address = {0};
    bool known =
        getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}) == 0;
    server->check_users = !known || zc_is_loopback((struct sockaddr *)&address);

    close_listener(server);
    server->socket = zc_descriptor_adopt(listener);
    ev_io_init(&server->listener, on_listener, server->socket.fd, EV_READ);
    ev_timer_init(&server->listener_rest, on_listener_rested, 0, 1);
    server->listener.data = server->listener_rest.data = server;
    ev_io_start(server->loop, &server->listener);
}

void zc_server_stop_listening(struct zc_server *server)
{
    /* To the viewer, a connection that the kernel has queued is already made. */
    for (int i = 0; i < ZC_CONNECTIONS_MAX && accept_one(server); i++)
        continue;
    close_listener(server);
}

void zc_server_abandon(const struct zc_server *server)
{
    zc_descriptor_close(server->socket);
    for (size_t i = 0; i < server->count; i++)
        zc_descriptor_close(server->connections[i]->socket);
}

void zc_server_finish(struct zc_server *server)
{
    server->finishing = true;
    for (size_t i = 0; i < server->count; i++)
        zc_connection_finish(server->connections[i]);
    zc_server_run(server);
}

bool zc_server_delivered(struct zc_server *server, uint64_t number)
{
    bool delivered = true;
    for (size_t i = 0; i < server->count; i++) {
        struct zc_connection *connection = server->connections[i];
        if (is_viewer(connection) && connection->delivered < number && !connection->stalled) {
            zc_connection_watch(connection);
            delivered = false;
        }
    }
    return delivered;
}
