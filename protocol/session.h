/*
 * One viewer's connection, as a state machine. The caller moves the bytes:
 *
 *   read into zc_session_input(), then zc_session_received();
 *   zc_session_run(); write from zc_session_output(), then zc_session_sent().
 *
 * It produces output only while little is waiting, so a slow or rude peer costs bounded memory.
 */
#ifndef ZC_PROTOCOL_SESSION_H
#define ZC_PROTOCOL_SESSION_H

#include "protocol/speaker.h"

enum zc_phase {
    ZC_PHASE_HELLO,
    ZC_PHASE_STREAMING,
    ZC_PHASE_ENDING, /* No more events; queries are still answered. */
    ZC_PHASE_ENDED,  /* The end has been said. The viewer will close when it has its answers. */
    ZC_PHASE_OVER    /* Send the status, if that is what is in the output, and close. */
};

/* Why a session is over. */
enum zc_outcome {
    ZC_OUTCOME_LEFT,
    ZC_OUTCOME_NOT_A_VIEWER,
    ZC_OUTCOME_UNKNOWN_PROTOCOL,
    ZC_OUTCOME_BUSY,
    ZC_OUTCOME_BAD_QUERY,
    ZC_OUTCOME_NO_MEMORY
};

struct zc_session {
    enum zc_phase phase;
    enum zc_outcome outcome;
    uint32_t protocol; /* As the viewer stated it. */
    bool busy;         /* Set by the caller to have a hello turned down. */

    /* The caller may change these too. */
    size_t output_enough; /* It produces no more while this much is waiting. */
    bool defers_lookups;  /* It sends no errand, and so waits for no thread to start. */

    const struct zc_capture *capture;
    struct zc_speaker *speaker;
    struct zc_cursor cursor;
    uint64_t next_block; /* No event block before this one is still to be said. */
    uint64_t end_block;  /* The first that is not to be said. */
    uint64_t end_time;
    bool behind; /* The last run left blocks unsaid. */

    struct zc_buffer out;
    size_t out_sent;
    size_t in_size;
    uint8_t in[1024 * ZC_QUERY_SIZE];
};

void zc_session_init(struct zc_session *session, const struct zc_capture *capture);
void zc_session_release(struct zc_session *session);

/* In place of a hello: the output is a recording of the history and what follows. */
void zc_session_record(struct zc_session *session);

/* Returns the room for input, which is 0 while queries wait for output to drain. */
size_t zc_session_input(struct zc_session *session, uint8_t **room);
void zc_session_received(struct zc_session *session, size_t size);

/* Answers queries and reads the log, until it has nothing to do or enough output. */
void zc_session_run(struct zc_session *session);

/* Whether there is output, or would be after another run with no new input or events. */
bool zc_session_has_work(const struct zc_session *session);

/* Whether it is the capture's resolver, and not the peer, that the session is waiting for. */
bool zc_session_awaits_resolver(const struct zc_session *session);

size_t zc_session_output(const struct zc_session *session, const uint8_t **bytes);
void zc_session_sent(struct zc_session *session, size_t size);

/* Has the session end in order no sooner than after the blocks that are sealed now. */
void zc_session_finish(struct zc_session *session);

#endif
