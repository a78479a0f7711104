#include "net/server.h"

#include "net/peer.h"

enum {
    /* Peers must not be able to fill the host's stderr. */
    COMPLAINTS_MAX = 20,
    CHECKS_PER_LATER_COMPLAINT = 60
};

#define COMPLAIN(server, ...)                        \
    do {                                             \
        if ((server)->complaints < COMPLAINTS_MAX) { \
            (server)->complaints++;                  \
            (server)->hooks.diagnose(__VA_ARGS__);   \
        }                                            \
    } while (0)

void zc_server_complain(struct zc_server *server, const char *line)
{
    COMPLAIN(server, "%s", line);
}

static bool is_viewer(const struct zc_connection *connection)
{
    return connection->session.speaker != NULL && !connection->displaced;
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
    else if (connection->displaced)
        COMPLAIN(server, "left a viewer that took nothing for 2 seconds, to make room for another");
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
    if (server->caller.closed)
        server->caller.closed(server->caller.context, connection->stream);
    zc_connection_close(connection);
}

static struct zc_connection *find_stalled_viewer(const struct zc_server *server)
{
    for (size_t i = 0; i < server->count; i++) {
        if (is_viewer(server->connections[i]) && server->connections[i]->stalled)
            return server->connections[i];
    }
    return NULL;
}

/* A viewer that has stalled keeps its seat only until another needs it. */
static void greet(struct zc_server *server, struct zc_connection *connection)
{
    bool full = zc_server_viewers(server) >= ZC_VIEWERS_MAX;
    struct zc_connection *stalled = full ? find_stalled_viewer(server) : NULL;
    connection->session.busy = full && !stalled;
    server->bytes_sent += zc_connection_run(connection);
    if (!is_viewer(connection))
        return;
    server->sessions++;
    if (connection->session.protocol != ZC_PROTOCOL_NATIVE)
        server->last_protocol = connection->session.protocol;
    if (stalled)
        stalled->displaced = stalled->dead = true;
}

/* This may remove the connection, which moves those after it. */
static void serve(struct zc_server *server, struct zc_connection *connection)
{
    if (connection->session.speaker)
        server->bytes_sent += zc_connection_run(connection);
    else
        greet(server, connection);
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

void zc_server_add(struct zc_server *server, struct zc_stream *stream)
{
    for (size_t i = 0; server->count == ZC_CONNECTIONS_MAX; i++) {
        if (!is_viewer(server->connections[i]))
            remove_connection(server, server->connections[i]);
    }
    struct zc_connection *connection =
        zc_connection_open(stream, server->capture, on_connection_ready, server);
    if (!connection) {
        COMPLAIN(server, "refused a viewer: out of memory");
        zc_stream_close(stream);
        if (server->caller.closed)
            server->caller.closed(server->caller.context, NULL);
        return;
    }
    connection->patient = server->caller.closed;
    server->connections[server->count++] = connection;
    if (server->finishing)
        zc_connection_finish(connection);
    serve(server, connection);
}

void zc_server_drop_strangers(struct zc_server *server)
{
    for (size_t i = server->count; i-- > 0;) {
        if (!is_viewer(server->connections[i]))
            remove_connection(server, server->connections[i]);
    }
}

void zc_server_check_peers(struct zc_server *server)
{
    if (++server->checks % CHECKS_PER_LATER_COMPLAINT == 0 && server->complaints)
        server->complaints--;
    for (size_t i = 0; i < server->count; i++)
        server->connections[i]->dead |= zc_peer_is_dead(server->connections[i]->stream->socket);
}

void zc_server_abandon(const struct zc_server *server)
{
    for (size_t i = 0; i < server->count; i++)
        zc_descriptor_close(server->connections[i]->stream->socket);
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
