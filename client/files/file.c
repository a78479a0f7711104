#include "client/files/file.h"

#include "client/bell.h"
#include "client/crash.h"
#include "client/files/excerpt.h"
#include "client/gate.h"
#include "protocol/memory.h"

#include <errno.h>

enum {
    BATCH_ENOUGH = 1 << 20,
    RUNS_MAX = 4, /* Of a session, before the loop's other work has its turn. */
    IDLE_TICKS_MAX = 10,
    SYMBOL_TICKS_AFTER_CRASH = 3 /* It may hold a lock that they need. */
};

static void start_at(struct zc_session *session, uint64_t since)
{
    struct zc_buffer checkpoint = {0};
    session->out.failed |=
        !zc_excerpt_seek(session->capture->log, &session->cursor, since, &checkpoint);
    for (size_t at = 0; at < checkpoint.size && !session->out.failed;)
        at += session->speaker->say(session->speaker, checkpoint.data + at, checkpoint.size - at);
    zc_buffer_free(&checkpoint);
}

struct zc_file *zc_file_open(const struct zc_capture *capture, struct zc_scribe *scribe,
                             uint64_t since)
{
    struct zc_file *file = zc_alloc(sizeof *file);
    if (!file)
        return NULL;
    file->scribe = scribe;
    zc_session_init(&file->session, capture);
    file->session.output_enough = BATCH_ENOUGH;
    file->session.defers_lookups = true;
    zc_session_record(&file->session);
    if (since && file->session.speaker)
        start_at(&file->session, since);
    return file;
}

void zc_file_close(struct zc_file **place)
{
    /* Cleared first, for a child that is forked meanwhile. */
    struct zc_file *file = *place;
    *place = NULL;
    if (!file)
        return;
    zc_session_release(&file->session);
    zc_scribe_dismiss(file->scribe);
    zc_free(file, sizeof *file);
}

void zc_file_after_fork(struct zc_file **place)
{
    if (*place)
        zc_descriptor_close((*place)->scribe->target.descriptor);
    *place = NULL;
}

static bool is_finishing(const struct zc_file *file)
{
    return file->session.end_block != UINT64_MAX;
}

static void conclude(struct zc_file *file, int error)
{
    file->is_over = true;
    file->error = error;
}

/* Takes note of what the scribe has done. Returns whether it can be given more. */
static bool collect(struct zc_file *file, bool rings)
{
    if (!zc_scribe_is_idle(file->scribe, rings))
        return false;
    if (file->scribe->error || file->has_handed_all)
        conclude(file, file->scribe->error);
    file->delivered = file->handed;
    return !file->is_over;
}

static bool can_produce(const struct zc_session *session)
{
    return session->phase == ZC_PHASE_STREAMING && session->behind &&
           session->out.size < session->output_enough;
}

static void produce(struct zc_file *file)
{
    struct zc_session *session = &file->session;
    if (session->phase == ZC_PHASE_ENDING && zc_lookups_ready(session->speaker->lookups))
        file->idle_ticks = 0;
    int runs = 0;
    do
        zc_session_run(session);
    while (++runs < RUNS_MAX && can_produce(session));
}

/* At the end the events go first: whoever ends us may hold malloc's lock, which lookups need. */
static void look_up_symbols(struct zc_file *file)
{
    struct zc_lookups *lookups = file->session.speaker->lookups;
    bool is_ending = is_finishing(file) || (zc_gate_bits() & ZC_GATE_STOPPED);
    if (is_ending && file->delivered != UINT64_MAX)
        return;
    zc_lookups_submit(lookups);
    if (lookups->refused)
        zc_bell_ring();
}

void zc_file_run(struct zc_file *file, bool awaited)
{
    struct zc_session *session = &file->session;
    if (file->is_over)
        return;
    produce(file);
    awaited |= is_finishing(file);
    if (collect(file, awaited || session->out.size)) {
        file->handed = session->next_block;
        file->has_handed_all = session->phase == ZC_PHASE_ENDED;
        if (session->phase == ZC_PHASE_OVER) {
            conclude(file, -ENOMEM);
            return;
        }
        if (session->out.size)
            zc_scribe_take(file->scribe, &session->out, file->has_handed_all);
        collect(file, awaited);
    }
    if (file->is_over || session->phase == ZC_PHASE_OVER)
        return;
    look_up_symbols(file);
    if (can_produce(session))
        zc_bell_ring();
}

/* The modules are in the file, so the command can still find the symbols. */
static void give_up_on_symbols(struct zc_lookups *lookups)
{
    zc_lookups_release(lookups);
    lookups->resolver = NULL;
    lookups->errand = NULL;
    lookups->away = lookups->refused = false;
    lookups->count = 0;
}

void zc_file_tick(struct zc_file *file)
{
    uint32_t progress = atomic_load_explicit(&file->scribe->progress, memory_order_relaxed);
    bool is_writing = !zc_scribe_is_idle(file->scribe, false);
    bool waits = is_writing || file->session.phase == ZC_PHASE_ENDING;
    file->idle_ticks = waits && progress == file->progress ? file->idle_ticks + 1 : 0;
    file->progress = progress;
    bool hurries = !is_writing && zc_crash_has_happened();
    if (file->idle_ticks < (hurries ? SYMBOL_TICKS_AFTER_CRASH : IDLE_TICKS_MAX) ||
        !is_finishing(file))
        return;
    if (is_writing) {
        conclude(file, -ETIMEDOUT);
    } else {
        give_up_on_symbols(file->session.speaker->lookups);
        file->idle_ticks = 0;
    }
}

bool zc_file_is_stalled(const struct zc_file *file)
{
    return file->idle_ticks >= IDLE_TICKS_MAX;
}
