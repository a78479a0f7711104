#include "client/life.h"

#include "client/bell.h"
#include "client/crash.h"
#include "client/diagnose.h"
#include "client/emit.h"
#include "client/gate.h"
#include "client/intern.h"
#include "client/linux/system.h"
#include "client/loop.h"
#include "client/parameters.h"
#include "client/queue.h"
#include "client/sampler/sampler.h"
#include "client/tracy/switches.h"
#include "client/unnoticed.h"
#include "client/worker.h"
#include "symbols/load.h"

#include <unistd.h>

/* Held while starting or stopping, and taken before any other lock of ours. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool running;
static _Atomic pid_t process; /* In which it was started. */

/* Those of the latest start. They are too large for the stack of a fiber, and a child may inherit.
 */
static struct zc_settings settings;
static bool inherits;

/* The host's own fork handlers may run on either side of ours, and must find no lock of ours. */
static _Thread_local struct zc_tail *tail_before_fork __attribute__((tls_model("initial-exec")));

static void before_fork(void)
{
    zc_load_before_fork();
    tail_before_fork = zc_thread_tail;
    zc_thread_tail = &zc_muted_tail;
}

static void after_fork_in_parent(void)
{
    zc_load_after_fork_in_parent();
    zc_thread_tail = tail_before_fork;
}

/* With %p in the file's name, a child's first event starts a recording of its own, and no more. */
static void bequeath_recording(void)
{
    inherits = true;
    process = getpid();
    settings.listens = settings.dials = settings.waits_for_viewer = false;
    settings.credentials = (struct zc_credentials){0};
    zc_gate_set(ZC_GATE_UNSTARTED, true);
    zc_gate_set(ZC_GATE_STOPPED | ZC_GATE_UNWATCHED, false);
}

/* The child has the parent's memory as of some instant, but none of its other threads. */
static void after_fork(void)
{
    ZC_UNNOTICED;
    if (!(zc_gate_bits() & ZC_GATE_UNSTARTED))
        zc_gate_set(ZC_GATE_STOPPED, true);
    if (running && settings.files.follows_forks)
        bequeath_recording();
    pthread_mutex_init(&lock, NULL);
    running = false;
    zc_crash_watch(false);
    zc_loop_after_fork();
    zc_queues_after_fork();
    zc_intern_after_fork();
    zc_worker_after_fork();
    zc_parameters_after_fork();
    zc_memory_after_fork();
}

/* At load, before any thread can fork in the middle of a start or has been pinned to a core. */
__attribute__((constructor(101))) static void prepare_at_load(void)
{
    pthread_atfork(before_fork, after_fork_in_parent, after_fork);
    zc_note_allowed_cpus();
    zc_queues_init();
}

static int prepare(void)
{
    static bool chose_clock;
    if (!chose_clock)
        zc_gate_set(ZC_GATE_NO_COUNTER, !zc_counter_is_trusted());
    chose_clock = true;
    return zc_queues_init();
}

static struct zc_descriptor stderr_at_start;

/* Once the host has closed all descriptors, that number may be any file of its own. */
static bool stderr_is_safe(void)
{
    return !zc_bell_was_closed() || zc_descriptor_is_ours(stderr_at_start);
}

static int start(const struct zc_options *options, bool is_implicit)
{
    stderr_at_start = zc_descriptor_of(STDERR_FILENO);
    zc_diagnose_guard_stderr(stderr_is_safe);
    int error = inherits && is_implicit ? 0 : zc_settings_load(&settings, options);
    inherits = false;
    if (error)
        return error;
    error = prepare();
    struct zc_names *names = zc_intern_init();
    if (error || !names) {
        error = error ? error : -ENOMEM;
        zc_diagnose("cannot start: %s; not profiling", strerrordesc_np(-error));
        return error;
    }
    error = zc_loop_start(&settings, names);
    zc_crash_watch(!error && settings.reports_crashes);
    if (!error && (zc_gate_bits() & ZC_GATE_NO_COUNTER))
        zc_diagnose("the kernel does not vouch for the CPU's counter; using CLOCK_MONOTONIC, which "
                    "makes each event slower");
    return error;
}

enum change {
    START,
    START_IF_UNSTARTED,
    STOP,
    EXIT
};

static int change_state(enum change change, const struct zc_options *options)
{
    /* The call comes from within the profiler: from a diagnostic callback, or a traced malloc. */
    struct zc_tail *tail = zc_thread_tail;
    if (tail == &zc_muted_tail)
        return -EALREADY;

    ZC_UNNOTICED;
    zc_thread_tail = &zc_muted_tail;
    pthread_mutex_lock(&lock);
    int result = -EALREADY;
    if (change == START_IF_UNSTARTED && !inherits && zc_tracy_switch("TRACY_MANUAL_LIFETIME")) {
        zc_gate_set(ZC_GATE_STOPPED, !running);
    } else if (change == STOP || change == EXIT) {
        zc_gate_set(ZC_GATE_STOPPED, true);
        if (running)
            zc_loop_stop(change == EXIT);
        running = false;
        zc_crash_watch(false);
    } else if (!running && (change == START || (zc_gate_bits() & ZC_GATE_UNSTARTED))) {
        process = getpid();
        zc_race_point("starting");
        result = start(options, change == START_IF_UNSTARTED);
        running = result == 0;

        /* After a failure too, so that no event starts it in a way that was not asked for. */
        zc_gate_set(ZC_GATE_STOPPED, !running);
    }
    zc_gate_set(ZC_GATE_UNSTARTED, false);
    pthread_mutex_unlock(&lock);
    zc_thread_tail = tail;
    return result;
}

uint32_t zc_ensure_started(void)
{
    if (zc_gate_bits() & ZC_GATE_UNSTARTED)
        change_state(START_IF_UNSTARTED, NULL);

    /* Acquire: another thread may have started it, and we are about to use what that set up. */
    return __atomic_load_n(&zc_gate.bits, __ATOMIC_ACQUIRE);
}

int zc_start(const struct zc_options *options)
{
    int result = change_state(START, options);

    /* So that its overflow is caught even before this thread's first event. */
    struct zc_queue *queue =
        result == 0 && zc_crash_is_watching() ? zc_enter(ZC_EV_THREAD_NAME) : NULL;
    if (queue) {
        ZC_UNNOTICED;
        zc_crash_equip(queue);
        zc_leave(queue);
    }
    return result;
}

bool zc_is_stowaway(void)
{
    return process && process != getpid();
}

static void stop(enum change change)
{
    if (zc_is_stowaway())
        zc_gate_set(ZC_GATE_STOPPED, true);
    else
        change_state(change, NULL);
}

void zc_stop(void)
{
    stop(STOP);
}

/* After the host's own exit handlers and destructors, whose events are wanted too. */
__attribute__((destructor(101))) static void stop_at_exit(void)
{
    /* Without us, a thread that crashes before or during this would have ended the process. */
    zc_crash_await();
    stop(EXIT);
    zc_crash_await();
}

void zc_flush(void)
{
    ZC_UNNOTICED;
    zc_ensure_started();
    if (zc_thread_tail != &zc_muted_tail && !zc_is_stowaway())
        zc_loop_flush();
}

void zc_pause(void)
{
    zc_ensure_started();
    zc_gate_set(ZC_GATE_PAUSED, true);
    zc_sampler_heed_gate();
}

void zc_resume(void)
{
    zc_ensure_started();
    zc_gate_set(ZC_GATE_PAUSED, false);
    zc_sampler_heed_gate();
}

bool zc_is_connected(void)
{
    zc_ensure_started();
    return atomic_load_explicit(&zc_status.connected, memory_order_acquire);
}

int zc_port(void)
{
    zc_ensure_started();
    return atomic_load_explicit(&zc_status.port, memory_order_relaxed);
}

void zc_get_stats(struct zc_stats *stats)
{
    zc_ensure_started();
    struct zc_stats now = {
        .size = stats->size,
        .events = atomic_load_explicit(&zc_status.events, memory_order_relaxed),
        .drops = atomic_load_explicit(&zc_status.drops, memory_order_relaxed),
        .repairs = atomic_load_explicit(&zc_status.repairs, memory_order_relaxed),
        .bytes = atomic_load_explicit(&zc_status.bytes, memory_order_relaxed),
        .history_bytes = atomic_load_explicit(&zc_status.history_bytes, memory_order_relaxed),
    };
    memset(stats, 0, now.size);
    memcpy(stats, &now, zc_min(now.size, sizeof now));
}
