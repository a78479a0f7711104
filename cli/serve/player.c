#include "cli/serve/player.h"

#include "cli/command.h"
#include "net/peer.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/queue.h>

static const uint64_t HOUR = 3600 * 1000000000ULL;

struct player {
    const struct programme *programme;
    struct zc_connection *connection;
    struct zc_capture capture;
    struct source *source;
    struct zc_cursor start; /* Marks the log's first checkpoint, from when there is one to mark. */
    bool is_for_tracy;
    bool cued;
    bool has_read_all;
    bool cut; /* The session ended before the recording did. */
    bool has_said_all;
    LIST_ENTRY(player) link;
};

static LIST_HEAD(, player) players;

/* What has been read so far becomes the checkpoint that the viewer starts from. */
static void cue(struct player *player, uint64_t time)
{
    const struct survey *survey = player->programme->survey;
    const struct zc_decoder *surveyed = survey->source->decoder;
    struct zc_log *log = player->capture.log;
    zc_log_seal(log);
    if (survey->starts_late || player->programme->from)
        log->writer.header.number++;
    else if (player->is_for_tracy && !zc_map_find(&surveyed->state.frame_sets, 0))
        time = zc_min(surveyed->time, time + HOUR); /* The viewer then opens on all of it. */
    log->now = time;
    zc_log_attach(log, &player->start, 0);
    log->history = UINT64_MAX;
    player->cued = true;
}

static void take(void *context, const struct zc_event *event)
{
    struct player *player = context;
    struct zc_log *log = player->capture.log;
    uint64_t from = player->programme->from;
    if (zc_unlikely(!player->cued) && event->time >= from)
        cue(player, zc_max(from, player->programme->survey->first_time));
    if (event->kind != ZC_EV_THREAD_NAME)
        zc_log_add(log, *event);

    /* A viewer asks for a thread's name once, as soon as it hears of the thread. */
    if (event->kind == ZC_EV_THREAD && log->state.thread && !log->state.thread->name) {
        const struct zc_event *name =
            zc_map_find(&player->programme->survey->thread_names, event->id);
        if (name)
            zc_log_add(log, *name);
    }
}

static void read_more(struct player *player)
{
    if (!source_read_again(player->source, player->programme->survey->source)) {
        source_finish(player->source);
        player->has_read_all = true;
        if (!player->cued)
            cue(player, player->source->decoder->time);
    }
    zc_log_seal(player->capture.log);
}

/* The start depends on the kind of viewer, so the hello is read before the session sees it. */
static void await_hello(struct player *player)
{
    struct zc_connection *connection = player->connection;
    struct zc_session *session = &connection->session;
    uint8_t *room;
    size_t capacity = zc_session_input(session, &room);
    ptrdiff_t size = zc_stream_read(connection->stream, room, capacity);
    connection->readable = false;
    connection->dead |= size <= 0 && size != -EAGAIN;
    zc_session_received(session, size > 0 ? (size_t)size : 0);
    if (session->in_size < ZC_HELLO_SIZE)
        return;
    player->is_for_tracy = zc_load32(session->in + strlen(ZC_HELLO_MAGIC)) != ZC_PROTOCOL_NATIVE;
    while (!player->cued)
        read_more(player);
}

static bool has_had_all(const struct player *player)
{
    const struct zc_session *session = &player->connection->session;
    if (player->cut || !player->has_said_all || session->speaker->exhausted || session->out.size)
        return false;
    if (session->protocol == ZC_PROTOCOL_NATIVE)
        return true;

    /*
     * The sockets hold megabytes, and a viewer says the same goodbye whenever it leaves. Bytes that
     * it has not read are in its socket, until it closes that, which then resets the connection.
     */
    struct zc_descriptor socket = player->connection->stream->socket;
    return session->outcome == ZC_OUTCOME_LEFT && !zc_peer_unread(socket) &&
           poll(&(struct pollfd){.fd = socket.fd}, 1, 0) <= 0;
}

static void close_player(struct player *player)
{
    player->programme->ended(player->connection, has_had_all(player));
    zc_connection_close(player->connection);
    if (player->start.segment)
        zc_log_detach(player->capture.log, &player->start);
    zc_log_free(player->capture.log);
    source_free(player->source);
    LIST_REMOVE(player, link);
    free(player);
}

static void on_ready(void *context, struct zc_connection *connection)
{
    struct player *player = context;
    struct zc_session *session = &connection->session;
    struct zc_log *log = player->capture.log;
    if (!player->cued)
        await_hello(player);
    zc_connection_run(connection);
    if (session->speaker && player->start.segment) {
        log->history = 0;
        zc_log_detach(log, &player->start);
        player->start.segment = NULL;
    }
    player->cut |= session->end_block != UINT64_MAX && !player->has_read_all;

    /* The loop comes back here whenever the session has work, and so once for each read. */
    while (!connection->dead && session->phase == ZC_PHASE_STREAMING &&
           !zc_session_has_work(session)) {
        if (!player->has_read_all)
            read_more(player);
        if (player->has_read_all) {
            log->now = zc_max(log->now, player->source->decoder->time);
            zc_session_finish(session);
        }
        zc_connection_run(connection);
        if (!connection->dead && !player->has_read_all) {
            zc_stream_await(connection->stream, EV_READ | EV_WRITE);
            break;
        }
    }
    player->has_said_all |= session->phase == ZC_PHASE_ENDED;
    if (connection->dead)
        close_player(player);
}

void player_start(const struct programme *programme, struct zc_stream *stream)
{
    const struct zc_decoder *surveyed = programme->survey->source->decoder;
    struct player *player = allocated(calloc(1, sizeof *player));
    struct zc_log *log = allocated(zc_log_new(0, (struct zc_spill){0}, surveyed->process.start));
    log->state.quiet = log->state.trusts_addresses = true;
    const struct zc_event *sampling = zc_state_lasting(&surveyed->state, ZC_EV_SAMPLING, 0);
    if (sampling)
        zc_repair(&log->state,
                  &(struct zc_event){.kind = sampling->kind, .value = sampling->value});

    player->programme = programme;
    player->capture = (struct zc_capture){.process = surveyed->process,
                                          .names = surveyed->names,
                                          .log = log,
                                          .resolver = programme->resolver};

    /* With this the viewer takes the source files that it has and that are older, and asks for
     * others. */
    player->capture.process.executable_time = surveyed->process.start_unix / 1000000000;
    player->source = source_new((struct zc_sink){take, player});
    player->connection = allocated(zc_connection_open(stream, &player->capture, on_ready, player));
    LIST_INSERT_HEAD(&players, player, link);
    on_ready(player, player->connection);
}

void players_stop(void)
{
    while (!LIST_EMPTY(&players))
        close_player(LIST_FIRST(&players)); /* NOLINT(clang-analyzer-unix.Malloc): it unlinks. */
}
