#include "cli/relay.h"

#include "cli/access.h"
#include "net/peer.h"

#include <errno.h>
#include <stdlib.h>

enum {
    VIEWER,
    PROGRAM,

    /* For a side that takes nothing after the other has ended. */
    PATIENCE_SECONDS = 10
};

/* One side, and what has been read from it. */
struct side {
    struct zc_stream *stream;
    bool has_ended;
    bool end_passed_on;
    bool is_deaf; /* A write to it has failed. What it had sent is still worth reading. */
    size_t start;
    size_t size;
    uint8_t bytes[128 << 10];
};

struct relay {
    struct side sides[2];
    void (*closed)(void *context);
    void *context;
    ev_timer check;
    unsigned seconds_since_end;
};

static void close_relay(struct relay *relay)
{
    struct zc_stream *program = relay->sides[PROGRAM].stream;
    if (*program->problem)
        say("cannot connect to %s: %s", program->peer, program->problem);
    else if (!relay->sides[VIEWER].stream->sent)
        say("%s closed the connection without an answer", program->peer);
    else
        say("the connection to %s has ended", program->peer);
    ev_timer_stop(program->loop, &relay->check);
    zc_stream_close(program);
    zc_stream_close(relay->sides[VIEWER].stream);
    relay->closed(relay->context);
    free(relay);
}

static void read_from(struct side *side)
{
    if (side->size || side->has_ended)
        return;
    ptrdiff_t size = zc_stream_read(side->stream, side->bytes, sizeof side->bytes);
    side->has_ended = size <= 0 && size != -EAGAIN;
    side->start = 0;
    side->size = size > 0 ? (size_t)size : 0;
}

static void pass_on(struct side *from, struct side *to)
{
    if (from->size && !to->is_deaf) {
        ptrdiff_t size = zc_stream_write(to->stream, from->bytes + from->start, from->size);
        to->is_deaf = size < 0 && size != -EAGAIN;
        from->start += size > 0 ? (size_t)size : 0;
        from->size -= size > 0 ? (size_t)size : 0;
    }
    if (to->is_deaf)
        from->size = 0;

    /* Not a close: with its queries unread, that would discard what the viewer has yet to get. */
    if (from->has_ended && !from->end_passed_on)
        zc_stream_end(to->stream);
    from->end_passed_on = from->has_ended;
}

static void await(struct relay *relay)
{
    for (int i = 0; i < 2; i++) {
        const struct side *side = &relay->sides[i];
        zc_stream_await(side->stream, (side->size || side->has_ended ? 0 : EV_READ) |
                                          (relay->sides[!i].size ? EV_WRITE : 0));
    }
}

static void on_ready(void *context, struct zc_stream *stream, int events)
{
    struct relay *relay = context;
    int at = stream == relay->sides[PROGRAM].stream ? PROGRAM : VIEWER;
    struct side *side = &relay->sides[at];
    struct side *other = &relay->sides[!at];
    if (events & EV_READ) {
        read_from(side);
        pass_on(side, other);
    }
    if (events & EV_WRITE)
        pass_on(other, side);
    if (side->has_ended && (other->has_ended || *stream->problem))
        close_relay(relay);
    else
        await(relay);
}

static void on_check(struct ev_loop *loop, ev_timer *check, int events)
{
    (void)loop, (void)events;
    struct relay *relay = check->data;
    const struct side *viewer = &relay->sides[VIEWER];
    const struct side *program = &relay->sides[PROGRAM];
    bool is_over =
        viewer->has_ended || (program->has_ended && !zc_peer_unread(viewer->stream->socket));
    relay->seconds_since_end += is_over;
    if (relay->seconds_since_end > PATIENCE_SECONDS || zc_peer_is_dead(viewer->stream->socket) ||
        zc_peer_is_dead(program->stream->socket))
        close_relay(relay);
}

void relay_start(struct zc_stream *viewer, struct zc_stream *program, void (*closed)(void *context),
                 void *context)
{
    struct relay *relay = allocated(calloc(1, sizeof *relay));
    relay->sides[VIEWER].stream = viewer;
    relay->sides[PROGRAM].stream = program;
    relay->closed = closed;

    /* The less that waits here, the better the program can tell that its viewer is still reading.
     */
    setsockopt(viewer->socket.fd, SOL_SOCKET, SO_SNDBUF, &(int){128 << 10}, sizeof(int));
    relay->context = context;
    viewer->ready = program->ready = on_ready;
    viewer->context = program->context = relay;
    ev_timer_init(&relay->check, on_check, 1, 1);
    relay->check.data = relay;
    ev_timer_start(viewer->loop, &relay->check);
    await(relay);
}
