#include "cli/link.h"

#include "cli/command.h"
#include "protocol/handshake.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static const double SILENCE_SECONDS = 2;

static void close_with(struct link *link, enum link_outcome outcome)
{
    if (link->phase == LINK_CLOSED)
        return;
    zc_dialer_stop(&link->dialer);
    ev_timer_stop(link->loop, &link->silence);
    if (link->phase != LINK_DIALLING) {
        ev_io_stop(link->loop, &link->socket);
        close(link->socket.fd);
    }
    link->phase = LINK_CLOSED;
    link->outcome = outcome;
    link->closed(link->source->decoder->sink.context);
}

/* These few bytes always fit the socket's buffer, and the next read reports a peer that has gone.
 */
static void send_bytes(const struct link *link, const uint8_t *bytes, size_t size)
{
    send(link->socket.fd, bytes, size, MSG_NOSIGNAL);
}

static const char *refusal(int status)
{
    switch (status) {
    case EOF:
        return "closed the connection without an answer: the program belongs to another user, was "
               "just ending, or is not a zonecast program";
    case ZC_STATUS_UNKNOWN_PROTOCOL:
        return "is not a zonecast program: it answers as Tracy's own client does, which "
               "tracy-capture can record";
    case ZC_STATUS_BUSY:
        return "is busy with another viewer";
    default:
        return "is not a zonecast program: it speaks some other protocol";
    }
}

static void read_status(struct link *link)
{
    uint8_t status;
    ssize_t size = read(link->socket.fd, &status, 1);
    if (size < 0 && errno == EAGAIN)
        return;
    if (size == 1 && status == ZC_STATUS_ACCEPTED) {
        link->phase = LINK_STREAMING;
        return;
    }
    say("%s %s", link->name, refusal(size == 1 ? status : EOF));
    close_with(link, LINK_FAILED);
}

/* From now, and not from when the loop woke: the receiver may have been held up since. */
static void restart_silence(struct link *link)
{
    ev_now_update(link->loop);
    ev_timer_again(link->loop, &link->silence);
}

static void read_stream(struct link *link)
{
    struct source *source = link->source;
    ptrdiff_t result = source_read(source, link->socket.fd);
    if (result == -EAGAIN)
        return;

    if (result == -EILSEQ || result == -EPROTONOSUPPORT) {
        source_explain(source, link->name, result);
        close_with(link, LINK_FAILED);
    } else if (source->decoder->damaged_bytes) {
        say("%s sent damaged data", link->name);
        close_with(link, LINK_FAILED);
    } else if (result <= 0) {
        close_with(link, LINK_LOST);
    } else if (source->taken) {
        link->received(source->decoder->sink.context, source->buffer, source->taken);
    }

    if (source->decoder->complete)
        close_with(link, LINK_COMPLETE);
    else if (link->phase == LINK_ENDING)
        restart_silence(link);
}

static void on_readable(struct ev_loop *loop, ev_io *socket, int events)
{
    (void)loop, (void)events;
    struct link *link = socket->data;
    if (link->phase == LINK_GREETING)
        read_status(link);
    else
        read_stream(link);
}

static void on_silence(struct ev_loop *loop, ev_timer *timer, int events)
{
    (void)loop, (void)events;
    close_with(timer->data, LINK_SILENT);
}

static void on_connected(void *context, int fd)
{
    struct link *link = context;
    link->phase = LINK_GREETING;
    ev_io_init(&link->socket, on_readable, fd, EV_READ);
    link->socket.data = link;
    ev_io_start(link->loop, &link->socket);

    uint8_t hello[ZC_HELLO_SIZE];
    zc_hello_encode(hello, ZC_PROTOCOL_NATIVE);
    send_bytes(link, hello, sizeof hello);
}

void link_open(struct link *link, const struct zc_address *address, double interval)
{
    snprintf(link->name, sizeof link->name, strchr(address->host, ':') ? "[%s]:%d" : "%s:%d",
             address->host, address->port);
    link->phase = LINK_DIALLING;
    ev_timer_init(&link->silence, on_silence, 0, SILENCE_SECONDS);
    link->silence.data = link;

    link->dialer = (struct zc_dialer){
        .loop = link->loop, .interval = interval, .connected = on_connected, .context = link};
    const char *problem = zc_dialer_start(&link->dialer, address);
    if (problem)
        die("cannot find the host %s: %s", address->host, problem);
}

void link_end(struct link *link)
{
    if (link->phase < LINK_STREAMING)
        link_close(link);
    if (link->phase != LINK_STREAMING)
        return;
    uint8_t query[ZC_QUERY_SIZE];
    zc_query_encode(query, (struct zc_query){.kind = ZC_QUERY_DISCONNECT});
    send_bytes(link, query, sizeof query);
    link->phase = LINK_ENDING;
    restart_silence(link);
}

void link_close(struct link *link)
{
    close_with(link, LINK_STOPPED);
}
