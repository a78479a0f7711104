/*
 * Plays a recording to one viewer. It decodes into a log of its own, only as fast as the viewer
 * reads, and from there on it is an ordinary session.
 */
#ifndef ZC_CLI_SERVE_PLAYER_H
#define ZC_CLI_SERVE_PLAYER_H

#include "cli/serve/survey.h"
#include "net/connection.h"

struct programme {
    const struct survey *survey;
    const struct zc_resolver *resolver;
    uint64_t from; /* The time of the first event to be played, or 0 for all. */

    /* The connection is about to be closed. `whole` says that the viewer had everything. */
    void (*ended)(const struct zc_connection *connection, bool whole);
};

/* It takes over the stream, and frees itself at the end. */
void player_start(const struct programme *programme, struct zc_stream *stream);

/* Ends every one at once. */
void players_stop(void);

#endif
