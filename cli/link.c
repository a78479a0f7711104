#include "cli/link.h"

#include "cli/access.h"
#include "protocol/handshake.h"

#include <errno.h>
#include <stdio.h>

static const double SILENCE_SECONDS = 2;

enum {
    TLS_HANDSHAKE = 22 /* The first byte from a program that dials with TLS. */
};

static void close_with(struct link *link, enum link_outcome outcome)
{
    if (link->phase == LINK_CLOSED)
        return;
    zc_dialer_stop(&link->dialer);
    ev_timer_stop(link->loop, &link->silence);
    zc_stream_close(link->stream);
    if (link->addresses)
        freeaddrinfo(link->addresses);
    link->phase = LINK_CLOSED;
    link->outcome = outcome;
    link->closed(link->source->decoder->sink.context);
}

/* These few bytes always fit the socket's buffer, and the next read reports a peer that has gone.
 */
static void send_bytes(const struct link *link, const uint8_t *bytes, size_t size)
{
    zc_stream_write(link->stream, bytes, size);
}

static const char *refusal(int status)
{
    switch (status) {
    case EOF:
        return "closed the connection without an answer: the program belongs to another user, "
               "wants TLS, was "
               "just ending, or is not a zonecast program";
    case TLS_HANDSHAKE:
        return "speaks TLS, which needs --token-file or certificates here too";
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
    ptrdiff_t size = zc_stream_read(link->stream, &status, 1);
    if (size == -EAGAIN)
        return;
    if (size == 1 && status == ZC_STATUS_ACCEPTED) {
        link->phase = LINK_STREAMING;
        return;
    }
    if (*link->stream->problem)
        say("cannot connect to %s: %s", link->name, link->stream->problem);
    else
        access_complain(NULL, show("%s %s", link->name, refusal(size == 1 ? status : EOF)).text);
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
    uint8_t *room;
    size_t capacity = source_room(source, &room);
    ptrdiff_t result = source_received(source, zc_stream_read(link->stream, room, capacity));
    if (result == -EAGAIN)
        return;

    if (result == -EILSEQ || result == -EPROTONOSUPPORT) {
        source_explain(source, link->name, result);
        close_with(link, LINK_FAILED);
    } else if (source->decoder->damaged_bytes) {
        say("%s sent damaged data", link->name);
        close_with(link, LINK_FAILED);
    } else if (result <= 0) {
        if (*link->stream->problem)
            say("lost %s: %s", link->name, link->stream->problem);
        close_with(link, LINK_LOST);
    } else if (source->taken) {
        link->received(source->decoder->sink.context, source->buffer, source->taken);
    }

    if (source->decoder->complete)
        close_with(link, LINK_COMPLETE);
    else if (link->phase == LINK_ENDING)
        restart_silence(link);
}

static void on_readable(void *context, struct zc_stream *stream, int events)
{
    (void)events;
    struct link *link = context;
    if (link->phase == LINK_GREETING)
        read_status(link);
    else
        read_stream(link);
    if (link->phase != LINK_CLOSED)
        zc_stream_await(stream, EV_READ);
}

static void on_silence(struct ev_loop *loop, ev_timer *timer, int events)
{
    (void)loop, (void)events;
    close_with(timer->data, LINK_SILENT);
}

static void greet(struct link *link, struct zc_stream *stream)
{
    link->phase = LINK_GREETING;
    ev_timer_init(&link->silence, on_silence, 0, SILENCE_SECONDS);
    link->silence.data = stream->context = link;
    link->stream = stream;
    stream->ready = on_readable;
    zc_stream_await(stream, EV_READ);

    uint8_t hello[ZC_HELLO_SIZE];
    zc_hello_encode(hello, ZC_PROTOCOL_NATIVE);
    send_bytes(link, hello, sizeof hello);
}

static void on_dialled(void *context, struct zc_stream *stream, const char *problem)
{
    struct link *link = context;
    if (stream) {
        greet(link, stream);
        return;
    }
    say("cannot connect to %s: %s", link->name, problem);
    close_with(link, LINK_FAILED);
}

void link_open(struct link *link, const struct zc_address *address, struct zc_tls *tls,
               double interval)
{
    snprintf(link->name, sizeof link->name, "%.299s", show_address(address).text);
    link->phase = LINK_DIALLING;
    link->address = *address;
    link->addresses = access_find(address);
    link->dialer = (struct zc_dialer){
        .loop = link->loop,
        .host = link->address.host,
        .addresses = link->addresses,
        .tls = tls,
        .interval = interval,
        .done = on_dialled,
        .context = link,
    };
    zc_dialer_start(&link->dialer);
}

void link_adopt(struct link *link, struct zc_stream *stream)
{
    snprintf(link->name, sizeof link->name, "%s", stream->peer);
    greet(link, stream);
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
