#include "client/loop.h"

#include "client/bell.h"
#include "client/crash.h"
#include "client/diagnose.h"
#include "client/door.h"
#include "client/drain.h"
#include "client/files/flight.h"
#include "client/files/recording.h"
#include "client/gate.h"
#include "client/linux/system.h"
#include "client/parameters.h"
#include "client/sampler/sampler.h"
#include "client/vigil.h"
#include "client/worker.h"
#include "net/server.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

/* In seconds. */
static const double PASS_INTERVAL = 0.01;
static const double CHORES_INTERVAL = 1;
static const double MEND_DELAY = 0.2;

enum {
    QUIET_PASSES_BEFORE_SLEEP = 10,

    /* A session's run sends at least what this much of the queues turns into. */
    QUEUE_BYTES_PER_RUN = 32 << 10
};

#define PUBLISH(field, value) atomic_store_explicit(&zc_status.field, value, memory_order_relaxed)

struct zc_status zc_status;

static struct zc_drain drain;

static struct loop {
    pthread_t thread;
    struct ev_loop *ev;
    struct zc_settings settings;
    struct zc_capture capture;
    struct zc_server server;

    ev_io bell;
    ev_timer passes;
    ev_timer chores;
    ev_timer linger; /* Active while a program that has ended listens for a first viewer. */
    unsigned quiet_passes;
    struct zc_cpu_load load;

    uint32_t flush;       /* The latest that has been taken up. */
    uint64_t flush_block; /* It is done once the blocks before this one have been delivered. */
} loop;

/* ---- Running -------------------------------------------------------------------------------- */

static bool run_pass(void)
{
    /* The last pass cannot wait for the disk, and need not: no more events will come. */
    bool is_held = !zc_loop_requests.stop && zc_recording_is_behind();
    bool takes_events = !loop.server.finishing && !is_held;
    bool found_samples = takes_events && zc_sampler_deliver(loop.capture.log);
    size_t bytes = takes_events ? zc_drain_run(&drain) : 0;

    /* Viewers that can keep up get all of it now, while it is in the cache. */
    for (size_t runs = bytes / QUEUE_BYTES_PER_RUN; zc_server_run(&loop.server) && runs; runs--)
        continue;
    return bytes > 0 || found_samples || is_held;
}

/* Puts every event so far in the log. Fails while that has to wait for a disk that is moving. */
static bool catch_up(void)
{
    if (zc_recording_is_behind() && !zc_recording_is_stalled())
        return false;
    run_pass();
    zc_drain_note_totals(&drain, false);
    zc_flight_run();
    return true;
}

static void publish_status(void)
{
    const struct zc_log *log = loop.capture.log;
    bool connected = zc_server_viewers(&loop.server) > 0;
    bool unwatched = !connected && !loop.settings.history && !zc_recording_is_open();
    if (unwatched != !!(zc_gate_bits() & ZC_GATE_UNWATCHED))
        zc_gate_set(ZC_GATE_UNWATCHED, unwatched);

    PUBLISH(events, log->events);
    PUBLISH(drops, log->state.drops);
    PUBLISH(repairs, log->state.repairs);
    PUBLISH(bytes, loop.server.bytes_sent);
    PUBLISH(history_bytes, loop.settings.history ? zc_log_size(log) : 0);

    /* Release: a thread that waits for a viewer and then emits must find the gate open. */
    atomic_store_explicit(&zc_status.connected, connected, memory_order_release);
}

static void attend_sampler(void)
{
    zc_sampler_attend(zc_server_viewers(&loop.server) || zc_recording_is_open() ||
                      zc_flight_has_limits());
}

static void complete_flushes(uint32_t flush)
{
    zc_loop_requests.flushes_done = flush;
    zc_wake_waiters(&zc_loop_requests.flushes_done);
}

/* One flush is taken up at a time, so that later ones cannot keep moving its goal. */
static void advance_flushes(void)
{
    uint32_t asked = zc_loop_requests.flushes_asked;
    if (loop.flush == zc_loop_requests.flushes_done && loop.flush != asked && catch_up()) {
        loop.flush = asked;
        loop.flush_block = loop.capture.log->writer.header.number;
        zc_server_run(&loop.server);
    }
    if (loop.flush != zc_loop_requests.flushes_done &&
        zc_server_delivered(&loop.server, loop.flush_block) &&
        zc_recording_delivered(loop.flush_block) && !zc_flight_is_saving()) {
        publish_status();
        complete_flushes(loop.flush);
        if (loop.flush != zc_loop_requests.flushes_asked)
            zc_bell_ring();
    }
}

static void begin_stop(void)
{
    zc_sampler_stop(loop.capture.log);
    run_pass();
    zc_drain_note_totals(&drain, true);
    if (zc_crash_has_happened())
        zc_flight_note_crash(zc_server_viewers(&loop.server) || zc_recording_is_open());
    zc_flight_run();
    zc_recording_finish();
    zc_recording_run();
    zc_server_finish(&loop.server);
    ev_timer_stop(loop.ev, &loop.passes);

    ev_now_update(loop.ev);
    double age = (double)(zc_nanoseconds(CLOCK_MONOTONIC) - loop.capture.process.start) / 1e9;
    double left = zc_door_shortest_life() - age;
    double asked = (double)loop.settings.exit_wait / 1e9;
    ev_timer_set(&loop.linger, left > asked ? left : asked, 0);
    if (left > 0 || asked > 0)
        ev_timer_start(loop.ev, &loop.linger);
}

static void advance_stop(void)
{
    if (!loop.server.finishing)
        begin_stop();
    bool hopeful = ev_is_active(&loop.linger) || loop.settings.waits_for_viewer;
    bool is_brief = !loop.settings.waits_for_viewer && !loop.settings.exit_wait;
    if (hopeful && zc_door_expects_viewer(is_brief) && !loop.server.sessions)
        return;
    if (zc_door_shut() && !loop.server.count && !zc_recording_is_open() && !zc_flight_is_saving())
        ev_break(loop.ev, EVBREAK_ALL);
}

/* Follows whatever has happened on the loop. */
static void settle(void *unused)
{
    (void)unused;
    zc_loop_requests.heartbeat++;
    zc_worker_attend();
    zc_flight_run();
    zc_recording_run();
    advance_flushes();
    if (zc_flight_has_request() && catch_up())
        zc_flight_take_request();
    if (zc_loop_requests.stop)
        advance_stop();
    publish_status();
    attend_sampler();
}

/* An event that passed the gate just before it closed is found by the pass after. */
static void pace(bool found_events)
{
    loop.quiet_passes = found_events ? 0 : loop.quiet_passes + 1;
    if (loop.quiet_passes > QUIET_PASSES_BEFORE_SLEEP && (zc_gate_bits() & ZC_GATE_ASLEEP)) {
        ev_timer_stop(loop.ev, &loop.passes);
        return;
    }
    if (loop.quiet_passes >= QUIET_PASSES_BEFORE_SLEEP)
        zc_gate_set(ZC_GATE_ASLEEP, true);
    if (!loop.server.finishing)
        ev_timer_again(loop.ev, &loop.passes);
}

/* A host that closes all its descriptors takes ours too. We go on with new ones. */
static void mend_descriptors(void)
{
    int bell = zc_bell_open();
    ev_io_stop(loop.ev, &loop.bell);
    ev_io_set(&loop.bell, bell, EV_READ);
    if (bell >= 0)
        ev_io_start(loop.ev, &loop.bell);
    zc_door_mend();
}

static void on_bell(struct ev_loop *ev, ev_io *bell, int events)
{
    (void)events;
    if (!zc_bell_silence()) {
        /* Not at once: the host may still be closing descriptors, and would take the new ones. */
        ev_io_stop(ev, bell);
        ev_timer_stop(ev, &loop.chores);
        ev_timer_set(&loop.chores, MEND_DELAY, CHORES_INTERVAL);
        ev_timer_start(ev, &loop.chores);
    }
    run_pass();
    pace(true); /* The thread that rang may not have written its event yet. */
    settle(NULL);
}

static void on_timer(struct ev_loop *ev, ev_timer *timer, int events)
{
    (void)ev, (void)events;
    if (!(zc_gate_bits() & ZC_GATE_CLOSED))
        zc_log_cpu_load(loop.capture.log, &loop.load);
    bool found_events = run_pass();
    if (timer == &loop.passes)
        pace(found_events);
    if (timer == &loop.chores) {
        mend_descriptors();
        zc_door_tend();
        zc_drain_note_totals(&drain, false);
        zc_server_run(&loop.server);
        zc_queues_sweep(drain.queues);
        zc_pool_trim();
        zc_recording_tick();
        zc_flight_tick();

        /* With no other thread left, the end of this one is the end of the process. */
        if (zc_only_our_threads_remain()) {
            zc_gate_set(ZC_GATE_STOPPED, true);
            zc_loop_requests.stop = true;
        }
    }
    settle(NULL);
}

static void *run(void *unused)
{
    (void)unused;
    zc_thread_tail = &zc_muted_tail;
    pthread_setname_np(pthread_self(), "zonecast");
    attend_sampler();
    zc_log_topology(loop.capture.log);
    ev_run(loop.ev, 0);
    zc_door_leave();
    zc_worker_stop();

    PUBLISH(port, 0);
    zc_loop_requests.running = false;
    complete_flushes(zc_loop_requests.flushes_asked);
    zc_wake_waiters(&zc_loop_requests.running);
    return NULL;
}

/* ---- Starting and stopping ------------------------------------------------------------------ */

static void release_resources(void)
{
    zc_door_close();
    zc_recording_close();
    zc_flight_close();
    if (loop.ev)
        ev_loop_destroy(loop.ev);
    zc_descriptor_close(loop.load.file);
    if (drain.log)
        zc_drain_stop(&drain);
    zc_log_free(loop.capture.log);
    loop = (struct loop){0};
    PUBLISH(history_bytes, 0);
}

static int fail(int error, const char *what)
{
    zc_diagnose("cannot %s: %s; not profiling", what, strerrordesc_np(-error));
    release_resources();
    return error;
}

static void start_watchers(int bell)
{
    ev_io_init(&loop.bell, on_bell, bell, EV_READ);
    ev_timer_init(&loop.passes, on_timer, 0, PASS_INTERVAL);
    ev_timer_init(&loop.chores, on_timer, 0, CHORES_INTERVAL);
    ev_timer_init(&loop.linger, on_timer, 0, 0);
    ev_io_start(loop.ev, &loop.bell);
    ev_timer_again(loop.ev, &loop.passes);
    ev_timer_again(loop.ev, &loop.chores);

    loop.server = (struct zc_server){
        .loop = loop.ev,
        .capture = &loop.capture,
        .hooks = {.changed = settle, .diagnose = zc_diagnose},
    };
    zc_door_start(&loop.server);
}

int zc_loop_start(const struct zc_settings *settings, struct zc_names *names)
{
    if (zc_loop_requests.running)
        return -EALREADY; /* An exit has given up on it. */
    int bell = zc_bell_open();
    if (bell < 0)
        return fail(bell, "open a descriptor");
    int port = zc_door_open(settings);
    if (port < 0)
        return port;

    struct zc_capture *capture = &loop.capture;
    zc_calibration_start(&drain.calibration);
    capture->process.start = drain.calibration.start;
    capture->process.start_unix = zc_nanoseconds(CLOCK_REALTIME);
    zc_describe_process(&capture->process);
    capture->names = names;
    zc_worker_attach(capture);
    capture->edit_parameter = zc_parameters_edit;
    capture->log =
        zc_log_new(settings->history, zc_spill_to_disk(settings->spill), capture->process.start);

    /* Of libev's backends, only this one does not abort when the host closes a descriptor. */
    loop.ev = ev_loop_new(EVBACKEND_SELECT | EVFLAG_NOENV | EVFLAG_NOSIGMASK);
    if (!capture->log || !loop.ev)
        return fail(-ENOMEM, "set up the history");

    int error = zc_recording_start(capture, &settings->files);
    if (error) {
        release_resources();
        return error;
    }

    loop.settings = *settings;
    loop.flush = zc_loop_requests.flushes_done;
    start_watchers(bell);
    zc_drain_start(&drain, capture->log);
    zc_sampler_start(settings, capture->log);
    zc_flight_start(capture, &loop.settings.files);
    publish_status();
    zc_loop_requests.stop = false;
    zc_loop_requests.running = true;
    error = zc_thread_start(&loop.thread, run, NULL);
    if (error) {
        zc_loop_requests.running = false;
        return fail(error, "start a thread");
    }
    PUBLISH(port, port);
    return 0;
}

void zc_loop_stop(bool exiting)
{
    zc_loop_deliver();
    if (!exiting) {
        pthread_join(loop.thread, NULL);
        release_resources();
        return;
    }

    /* Joining may free, too. */
    pthread_detach(loop.thread);
}

void zc_loop_after_fork(void)
{
    zc_recording_after_fork();
    zc_flight_after_fork();
    if (zc_loop_requests.running)
        zc_server_abandon(&loop.server);
    zc_descriptor_close(loop.load.file);
    zc_door_after_fork();
    zc_bell_after_fork();

    /* It may have been in mid-change, so it cannot be freed. Leak checkers need to see it kept. */
    static struct ev_loop *volatile parents_loop __attribute__((used, unused));
    if (loop.ev) {
        ev_set_userdata(loop.ev, parents_loop);
        parents_loop = loop.ev;
    }
    loop = (struct loop){0};
    drain = (struct zc_drain){0};
    zc_loop_requests = (struct zc_loop_requests){0};
    zc_status = (struct zc_status){0};
}
