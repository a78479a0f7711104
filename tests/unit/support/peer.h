/* A session and its other end: the model of Tracy's viewer, or our own decoder. */
#ifndef TESTS_SUPPORT_PEER_H
#define TESTS_SUPPORT_PEER_H

#include "protocol/decoder.h"
#include "protocol/session.h"
#include "tests/unit/support/rules.h"
#include "tests/unit/support/trace.h"
#include "tests/unit/support/viewer/viewer.h"

struct peer {
    struct zc_session session;
    struct bytes to_send;
    struct bytes received; /* All of it, from the status on. */
    size_t decoded;        /* How much of that the viewer or decoder has taken. */
    bool mute;             /* Set to hold the viewer's queries back. */

    struct viewer *viewer;      /* For Tracy's protocols. */
    struct zc_decoder *decoder; /* For the native one, as are the next two. */
    struct rules rules;
    struct trace trace;
};

/* The hello is ready to be sent, and nothing has happened yet. */
struct peer *peer_new(const struct zc_capture *capture, uint32_t protocol);
void peer_free(struct peer *peer);

/*
 * Sends at most `send_max` bytes, runs the session, and receives at most `receive_max`. Aborts if
 * what arrives breaks a rule. Returns whether another step could do more.
 */
bool peer_step(struct peer *peer, size_t send_max, size_t receive_max);

/* Steps until nothing more happens. */
void peer_catch_up(struct peer *peer);

/* Ends the session. Aborts unless that comes to an orderly end, or memory ran out. */
void peer_finish(struct peer *peer);

#endif
