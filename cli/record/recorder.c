#include "cli/record/recorder.h"

#include "cli/record/launch.h"
#include "cli/record/recording.h"
#include "cli/signals.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>

static const double TICK_SECONDS = 0.1;

/* A program that ends at once listens for 30 ms. One that we start gets the wider margin. */
static const double REDIAL_SECONDS = 0.01;
static const double COMMAND_REDIAL_SECONDS = 0.002;

enum {
    TICKS_BEFORE_DOUBT = 20
};

struct recorder {
    const struct recorder_options *options;
    struct ev_loop *loop;
    struct recording recording;

    ev_child command; /* Active while it runs. */
    ev_async signalled;
    ev_timer limit;
    ev_timer tick;
    unsigned greeting_ticks;
    int announced_error;
};

/* ---- While it runs -------------------------------------------------------------------------- */

static void on_started(struct recording *recording)
{
    struct recorder *recorder = recording->owner;
    say("recording %s (pid %u)%s", recording_show_program(recording).text,
        (unsigned)recording->capture.decoder->process.pid,
        recorder->options->command ? "" : "; Ctrl-C stops");
    if (recorder->options->seconds)
        ev_timer_start(recorder->loop, &recorder->limit);
}

/* A signal that would end the command waits for the recording's end, so that the file is whole. */
static void settle(struct recorder *recorder)
{
    bool closed = recorder->recording.link.phase == LINK_CLOSED;
    if (ev_is_active(&recorder->command))
        signals_pass_on(recorder->command.pid, closed);
    else if (closed)
        ev_break(recorder->loop, EVBREAK_ALL);
}

static void on_closed(void *recording)
{
    settle(((struct recording *)recording)->owner);
}

static void on_signal(struct ev_loop *loop, ev_async *watcher, int events)
{
    (void)loop, (void)events;
    struct recorder *recorder = watcher->data;
    enum stop_request request = signals_stop_request();
    if (request == STOP_IN_ORDER)
        link_end(&recorder->recording.link);
    else if (request == STOP_AT_ONCE)
        link_close(&recorder->recording.link);
    settle(recorder);
}

static void on_limit(struct ev_loop *loop, ev_timer *timer, int events)
{
    (void)loop, (void)events;
    struct recorder *recorder = timer->data;
    if (ev_is_active(&recorder->command) && recorder->recording.link.phase == LINK_STREAMING)
        say("the time is up; waiting for %s to end", recorder->options->command[0]);
    link_end(&recorder->recording.link);
}

/* A stream goes on to its end: more may be on its way, or come from a process left behind. */
static void on_command_ended(struct ev_loop *loop, ev_child *command, int events)
{
    (void)events;
    struct recorder *recorder = command->data;
    ev_child_stop(loop, command);
    if (recorder->recording.link.phase == LINK_DIALLING) {
        say("%s ended without opening its port; is it linked with zonecast, and did it reach an "
            "instrumented line?",
            recorder->options->command[0]);
        link_close(&recorder->recording.link);
    }
    settle(recorder);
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
        say("%s does not answer; is it stopped, or not a zonecast program? Still waiting",
            recorder->recording.link.name);

    /* A line that is redrawn would garble the command's output. */
    if (ev_is_active(&recorder->command))
        return;
    if (phase == LINK_DIALLING)
        announce_waiting(recorder);
    else if (recorder->recording.output.kept)
        show_progress("%s%s", phase == LINK_ENDING ? "Finishing: " : "",
                      recording_show_amount(&recorder->recording).text);
}

/* ---- Start and end -------------------------------------------------------------------------- */

/* Returns whether there is a recording and no error. */
static bool conclude(struct recorder *recorder)
{
    int status = recorder->command.rstatus;
    bool killed = recorder->options->command && WIFSIGNALED(status);
    struct shown death = {""};
    if (killed)
        death = show("%s died of signal %d (%s)", recorder->options->command[0], WTERMSIG(status),
                     strsignal(WTERMSIG(status)));
    bool succeeded = recording_conclude(&recorder->recording, killed ? death.text : NULL);
    if (!recorder->recording.output.kept)
        say("nothing was recorded");
    return succeeded;
}

/* Returns 0, or the exit status if the command could not be started. */
static int start(struct recorder *recorder)
{
    const struct recorder_options *options = recorder->options;
    struct zc_address address = options->address;
    if (options->command)
        launch_reserve(&address);
    link_open(&recorder->recording.link, &address, options->tls,
              options->command ? COMMAND_REDIAL_SECONDS : REDIAL_SECONDS);
    output_open(&recorder->recording.output, options->path, options->may_replace);

    ev_async_init(&recorder->signalled, on_signal);
    ev_timer_init(&recorder->limit, on_limit, options->seconds, 0);
    ev_timer_init(&recorder->tick, on_tick, TICK_SECONDS, TICK_SECONDS);
    recorder->signalled.data = recorder->limit.data = recorder->tick.data = recorder;
    ev_async_start(recorder->loop, &recorder->signalled);
    ev_timer_start(recorder->loop, &recorder->tick);
    signals_catch(recorder->loop, &recorder->signalled, options->command);
    if (!options->command)
        return 0;

    pid_t pid;
    int status = launch(&pid, options->command, recorder->recording.link.name,
                        strcmp(options->path, "-") == 0);
    if (status == 0) {
        ev_child_init(&recorder->command, on_command_ended, pid, 0);
        recorder->command.data = recorder;
        ev_child_start(recorder->loop, &recorder->command);
    }
    return status;
}

int recorder_run(const struct recorder_options *options)
{
    /* Only the default loop can watch a child. */
    struct recorder recorder = {.options = options, .loop = allocated(EV_DEFAULT)};
    recorder.recording = (struct recording){.started = on_started, .owner = &recorder};
    recording_init(&recorder.recording, recorder.loop, on_closed);

    int status = start(&recorder);
    if (status == 0)
        ev_run(recorder.loop, 0);
    link_close(&recorder.recording.link);
    bool succeeded = conclude(&recorder);

    if (status == 0 && options->command)
        status = launch_follow(recorder.command.rstatus);
    return status == 0 && !succeeded ? EXIT_FAILURE : status;
}
