#include "client/files/scribe.h"

#include "client/bell.h"
#include "client/linux/system.h"
#include "client/pool.h"
#include "client/tail.h"
#include "protocol/frame.h"
#include "protocol/memory.h"

#include <errno.h>

enum {
    /* A disk that takes this much in 500 ms keeps waiting threads from dropping events. */
    WRITE_MAX = 256 << 10,

    /* Waits for a pipe, 10 s in all. Nobody can dismiss a scribe that has no thread. */
    WAITS_MAX = 10000 / ZC_PIPE_WAIT_MS,

    /* Too large for the shared pages, as a scribe is, so any thread may free it. */
    BUFFER_MIN = 64 << 10
};

static bool is_dismissed(struct zc_scribe *scribe)
{
    pthread_mutex_lock(&scribe->lock);
    bool dismissed = scribe->dismissed;
    pthread_mutex_unlock(&scribe->lock);
    return dismissed;
}

/* The size of what is whole among the first `written` bytes of a batch. */
static size_t whole_frames(const uint8_t *batch, size_t written, bool is_first)
{
    size_t whole = is_first ? ZC_RECORDING_HEADER_SIZE : 0;
    while (whole + ZC_FRAME_HEADER_SIZE <= written &&
           whole + zc_frame_size(batch + whole) <= written)
        whole += zc_frame_size(batch + whole);
    return whole <= written ? whole : 0;
}

static int write_frames(struct zc_scribe *scribe)
{
    struct zc_target *target = &scribe->target;
    const struct zc_buffer *batch = &scribe->batch;
    uint64_t start = target->size;
    for (size_t at = 0, waits = 0; at < batch->size;) {
        ptrdiff_t size =
            zc_target_write(target, batch->data + at, zc_min(batch->size - at, WRITE_MAX));
        if (size < 0) {
            zc_target_cut(target, start + whole_frames(batch->data, at, !start));
            return (int)size;
        }
        if (size) {
            atomic_fetch_add_explicit(&scribe->progress, 1, memory_order_relaxed);
            zc_pool_note_progress();
            waits = 0;
        } else if (scribe->has_thread ? is_dismissed(scribe) : ++waits == WAITS_MAX) {
            return -ETIMEDOUT;
        }
        at += (size_t)size;
    }
    return 0;
}

static void write_batch(struct zc_scribe *scribe)
{
    int error = scribe->target.descriptor.identity ? 0 : zc_target_open(&scribe->target);
    if (!error)
        error = write_frames(scribe);
    int last_error = error || scribe->is_last ? zc_target_close(&scribe->target) : 0;
    scribe->error = error ? error : last_error;
    scribe->batch.size = 0;
}

static void destroy(struct zc_scribe *scribe)
{
    zc_target_close(&scribe->target);
    zc_buffer_free(&scribe->batch);
    pthread_cond_destroy(&scribe->changed);
    pthread_mutex_destroy(&scribe->lock);
    zc_free(scribe, sizeof *scribe);
}

static void *run(void *argument)
{
    struct zc_scribe *scribe = argument;
    zc_thread_tail = &zc_muted_tail;
    pthread_setname_np(pthread_self(), "zonecast-file");
    pthread_mutex_lock(&scribe->lock);
    while (!scribe->dismissed) {
        if (!scribe->busy) {
            pthread_cond_wait(&scribe->changed, &scribe->lock);
            continue;
        }
        pthread_mutex_unlock(&scribe->lock);
        write_batch(scribe);
        pthread_mutex_lock(&scribe->lock);
        if (scribe->rings || scribe->error)
            zc_bell_ring();
        scribe->busy = scribe->rings = false;
    }
    pthread_mutex_unlock(&scribe->lock);
    destroy(scribe);
    return NULL;
}

struct zc_scribe *zc_scribe_new(void)
{
    struct zc_scribe *scribe = zc_alloc(sizeof *scribe);
    if (!scribe)
        return NULL;
    pthread_mutex_init(&scribe->lock, NULL);
    pthread_cond_init(&scribe->changed, NULL);
    if (zc_buffer_reserve(&scribe->batch, BUFFER_MIN))
        return scribe;
    destroy(scribe);
    return NULL;
}

int zc_scribe_start(struct zc_scribe *scribe)
{
    pthread_t thread;
    int error = zc_thread_start(&thread, run, scribe);
    scribe->has_thread = !error;
    if (!error)
        pthread_detach(thread);
    return error;
}

bool zc_scribe_is_idle(struct zc_scribe *scribe, bool rings)
{
    pthread_mutex_lock(&scribe->lock);
    bool busy = scribe->busy;
    scribe->rings |= busy && rings;
    pthread_mutex_unlock(&scribe->lock);
    return !busy;
}

void zc_scribe_take(struct zc_scribe *scribe, struct zc_buffer *frames, bool last)
{
    if (frames->capacity < BUFFER_MIN && !zc_buffer_reserve(frames, BUFFER_MIN)) {
        scribe->error = -ENOMEM;
        return;
    }
    struct zc_buffer empty = scribe->batch;
    scribe->batch = *frames;
    scribe->is_last = last;
    *frames = empty;
    if (!scribe->has_thread) {
        write_batch(scribe);
        return;
    }
    pthread_mutex_lock(&scribe->lock);
    scribe->busy = true;
    pthread_mutex_unlock(&scribe->lock);
    pthread_cond_signal(&scribe->changed);
}

void zc_scribe_dismiss(struct zc_scribe *scribe)
{
    if (!scribe->has_thread) {
        destroy(scribe);
        return;
    }
    pthread_mutex_lock(&scribe->lock);
    scribe->dismissed = true;
    pthread_cond_signal(&scribe->changed);
    pthread_mutex_unlock(&scribe->lock);
}
