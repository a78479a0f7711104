#include "cli/recorder.h"

#include "cli/capture.h"
#include "cli/launch.h"
#include "cli/link.h"
#include "cli/output.h"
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
    struct link link;
    struct capture capture;
    struct output output;
    bool failed;

    ev_child command; /* Active while it runs. */
    ev_async signalled;
    ev_timer limit;
    ev_timer tick;
    unsigned greeting_ticks;
    int announced_error;
};

static struct shown show_program(const struct recorder *recorder)
{
    return show_text(zc_text_of(recorder->capture.decoder->process.name));
}

static struct shown show_amount(const struct recorder *recorder)
{
    const struct capture *capture = &recorder->capture;
    return show("%s, %s, %s; %s", show_duration((double)capture_duration(capture)).text,
                show_counted(capture_events(capture), "event").text,
                show_bytes((double)recorder->output.size).text, capture_show_faults(capture).text);
}

/* ---- While it runs -------------------------------------------------------------------------- */

static void take(void *context, const struct zc_event *event)
{
    capture_take(&((struct recorder *)context)->capture, event);
}

static void announce_start(struct recorder *recorder)
{
    say("recording %s (pid %u)%s", show_program(recorder).text,
        (unsigned)recorder->capture.decoder->process.pid,
        recorder->options->command ? "" : "; Ctrl-C stops");
    if (recorder->options->seconds)
        ev_timer_start(recorder->loop, &recorder->limit);
}

static void on_received(void *context, const uint8_t *frames, size_t size)
{
    struct recorder *recorder = context;
    struct output *output = &recorder->output;
    recorder->failed = !output_write(output, frames, size);
    if (!output->kept && output->size > ZC_RECORDING_HEADER_SIZE) {
        recorder->failed = !output_keep(output);
        announce_start(recorder);
    }
    if (recorder->failed)
        link_close(&recorder->link);
}

/* A signal that would end the command waits for the recording's end, so that the file is whole. */
static void settle(struct recorder *recorder)
{
    bool closed = recorder->link.phase == LINK_CLOSED;
    if (ev_is_active(&recorder->command))
        signals_pass_on(recorder->command.pid, closed);
    else if (closed)
        ev_break(recorder->loop, EVBREAK_ALL);
}

static void on_closed(void *context)
{
    settle(context);
}

static void on_signal(struct ev_loop *loop, ev_async *watcher, int events)
{
    (void)loop, (void)events;
    struct recorder *recorder = watcher->data;
    enum stop_request request = signals_stop_request();
    if (request == STOP_IN_ORDER)
        link_end(&recorder->link);
    else if (request == STOP_AT_ONCE)
        link_close(&recorder->link);
    settle(recorder);
}

static void on_limit(struct ev_loop *loop, ev_timer *timer, int events)
{
    (void)loop, (void)events;
    struct recorder *recorder = timer->data;
    if (ev_is_active(&recorder->command) && recorder->link.phase == LINK_STREAMING)
        say("the time is up; waiting for %s to end", recorder->options->command[0]);
    link_end(&recorder->link);
}

/* A stream goes on to its end: more may be on its way, or come from a process left behind. */
static void on_command_ended(struct ev_loop *loop, ev_child *command, int events)
{
    (void)events;
    struct recorder *recorder = command->data;
    ev_child_stop(loop, command);
    if (recorder->link.phase == LINK_DIALLING) {
        say("%s ended without opening its port; is it linked with zonecast, and did it reach an "
            "instrumented line?",
            recorder->options->command[0]);
        link_close(&recorder->link);
    }
    settle(recorder);
}

static void announce_waiting(struct recorder *recorder)
{
    const struct link *link = &recorder->link;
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
    enum link_phase phase = recorder->link.phase;
    if (phase == LINK_GREETING && ++recorder->greeting_ticks == TICKS_BEFORE_DOUBT)
        say("%s does not answer; is it stopped, or not a zonecast program? Still waiting",
            recorder->link.name);

    /* A line that is redrawn would garble the command's output. */
    if (ev_is_active(&recorder->command))
        return;
    if (phase == LINK_DIALLING)
        announce_waiting(recorder);
    else if (recorder->output.kept)
        show_progress("%s%s", phase == LINK_ENDING ? "Finishing: " : "",
                      show_amount(recorder).text);
}

/* ---- Start and end -------------------------------------------------------------------------- */

static struct shown show_early_end(const struct recorder *recorder)
{
    int status = recorder->command.rstatus;
    if (recorder->link.outcome == LINK_SILENT)
        return show("%s did not answer the request to finish", show_program(recorder).text);
    if (recorder->link.outcome != LINK_LOST)
        return show("stopped before the orderly end");
    if (recorder->options->command && WIFSIGNALED(status))
        return show("%s died of signal %d (%s)", recorder->options->command[0], WTERMSIG(status),
                    strsignal(WTERMSIG(status)));
    return show("%s died, or the connection broke", show_program(recorder).text);
}

/* Returns whether there is a recording and no error. */
static bool conclude(struct recorder *recorder)
{
    const struct link *link = &recorder->link;
    struct output *output = &recorder->output;
    bool closed = output_close(output);
    if (!output->kept) {
        if (link->outcome == LINK_LOST)
            say("%s closed the connection before it sent anything", link->name);
        say("nothing was recorded");
        return false;
    }
    if (link->outcome != LINK_COMPLETE)
        say("%s; the recording is valid, but lacks the last moments",
            show_early_end(recorder).text);
    say("wrote %s: %s", output->name, show_amount(recorder).text);
    return closed && !recorder->failed && link->outcome != LINK_FAILED;
}

/* Returns 0, or the exit status if the command could not be started. */
static int start(struct recorder *recorder)
{
    const struct recorder_options *options = recorder->options;
    struct zc_address address = options->address;
    if (options->command)
        launch_reserve(&address);
    link_open(&recorder->link, &address,
              options->command ? COMMAND_REDIAL_SECONDS : REDIAL_SECONDS);
    output_open(&recorder->output, options->path, options->may_replace);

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
    int status =
        launch(&pid, options->command, recorder->link.name, strcmp(options->path, "-") == 0);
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
    struct source *source = source_new((struct zc_sink){take, &recorder});
    recorder.capture.decoder = source->decoder;
    recorder.link = (struct link){
        .loop = recorder.loop, .source = source, .received = on_received, .closed = on_closed};

    int status = start(&recorder);
    if (status == 0)
        ev_run(recorder.loop, 0);
    link_close(&recorder.link);
    bool succeeded = conclude(&recorder);
    source_free(source);

    if (status == 0 && options->command)
        status = launch_follow(recorder.command.rstatus);
    return status == 0 && !succeeded ? EXIT_FAILURE : status;
}
