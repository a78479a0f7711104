/*
 * Copies the collector's phases from the rings of Runtime_events to a track for each domain.
 *
 * The reader is a plain thread that the runtime does not know. A domain would have to take part in
 * every minor collection, and an OCaml thread would take turns with the program.
 */
#include "stubs.h"

#include <caml/version.h>

#if OCAML_VERSION_MAJOR >= 5

#include <caml/runtime_events_consumer.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>

enum {
    POLL_NS = 10000000, /* A ring of the default size holds some hundreds of minor collections. */
    DOMAINS_MAX = 4096, /* The runtime's own limit. */
    DEPTH_MAX = 8,
    MINOR_COLOR = 0x4e9a06,
    MAJOR_COLOR = 0xce5c00,
    EXPLICIT_COLOR = 0x75507b
};

static const struct phase {
    const char *name;
    ev_runtime_phase id;
    uint32_t color;
} phases[] = {
    {"minor collection", EV_MINOR, MINOR_COLOR},
    {"major slice", EV_MAJOR, MAJOR_COLOR},
    {"finish major cycle", EV_MAJOR_FINISH_CYCLE, MAJOR_COLOR},
    {"end of major cycle", EV_MAJOR_GC_CYCLE_DOMAINS, MAJOR_COLOR},
    {"Gc.major", EV_EXPLICIT_GC_MAJOR, EXPLICIT_COLOR},
    {"Gc.full_major", EV_EXPLICIT_GC_FULL_MAJOR, EXPLICIT_COLOR},
    {"Gc.compact", EV_EXPLICIT_GC_COMPACT, EXPLICIT_COLOR},
};

struct track {
    char name[24];
    uint64_t time; /* Of the last edge. */
    size_t depth;
    struct {
        ev_runtime_phase id;
        zc_zone zone;
    } open[DEPTH_MAX];
};

/* Guards the rest. Only zonecast's own locks are taken under it. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct caml_runtime_events_cursor *cursor;
static struct track *tracks[DOMAINS_MAX];

/* ---- From phases to zones ------------------------------------------------------------------- */

static struct track *track_of(int domain)
{
    if (domain < 0 || domain >= DOMAINS_MAX)
        return NULL;
    if (!tracks[domain] && (tracks[domain] = calloc(1, sizeof(struct track))))
        snprintf(tracks[domain]->name, sizeof tracks[domain]->name, "GC of domain %d", domain);
    return tracks[domain];
}

static const struct phase *find_phase(ev_runtime_phase id)
{
    for (size_t i = 0; i < sizeof phases / sizeof *phases; i++) {
        if (phases[i].id == id)
            return &phases[i];
    }
    return NULL;
}

static void close_down_to(struct track *track, size_t depth)
{
    while (track->depth > depth)
        zc_track_end(track->name, track->open[--track->depth].zone, track->time);
}

static int on_begin(int domain, void *context, uint64_t time, ev_runtime_phase id)
{
    (void)context;
    const struct phase *phase = find_phase(id);
    struct track *track = phase ? track_of(domain) : NULL;
    if (track && track->depth < DEPTH_MAX) {
        const struct zc_source source = {
            .name = phase->name, .name_size = strlen(phase->name), .color = phase->color};
        track->time = time;
        track->open[track->depth].id = id;
        track->open[track->depth++].zone = zc_track_begin(track->name, &source, time);
    }
    return 1;
}

static int on_end(int domain, void *context, uint64_t time, ev_runtime_phase id)
{
    (void)context;
    struct track *track = find_phase(id) ? track_of(domain) : NULL;
    size_t depth = track ? track->depth : 0;
    while (depth && track->open[depth - 1].id != id)
        depth--;
    if (depth) {
        track->time = time;
        close_down_to(track, depth - 1);
    }
    return 1;
}

static int on_loss(int domain, void *context, int words)
{
    (void)context, (void)words;
    struct track *track = track_of(domain);
    if (track)
        close_down_to(track, 0);
    zc_logf(ZC_SEVERITY_WARNING, 0,
            "Some collections of domain %d are missing: raise e in OCAMLRUNPARAM", domain);
    return 1;
}

/* ---- The reader ----------------------------------------------------------------------------- */

/* Returns whether there will be more to read. */
static bool read_rings(bool last)
{
    pthread_mutex_lock(&lock);
    if (cursor)
        caml_runtime_events_read_poll(cursor, NULL, 0, NULL);
    if (cursor && last) {
        caml_runtime_events_free_cursor(cursor);
        cursor = NULL;
        for (size_t i = 0; i < DOMAINS_MAX; i++) {
            if (tracks[i])
                close_down_to(tracks[i], 0);
        }
    }
    bool more = cursor != NULL;
    pthread_mutex_unlock(&lock);
    return more;
}

static void *keep_reading(void *unused)
{
    pthread_setname_np(pthread_self(), "GC events");
    while (read_rings(false))
        nanosleep(&(struct timespec){.tv_nsec = POLL_NS}, NULL);
    return unused;
}

/* The child has no reader, and the cursor is on its parent's rings. */
static void after_fork(void)
{
    pthread_mutex_init(&lock, NULL);
    cursor = NULL;
    for (size_t i = 0; i < DOMAINS_MAX; i++)
        tracks[i] = NULL;
}

static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, after_fork);
}

/* The runtime's signal handlers must not run on a thread that it does not know. */
static bool spawn_reader(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    bool spawned = pthread_create(&thread, NULL, keep_reading, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (spawned)
        pthread_detach(thread);
    return spawned;
}

/* Under the lock. */
static bool start_reading(void)
{
    struct caml_runtime_events_cursor *made;
    if (caml_runtime_events_create_cursor(NULL, -1, &made) != E_SUCCESS)
        return false;
    caml_runtime_events_set_runtime_begin(made, on_begin);
    caml_runtime_events_set_runtime_end(made, on_end);
    caml_runtime_events_set_lost_events(made, on_loss);
    if (spawn_reader())
        cursor = made;
    else
        caml_runtime_events_free_cursor(made);
    return cursor != NULL;
}

CAMLprim value zcml_gc_start(value unit)
{
    (void)unit;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    pthread_mutex_lock(&lock);
    bool reading = cursor || start_reading();
    pthread_mutex_unlock(&lock);
    return Val_bool(reading);
}

CAMLprim value zcml_gc_read(value last)
{
    read_rings(Bool_val(last));
    return Val_unit;
}

#endif
