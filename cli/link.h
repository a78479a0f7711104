/*
 * A viewer's side of a connection: it dials, shakes hands, decodes, and asks for the end. The
 * stream of Tracy's own client is translated, so its user sees only the native dialect.
 */
#ifndef ZC_CLI_LINK_H
#define ZC_CLI_LINK_H

#include "cli/source.h"
#include "net/dial.h"

enum link_phase {
    LINK_DIALLING,
    LINK_GREETING,
    LINK_STREAMING,
    LINK_ENDING,
    LINK_CLOSED
};

/* Why it closed. */
enum link_outcome {
    LINK_COMPLETE,
    LINK_STOPPED, /* By link_close(), or by link_end() before there was a stream. */
    LINK_LOST,    /* The connection ended before the recording did. */
    LINK_SILENT,  /* The program did not answer link_end(). */
    LINK_FAILED   /* The peer refused, or is not what it should be. A message has said how. */
};

struct link {
    /* The caller sets these. The callbacks get the context of the source's sink. */
    struct ev_loop *loop;
    struct source *source;
    void (*received)(void *context, const uint8_t *frames, size_t size); /* Checked and whole. */
    void (*closed)(void *context);
    bool names_only; /* Ask Tracy's own client for no symbols. */

    enum link_phase phase;
    enum link_outcome outcome;
    char name[300]; /* HOST:PORT */
    bool was_asked_to_end;
    bool on_demand; /* It is Tracy's own client, built to take one viewer after another. */

    struct zc_address address;
    struct zc_dialer dialer;
    struct addrinfo *addresses;
    struct zc_stream *stream;
    ev_timer silence;

    double interval;
    size_t attempt; /* Which protocol the next hello names. */
    struct translation *translation;
};

/* Dials every `interval` seconds once the loop runs, or with 0 once. Exits if the host is unknown.
 */
void link_open(struct link *link, const struct zc_address *address, struct zc_tls *tls,
               double interval);

/* In place of that, takes over the stream of a program that has dialled us. */
void link_adopt(struct link *link, struct zc_stream *stream);

/* Asks the program for what it has so far and an orderly end. */
void link_end(struct link *link);

/* Closes at once, unless it is closed already. */
void link_close(struct link *link);

#endif
