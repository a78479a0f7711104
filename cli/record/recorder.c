#include "cli/record/recorder.h"

#include "cli/record/recording.h"
#include "cli/signals.h"

#include <errno.h>
#include <stdlib.h>

static const double TICK_SECONDS = 0.1;

/* A program that ends at once listens for 30 ms. */
static const double REDIAL_SECONDS = 0.01;

enum {
    TICKS_BEFORE_DOUBT = 20
};

struct recorder {
    const struct recorder_options *options;
    struct ev_loop *loop;
    struct recording recording;

    ev_timer limit;
    ev_timer tick;
    unsigned greeting_ticks;
    int announced_error;
};

/* ---- While it runs -------------------------------------------------------------------------- */

static void on_started(struct recording *recording)
{
    struct recorder *recorder = recording->owner;
    say("recording %s (pid %u); Ctrl-C stops", recording_show_program(recording).text,
        (unsigned)recording->capture.decoder->process.pid);
    if (recorder->options->seconds)
        ev_timer_start(recorder->loop, &recorder->limit);
}

static void on_closed(void *recording)
{
    ev_break(((struct recording *)recording)->link.loop, EVBREAK_ALL);
}

static void on_signal(void *link, enum stop_request request)
{
    (request == STOP_AT_ONCE ? link_close : link_end)(link);
}

static void on_limit(struct ev_loop *loop, ev_timer *timer, int events)
{
    (void)loop, (void)events;
    struct recorder *recorder = timer->data;
    link_end(&recorder->recording.link);
}

static void announce_waiting(struct recorder *recorder)
{
    const struct link *link = &recorder->recording.link;
    int error = link->dialer.error;
    if (error == ECONNREFUSED && !recorder->announced_error)
        say("waiting for a program at %s", link->name);
    else if (error && !recorder->announced_error)
        say("waiting for a program at %s (%s)", link->name, strerror(error));
    recorder->announced_error = error;
}

static void on_tick(struct ev_loop *loop, ev_timer *timer, int events)
{
    (void)loop, (void)events;
    struct recorder *recorder = timer->data;
    enum link_phase phase = recorder->recording.link.phase;
    if (phase == LINK_GREETING && ++recorder->greeting_ticks == TICKS_BEFORE_DOUBT)
        say("%s does not answer; is it stopped, busy with another viewer, or without a "
            "profiler? Still waiting",
            recorder->recording.link.name);
    if (phase == LINK_DIALLING)
        announce_waiting(recorder);
    else if (recorder->recording.output.kept)
        show_progress("%s%s", phase == LINK_ENDING ? "Finishing: " : "",
                      recording_show_amount(&recorder->recording).text);
}

/* ---- Start and end -------------------------------------------------------------------------- */

int recorder_run(const struct recorder_options *options)
{
    struct recorder recorder = {.options = options, .loop = allocated(EV_DEFAULT)};
    struct recording *recording = &recorder.recording;
    *recording = (struct recording){.started = on_started, .owner = &recorder};
    recording_init(recording, recorder.loop, on_closed);
    link_open(&recording->link, &options->address, options->tls, REDIAL_SECONDS);
    output_open(&recording->output, options->path, options->may_replace);

    ev_timer_init(&recorder.limit, on_limit, options->seconds, 0);
    ev_timer_init(&recorder.tick, on_tick, TICK_SECONDS, TICK_SECONDS);
    recorder.limit.data = recorder.tick.data = &recorder;
    ev_timer_start(recorder.loop, &recorder.tick);
    signals_watch(recorder.loop, on_signal, &recording->link, false);
    ev_run(recorder.loop, 0);

    bool succeeded = recording_conclude(recording, NULL);
    if (!recording->output.kept)
        say("nothing was recorded");
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
