#include "cli/link.h"

#include "cli/access.h"
#include "protocol/dialect.h"
#include "protocol/handshake.h"
#include "protocol/stock/stock.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static const double SILENCE_SECONDS = 2;

/* Tracy's client never says which it speaks. A hello that it refuses leaves it as it was. */
static const uint32_t PROTOCOLS[] = {ZC_PROTOCOL_NATIVE, 76, 82, 74, 69};

enum {
    TLS_HANDSHAKE = 22, /* The first byte from a program that dials with TLS. */

    /* Tracy's client may read a large program's debug information before its next answer. */
    SILENCES_FOR_SYMBOLS = 15
};

struct translation {
    struct zc_stock *stock;
    bool delivering;
    uint64_t answers; /* As of the last silence. */
    unsigned silences;
    size_t filled;
    uint8_t input[2 * ZC_STOCK_INPUT_MAX];
};

static void finish_translation(struct link *link);

static void close_with(struct link *link, enum link_outcome outcome)
{
    if (link->translation && !link->translation->delivering)
        finish_translation(link);
    if (link->phase == LINK_CLOSED)
        return;
    if (link->translation)
        zc_stock_free(link->translation->stock);
    free(link->translation);
    link->translation = NULL;
    zc_dialer_stop(&link->dialer);
    ev_timer_stop(link->loop, &link->silence);
    zc_stream_close(link->stream);
    if (link->addresses)
        freeaddrinfo(link->addresses);
    link->phase = LINK_CLOSED;
    link->outcome = outcome;
    link->closed(link->source->decoder->sink.context);
}

/* These few bytes always fit the socket's buffer. The next read reports a peer that has gone. */
static void send_bytes(const struct link *link, const uint8_t *bytes, size_t size)
{
    zc_stream_write(link->stream, bytes, size);
}

static const char *refusal(int status)
{
    switch (status) {
    case EOF:
        return "closed the connection without an answer: the program belongs to another user, "
               "wants TLS, was just ending, or has no profiler";
    case TLS_HANDSHAKE:
        return "speaks TLS, which needs --token-file or certificates here too";
    case ZC_STATUS_UNKNOWN_PROTOCOL:
        return "is some version of Tracy's own client, and speaks none of the "
               "protocols " ZC_DIALECTS_SPOKEN;
    case ZC_STATUS_BUSY:
        return "is busy with another viewer, or is Tracy's own client and has had its one";
    default:
        return "is not a zonecast program: it speaks some other protocol";
    }
}

/* From now, and not from when the loop woke: the receiver may have been held up since. */
static void restart_silence(struct link *link)
{
    ev_now_update(link->loop);
    ev_timer_again(link->loop, &link->silence);
}

static void lose(struct link *link)
{
    if (*link->stream->problem)
        say("lost %s: %s", link->name, link->stream->problem);
    close_with(link, LINK_LOST);
}

/* Decodes what has been put in the source's room. */
static void digest(struct link *link, size_t size)
{
    struct source *source = link->source;
    ptrdiff_t result = source_received(source, (ptrdiff_t)size);
    if (result < 0) {
        source_explain(source, link->name, result);
        close_with(link, LINK_FAILED);
    } else if (source->decoder->damaged_bytes) {
        say("%s sent damaged data", link->name);
        close_with(link, LINK_FAILED);
    } else if (source->taken) {
        link->received(source->decoder->sink.context, source->buffer, source->taken);
    }
    if (source->decoder->complete)
        close_with(link, LINK_COMPLETE);
}

static void read_native(struct link *link)
{
    uint8_t *room;
    size_t capacity = source_room(link->source, &room);
    ptrdiff_t size = zc_stream_read(link->stream, room, capacity);
    if (size > 0)
        digest(link, (size_t)size);
    else if (size != -EAGAIN)
        lose(link);
    if (size > 0 && link->phase == LINK_ENDING)
        restart_silence(link);
}

/* ---- Tracy's own client --------------------------------------------------------------------- */

static uint64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static void start_translation(struct link *link)
{
    struct zc_stock_options options = {
        .protocol = PROTOCOLS[link->attempt],
        .names_only = link->names_only,
        .held_max = ZC_STOCK_HELD_MAX,
        .unix_time = read_clock(CLOCK_REALTIME),
        .monotonic = read_clock(CLOCK_MONOTONIC),
#ifdef __x86_64__
        .ticks = __builtin_ia32_rdtsc(),
#else
        .ticks = read_clock(CLOCK_MONOTONIC_RAW),
#endif
    };
    link->translation = allocated(calloc(1, sizeof *link->translation));
    link->translation->stock = allocated(zc_stock_new(&options));
}

/* The client reads no query while it writes, so this must never wait. */
static void send_queries(const struct link *link)
{
    struct zc_buffer *queries = zc_stock_queries(link->translation->stock);
    ptrdiff_t sent =
        queries->size ? zc_stream_write(link->stream, queries->data, queries->size) : 0;
    if (sent > 0) {
        queries->size -= (size_t)sent;
        memmove(queries->data, queries->data + sent, queries->size);
    } else if (sent != -EAGAIN) {
        queries->size = 0; /* The next read reports a peer that has gone. */
    }
    zc_stream_await(link->stream, EV_READ | (queries->size ? EV_WRITE : 0));
}

/* Returns whether the link is still open. */
static bool deliver(struct link *link)
{
    struct translation *translation = link->translation;
    struct zc_buffer *recording = zc_stock_recording(translation->stock);
    link->on_demand = zc_stock_is_on_demand(translation->stock);
    translation->delivering = true;
    for (size_t done = 0, size; done < recording->size; done += size) {
        uint8_t *room;
        size = zc_min(source_room(link->source, &room), recording->size - done);
        memcpy(room, recording->data + done, size);
        digest(link, size);
        if (link->phase == LINK_CLOSED)
            return false;
    }
    recording->size = 0;
    translation->delivering = false;
    return true;
}

/* However the link ends, the events that waited for names are delivered. */
static void finish_translation(struct link *link)
{
    struct zc_stock *stock = link->translation->stock;
    if (zc_stock_need(stock) == ZC_STOCK_NEEDS_SYMBOLS)
        say("%s has not answered for all its symbols, so some stacks lack names", link->name);
    zc_stock_finish(stock);
    send_queries(link);
    deliver(link);
}

/* Returns whether the link is still open. */
static bool translate(struct link *link)
{
    struct translation *translation = link->translation;
    size_t done = 0;
    ptrdiff_t taken;
    while ((taken = zc_stock_feed(translation->stock, translation->input + done,
                                  translation->filled - done)) > 0) {
        done += (size_t)taken;
        send_queries(link);
        if (!deliver(link))
            return false;
    }
    translation->filled -= done;
    memmove(translation->input, translation->input + done, translation->filled);
    if (taken == 0)
        return true;
    say(taken == -ENOMEM ? "out of memory for %s" : "%s sent damaged data", link->name);
    close_with(link, LINK_FAILED);
    return false;
}

static void read_stock(struct link *link)
{
    struct translation *translation = link->translation;
    ptrdiff_t size = zc_stream_read(link->stream, translation->input + translation->filled,
                                    sizeof translation->input - translation->filled);
    if (size <= 0 && size != -EAGAIN) {
        lose(link);
        return;
    }
    translation->filled += size > 0 ? (size_t)size : 0;
    if (!translate(link))
        return;
    if (zc_stock_need(translation->stock) == ZC_STOCK_NEEDS_NOTHING) {
        close_with(link, LINK_COMPLETE);
        return;
    }
    zc_stock_flush(translation->stock);
    if (deliver(link))
        send_queries(link);
}

/* Its events never stop, so what counts here is whether it answers. */
static bool is_worth_waiting(struct translation *translation)
{
    struct zc_stock *stock = translation->stock;
    bool answers = zc_stock_answers(stock) != translation->answers;
    translation->answers = zc_stock_answers(stock);
    translation->silences = answers ? 0 : translation->silences + 1;
    if (answers)
        zc_stock_cut(stock);
    enum zc_stock_need need = zc_stock_need(stock);
    return need != ZC_STOCK_NEEDS_NOTHING &&
           translation->silences < (need == ZC_STOCK_NEEDS_SYMBOLS ? SILENCES_FOR_SYMBOLS : 2);
}

/* ---- The handshake -------------------------------------------------------------------------- */

static void redial(struct link *link, size_t attempt)
{
    zc_stream_close(link->stream);
    link->stream = NULL;
    link->phase = LINK_DIALLING;
    link->attempt = attempt;
    link->dialer.interval = attempt ? 0 : link->interval;
    zc_dialer_start(&link->dialer);
}

static void read_status(struct link *link)
{
    uint8_t byte;
    ptrdiff_t size = zc_stream_read(link->stream, &byte, 1);
    int status = size == 1 ? byte : EOF;
    if (size == -EAGAIN)
        return;
    if (status == ZC_STATUS_ACCEPTED) {
        link->phase = LINK_STREAMING;
        if (link->attempt)
            start_translation(link);
        return;
    }
    if (status == ZC_STATUS_UNKNOWN_PROTOCOL && link->addresses &&
        link->attempt + 1 < ZC_COUNT(PROTOCOLS)) {
        redial(link, link->attempt + 1);
        return;
    }
    if (*link->stream->problem)
        say("cannot connect to %s: %s", link->name, link->stream->problem);
    else
        access_complain(NULL, show("%s %s", link->name, refusal(status)).text);
    close_with(link, LINK_FAILED);
}

static void on_ready(void *context, struct zc_stream *stream, int events)
{
    (void)events;
    struct link *link = context;
    if (link->translation) {
        read_stock(link);
        return;
    }
    (link->phase == LINK_GREETING ? read_status : read_native)(link);
    if (link->phase != LINK_CLOSED && link->phase != LINK_DIALLING)
        zc_stream_await(stream, EV_READ);
}

static void on_silence(struct ev_loop *loop, ev_timer *timer, int events)
{
    (void)loop, (void)events;
    struct link *link = timer->data;
    if (!link->translation || !is_worth_waiting(link->translation))
        close_with(link, LINK_SILENT);
}

static void greet(struct link *link, struct zc_stream *stream)
{
    link->phase = LINK_GREETING;
    ev_timer_init(&link->silence, on_silence, 0, SILENCE_SECONDS);
    link->silence.data = stream->context = link;
    link->stream = stream;
    stream->ready = on_ready;
    zc_stream_await(stream, EV_READ);

    uint8_t hello[ZC_HELLO_SIZE];
    zc_hello_encode(hello, PROTOCOLS[link->attempt]);
    send_bytes(link, hello, sizeof hello);
}

static void on_dialled(void *context, struct zc_stream *stream, const char *problem)
{
    struct link *link = context;
    if (stream) {
        greet(link, stream);
        return;
    }
    if (link->attempt && link->interval) {
        redial(link, 0); /* That program has ended, and the next may be of any kind. */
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
    link->interval = interval;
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
    if (link->translation) {
        link->translation->answers = zc_stock_answers(link->translation->stock);
        zc_stock_wind_down(link->translation->stock);
        send_queries(link);
    } else {
        uint8_t query[ZC_QUERY_SIZE];
        zc_query_encode(query, (struct zc_query){.kind = ZC_QUERY_DISCONNECT});
        send_bytes(link, query, sizeof query);
    }
    link->phase = LINK_ENDING;
    link->was_asked_to_end = true;
    restart_silence(link);
}

void link_close(struct link *link)
{
    close_with(link, LINK_STOPPED);
}
