#include "protocol/session.h"

enum {
    OUTPUT_ENOUGH = 128 << 10,

    /* Log bytes for one run. Some compress to almost nothing, and the caller has other work. */
    RUN_MAX = 1 << 20
};

/* A Tracy viewer has 39 hours in all, so it starts no further back than this. */
static const uint64_t TRACY_HISTORY_AGE = 24 * 3600 * 1000000000ULL;

void zc_session_init(struct zc_session *session, const struct zc_capture *capture)
{
    *session = (struct zc_session){
        .output_enough = OUTPUT_ENOUGH, .capture = capture, .end_block = UINT64_MAX};
}

static void leave_log(struct zc_session *session)
{
    if (session->cursor.segment)
        zc_log_detach(session->capture->log, &session->cursor);
    session->cursor.segment = NULL;
    session->next_block = UINT64_MAX;
}

void zc_session_release(struct zc_session *session)
{
    leave_log(session);
    if (session->speaker)
        session->speaker->free(session->speaker);
    zc_buffer_free(&session->out);
}

static void conclude(struct zc_session *session, enum zc_outcome outcome)
{
    leave_log(session);
    session->phase = ZC_PHASE_OVER;
    session->outcome = outcome;
}

static void send_status(struct zc_session *session, uint8_t status)
{
    zc_buffer_append(&session->out, &status, 1);
}

static void begin_stream(struct zc_session *session, const struct zc_dialect *dialect)
{
    struct zc_log *log = session->capture->log;
    zc_log_attach(log, &session->cursor, dialect ? TRACY_HISTORY_AGE : UINT64_MAX);
    if (dialect) {
        const uint8_t *checkpoint;
        size_t size = zc_log_peek(log, &session->cursor, &checkpoint);
        session->speaker =
            zc_tracy_open(session->capture, &session->out, dialect, checkpoint, size);
    } else {
        session->speaker = zc_native_open(session->capture, &session->out);
    }
    session->phase = ZC_PHASE_STREAMING;
    session->out.failed |= !session->speaker;
}

void zc_session_record(struct zc_session *session)
{
    session->protocol = ZC_PROTOCOL_NATIVE;
    begin_stream(session, NULL);
}

/* Returns the input consumed. */
static size_t read_hello(struct zc_session *session)
{
    if (memcmp(session->in, ZC_HELLO_MAGIC, zc_min(session->in_size, 8)) != 0) {
        conclude(session, ZC_OUTCOME_NOT_A_VIEWER);
        return 0;
    }
    if (session->in_size < ZC_HELLO_SIZE)
        return 0;

    struct zc_dialect dialect;
    session->protocol = zc_load32(session->in + 8);
    bool native = session->protocol == ZC_PROTOCOL_NATIVE;
    if (!native && !zc_dialect_load(&dialect, session->protocol)) {
        send_status(session, ZC_STATUS_UNKNOWN_PROTOCOL);
        conclude(session, ZC_OUTCOME_UNKNOWN_PROTOCOL);
    } else if (session->busy) {
        send_status(session, ZC_STATUS_BUSY);
        conclude(session, ZC_OUTCOME_BUSY);
    } else {
        send_status(session, ZC_STATUS_ACCEPTED);
        begin_stream(session, native ? NULL : &dialect);
    }
    return ZC_HELLO_SIZE;
}

static bool can_speak(const struct zc_session *session)
{
    return session->phase != ZC_PHASE_HELLO && session->phase != ZC_PHASE_OVER &&
           !session->out.failed && session->out.size < session->output_enough;
}

static bool can_answer(const struct zc_session *session)
{
    return can_speak(session) && !zc_lookups_full(session->speaker->lookups);
}

static void read_input(struct zc_session *session)
{
    size_t at = session->phase == ZC_PHASE_HELLO ? read_hello(session) : 0;
    for (; can_answer(session) && session->in_size - at >= ZC_QUERY_SIZE; at += ZC_QUERY_SIZE) {
        struct zc_query query = zc_query_decode(session->in + at);
        if (query.kind == ZC_QUERY_TERMINATE)
            conclude(session, ZC_OUTCOME_LEFT);
        else if (query.kind == ZC_QUERY_DISCONNECT)
            zc_session_finish(session);
        else if (!session->speaker->answer(session->speaker, query))
            conclude(session, ZC_OUTCOME_BAD_QUERY); /* Unanswered, it would wait for ever. */
    }
    session->in_size -= at;
    memmove(session->in, session->in + at, session->in_size);
}

/* Returns the size of the blocks to be said next, and notes how far the session has come. */
static size_t peek(struct zc_session *session, const uint8_t **blocks)
{
    struct zc_log *log = session->capture->log;
    struct zc_block_header next = log->writer.header;
    size_t size = zc_log_peek(log, &session->cursor, blocks);
    if (size)
        memcpy(&next, *blocks, sizeof next);
    session->next_block = next.number;
    return next.type == ZC_BLOCK_EVENTS && next.number >= session->end_block ? 0 : size;
}

static void read_log(struct zc_session *session)
{
    struct zc_speaker *speaker = session->speaker;
    const uint8_t *blocks;
    size_t size;
    size_t said = 0;
    while (!speaker->exhausted && (size = peek(session, &blocks))) {
        session->behind = said >= RUN_MAX || !can_speak(session);
        if (session->behind)
            return;
        size = speaker->say(speaker, blocks, size);
        session->cursor.offset += size;
        said += size;
    }
    session->behind = false;
    if (speaker->exhausted)
        zc_session_finish(session);
    if (session->end_block != UINT64_MAX) {
        leave_log(session);
        session->phase = ZC_PHASE_ENDING;
    }
}

void zc_session_run(struct zc_session *session)
{
    if (can_speak(session))
        zc_lookups_collect(session->speaker->lookups);
    read_input(session);
    if (session->phase == ZC_PHASE_STREAMING && !session->out.failed)
        read_log(session);
    if (session->phase == ZC_PHASE_ENDING &&
        session->speaker->end(session->speaker, session->end_time))
        session->phase = ZC_PHASE_ENDED;
    if (session->speaker && session->phase != ZC_PHASE_OVER) {
        session->speaker->flush(session->speaker);
        if (!session->defers_lookups)
            zc_lookups_submit(session->speaker->lookups);
    }

    /* Something is missing from the output, so none of it can be trusted. */
    if (session->out.failed) {
        session->out.size = session->out_sent = 0;
        conclude(session, ZC_OUTCOME_NO_MEMORY);
    }
}

bool zc_session_has_work(const struct zc_session *session)
{
    return session->out.size || (session->phase == ZC_PHASE_STREAMING && session->behind) ||
           (can_answer(session) && session->in_size >= ZC_QUERY_SIZE) ||
           (can_speak(session) && zc_lookups_ready(session->speaker->lookups));
}

bool zc_session_awaits_resolver(const struct zc_session *session)
{
    return can_speak(session) && session->speaker->lookups->away;
}

void zc_session_finish(struct zc_session *session)
{
    if (session->end_block != UINT64_MAX)
        return;
    session->end_block = session->capture->log->writer.header.number;
    session->end_time = session->capture->log->now;
}

size_t zc_session_input(struct zc_session *session, uint8_t **room)
{
    *room = session->in + session->in_size;
    return sizeof session->in - session->in_size;
}

void zc_session_received(struct zc_session *session, size_t size)
{
    session->in_size += size;
}

size_t zc_session_output(const struct zc_session *session, const uint8_t **bytes)
{
    *bytes = session->out.size ? session->out.data + session->out_sent : NULL;
    return session->out.size - session->out_sent;
}

void zc_session_sent(struct zc_session *session, size_t size)
{
    session->out_sent += size;
    if (session->out_sent == session->out.size)
        session->out_sent = session->out.size = 0;
}
