#include "client/sampler/sampler.h"

#include "client/bell.h"
#include "client/clock.h"
#include "client/life.h"
#include "client/linux/system.h"
#include "client/sampler/events.h"
#include "client/sampler/feed.h"
#include "client/sampler/profile.h"
#include "client/tail.h"
#include "client/tracy/switches.h"
#include "client/unnoticed.h"

#include <zonecast/sampling.h>

enum {
    DEFAULT_HZ = 1000,
    PERIOD_MIN = 10000, /* The kernel's CPU clock goes no faster. */
    SECOND = 1000000000,

    /* In milliseconds. Timers need a look for new threads even when all is quiet. */
    ROUND_INTERVAL = 10,
    QUIET_TIMERS_INTERVAL = 50,
    LINGER = 1000, /* Opening perf events is slow, and a pause or a profile may be one of many. */
    FOREVER = INT32_MAX
};

enum source {
    NONE,
    PERF,
    TIMERS
};

/* Sequentially consistent: none of it is on a hot path. */
static struct control {
    _Atomic uint64_t period; /* 0 while the profiler is stopped, or if sampling is off. */
    _Atomic bool switches;
    _Atomic bool asked; /* By the user, who then gets samples always, and by any means. */
    _Atomic bool held;
    _Atomic bool watched;
    _Atomic int profiles;

    _Atomic bool capturing; /* Follows from those and the gate. */
    _Atomic uint64_t change_time;

    _Atomic uint32_t running;
    _Atomic bool asleep; /* Until it is woken. */
    _Atomic enum source source;
    _Atomic uint32_t wakes;
    _Atomic uint32_t wakes_served;
} control;

/* The thread's own. */
static struct work {
    uint64_t period;
    uint64_t last_wanted;
    int perf_error; /* These two are kept until samples are wanted anew. */
    int timers_error;
    bool was_capturing;
    struct zc_sampled_stack stack;
} work;

void zc_sampler_wake(void)
{
    control.wakes++;
    zc_wake_waiters(&control.wakes);
}

/* ---- The thread ----------------------------------------------------------------------------- */

void zc_sampler_take_sample(uint64_t time, uint32_t thread, const struct zc_copied_frame *frame)
{
    if (!zc_feed_is_open(time) && !control.profiles)
        return;
    zc_unwind_copy(&work.stack, frame);
    zc_feed_sample(time, thread, &work.stack);
    if (control.profiles)
        zc_profiles_take_sample(time, thread, &work.stack);
}

void zc_sampler_take_losses(uint64_t time, uint64_t count)
{
    zc_feed_losses(time, count);
    if (control.profiles)
        zc_profiles_take_losses(time, count);
}

static void close_source(void)
{
    if (control.source == PERF)
        zc_perf_close();
    if (control.source == TIMERS)
        zc_timers_close();
    control.source = NONE;
    zc_feed_forget_threads(zc_nanoseconds(CLOCK_MONOTONIC));
}

static void open_source(bool may_signal)
{
    if (!work.perf_error && !(work.perf_error = zc_perf_open(work.period, control.switches)))
        control.source = PERF;
    else if (may_signal && !work.timers_error && !(work.timers_error = zc_timers_open(work.period)))
        control.source = TIMERS;
    if (control.source != NONE)
        zc_unwind_begin_round();
}

static void choose_source(bool capturing, uint64_t period)
{
    uint64_t now = zc_nanoseconds(CLOCK_MONOTONIC);
    bool wanted = period && (capturing || control.profiles);
    bool may_signal = wanted && (control.asked || control.profiles);
    if (wanted)
        work.last_wanted = now;
    else
        work.perf_error = work.timers_error = 0;

    bool lingers = period == work.period && now - work.last_wanted < LINGER * 1000000ULL;
    if ((control.source == PERF && (!lingers || zc_events_have_ended())) ||
        (control.source == TIMERS && (!may_signal || !lingers || zc_timers_have_ended())))
        close_source();
    work.period = period;

    int failures = !!work.perf_error + !!work.timers_error;
    if (wanted && control.source == NONE)
        open_source(may_signal);
    bool is_news = !work.was_capturing || failures != !!work.perf_error + !!work.timers_error;
    if (capturing && control.source == NONE && is_news)
        zc_feed_notice(may_signal ? ZC_NOTICE_NO_TIMERS : ZC_NOTICE_NO_PERF,
                       (uint32_t)(may_signal ? -work.timers_error : -work.perf_error));
    work.was_capturing = capturing;
}

/* Returns how long to sleep afterwards. */
static int run_round(uint64_t period)
{
    bool capturing = control.capturing;
    zc_feed_set_open(capturing, control.change_time);
    if (control.source != NONE)
        zc_unwind_begin_round();
    bool found =
        control.source == PERF ? zc_perf_read() : control.source == TIMERS && zc_timers_read();
    zc_feed_end_round();
    choose_source(capturing && period, period);
    if (control.source == NONE)
        zc_bell_ring();

    if (found)
        return ROUND_INTERVAL;
    if (control.source == TIMERS)
        return QUIET_TIMERS_INTERVAL;
    return control.source == PERF && !capturing && !control.profiles ? LINGER : FOREVER;
}

static void *run(void *unused)
{
    (void)unused;
    zc_thread_tail = &zc_muted_tail;
    pthread_setname_np(pthread_self(), "zonecast-sample");
    zc_thread_is_sampler = true;
    for (uint64_t period = 1; period;) {
        uint32_t wakes = control.wakes;
        period = control.period;
        int interval = run_round(period);
        if (atomic_exchange(&control.wakes_served, wakes) != wakes)
            zc_wake_waiters(&control.wakes_served);

        /* Only now: whoever waited for that may be a constructor, which holds up any dlopen(). */
        if (control.source != NONE)
            zc_unwind_rules_require();
        control.asleep = interval == FOREVER;
        if (period)
            zc_wait_on(&control.wakes, wakes, interval);
        control.asleep = false;
    }
    control.running = false;
    zc_wake_waiters(&control.running);
    return NULL;
}

/* ---- Requests ------------------------------------------------------------------------------- */

static bool should_capture(void)
{
    return control.period && !control.held && (control.watched || control.asked) &&
           !(zc_gate_bits() & (ZC_GATE_PAUSED | ZC_GATE_UNWATCHED));
}

/* Whoever stores last has seen every change. Returns whether there was one. */
static bool update(void)
{
    bool changed = false;
    for (bool capturing; (capturing = should_capture()) != control.capturing; changed = true) {
        control.change_time = zc_nanoseconds(CLOCK_MONOTONIC);
        control.capturing = capturing;
    }
    if (changed)
        zc_sampler_wake();
    return changed;
}

void zc_sampler_heed_gate(void)
{
    ZC_UNNOTICED;
    if (update() && !control.running)
        zc_bell_ring();
}

/* The thread may need a lock that the caller holds, such as the loader's; so this can give up. */
static void await_round(void)
{
    const int naps = 50;
    zc_sampler_wake();
    uint32_t wakes = control.wakes;
    if (!control.running)
        zc_bell_ring();
    if (zc_thread_tail == &zc_muted_tail || zc_is_stowaway())
        return;
    for (int i = 0; i < naps && control.period;) {
        uint32_t served = control.wakes_served;
        if ((int32_t)(served - wakes) >= 0 ||
            !(control.running || control.capturing || control.profiles))
            return;
        zc_wait_on(&control.wakes_served, served, 100);
        i += served == control.wakes_served;
    }
}

/* If the caller is a constructor, the sampler's thread could load nothing until that returned. */
static void prepare_to_sample(void)
{
    zc_ensure_started();
    if (control.period && zc_thread_tail != &zc_muted_tail)
        zc_unwind_rules_load();
}

void zc_sampler_add_profile(void)
{
    prepare_to_sample();
    control.profiles++;
    await_round();
}

void zc_sampler_remove_profile(void)
{
    await_round();
    control.profiles--;
    if (control.source == TIMERS)
        await_round();
    else
        zc_sampler_wake();
}

uint64_t zc_sampler_period(void)
{
    return control.source == NONE ? 0 : control.period;
}

bool zc_sampling_begin(void)
{
    ZC_UNNOTICED;
    prepare_to_sample();
    control.asked = true;
    control.held = false;
    update();
    await_round();
    return control.period && (control.source != NONE || !control.capturing);
}

void zc_sampling_end(void)
{
    ZC_UNNOTICED;
    zc_ensure_started();
    control.held = true;
    update();
    await_round();
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are Tracy's. */

ZC_API int ___tracy_begin_sampling_profiling(void)
{
    return zc_sampling_begin();
}

ZC_API void ___tracy_end_sampling_profiling(void)
{
    zc_sampling_end();
}

/* NOLINTEND(bugprone-reserved-identifier) */

/* ---- The loop ------------------------------------------------------------------------------- */

void zc_sampler_start(const struct zc_settings *settings, struct zc_log *log)
{
    int hz = settings->sample_hz == ZC_SAMPLE_HZ_UNSET ? DEFAULT_HZ : settings->sample_hz;
    control.switches = settings->traces_switches;
    control.asked = settings->sample_hz > 0;
    control.held = zc_tracy_switch("TRACY_SAMPLING_PROFILER_MANUAL_START");
    control.watched = false;
    control.period = hz ? zc_max((uint64_t)(SECOND / hz), PERIOD_MIN) : 0;

    /* Even if there will be no samples: a viewer can be told this only as it connects. */
    if (hz)
        zc_log_add(log, (struct zc_event){.kind = ZC_EV_SAMPLING, .value = control.period});
}

void zc_sampler_attend(bool watched)
{
    if (!control.period)
        return;
    if (watched != control.watched)
        control.watched = watched;
    update();
    if (control.asleep && zc_perf_has_news())
        zc_sampler_wake();
    if (control.running || !(control.capturing || control.profiles))
        return;
    pthread_t thread;
    control.running = true;
    if (zc_thread_start(&thread, run, NULL) == 0)
        pthread_detach(thread);
    else
        control.running = false;
}

bool zc_sampler_deliver(struct zc_log *log)
{
    return zc_feed_deliver(log);
}

void zc_sampler_stop(struct zc_log *log)
{
    control.period = 0;
    update();
    zc_sampler_wake();
    if (control.running)
        zc_wait_on(&control.running, true, 1000);
    zc_feed_deliver(log);
    zc_feed_leave_log();
}

void zc_sampler_after_fork(void)
{
    control = (struct control){.profiles = control.profiles};
    work = (struct work){0};
    zc_perf_after_fork();
    zc_timers_after_fork();
    zc_feed_after_fork();
}
