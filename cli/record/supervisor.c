/*
 * The processes are told to wait at their exit for a viewer, so that none is too brief to record.
 * Each is therefore dialled, even one that there is no file for.
 */
#include "cli/record/supervisor.h"

#include "cli/access.h"
#include "cli/record/guests.h"
#include "cli/record/launch.h"
#include "cli/record/listeners.h"
#include "cli/record/stranded.h"
#include "cli/signals.h"

#include <stdlib.h>
#include <sys/wait.h>

static const double SCAN_SECONDS = 0.01;

/* For one that does not wait: a zonecast program that ends at once listens for 30 ms. */
static const double REDIAL_SECONDS = 0.002;

/* How long the processes that the command leaves behind have to start their profilers. */
static const double GRACE_SECONDS = 1;

static const double STRANDED_SECONDS = 2;

static struct supervisor {
    const struct recorder_options *options;
    struct guests guests;
    struct listeners listeners;
    struct output first; /* Until a guest takes it. */
    bool has_room_for_more;
    bool has_found_any;
    bool is_ending; /* No more files are begun. */

    ev_child command; /* Active while it runs. */
    double command_end;
    ev_timer limit;
    ev_timer census;
} supervisor;

/* ---- Guests --------------------------------------------------------------------------------- */

static bool on_found(void *unused, const struct zc_address *address, uint64_t inode, pid_t tracy)
{
    (void)unused;
    if (supervisor.guests.count == GUESTS_MAX)
        return false;
    struct guest *guest = guests_add(&supervisor.guests);
    guest->listener = inode;
    guest->tracy = tracy;
    guest->recording.discards = guest->recording.link.names_only = supervisor.is_ending;
    supervisor.has_found_any |= inode != 0;
    link_open(&guest->recording.link, address, NULL, inode ? 0 : REDIAL_SECONDS);
    return true;
}

static bool on_opening(struct recording *recording)
{
    if (!supervisor.is_ending && supervisor.first.name) {
        recording->output = supervisor.first;
        supervisor.first.name = NULL;
        return true;
    }
    if (!supervisor.is_ending && supervisor.has_room_for_more)
        return guests_open_numbered(recording);
    if (!supervisor.is_ending)
        say("a further program is not recorded: that needs -o with the name of a file");
    recording->discards = true;
    return true;
}

static void on_started(struct recording *recording)
{
    const char *path = ((struct guest *)recording)->path;
    say("recording %s (pid %u)%s%s", recording_show_program(recording).text,
        (unsigned)recording->capture.decoder->process.pid, path ? " to " : "", path ? path : "");
    if (supervisor.options->seconds && !supervisor.is_ending)
        ev_timer_start(supervisor.guests.loop, &supervisor.limit);
}

/* One that takes viewers in turn would wait at its exit for the next, so it is kept company. */
static void let_go(struct guest *guest)
{
    struct link *link = &guest->recording.link;
    if (link->source->size && !link->on_demand)
        link_end(link);
    else if (link->on_demand && !ev_is_active(&supervisor.command))
        link_close(link);
}

/* One that has no file yet is not closed, since it has not had its viewer. */
static void end_all(void (*end)(struct link *link))
{
    supervisor.is_ending = true;
    ev_timer_stop(supervisor.guests.loop, &supervisor.limit);
    for (size_t i = 0; i < supervisor.guests.count; i++) {
        struct recording *recording = &supervisor.guests.all[i]->recording;
        if (recording->output.name)
            end(&recording->link);
        else
            recording->discards = true;
    }
}

/* Returns false if it is the command, and how that has died is not known yet. */
static bool dismiss(size_t index)
{
    const struct guest *guest = supervisor.guests.all[index];
    const struct link *link = &guest->recording.link;
    bool is_command =
        (pid_t)guest->recording.capture.decoder->process.pid == supervisor.command.pid;
    if (is_command && link->outcome == LINK_LOST && ev_is_active(&supervisor.command))
        return false;
    if (guest->recording.failed)
        end_all(link_end);
    if (link->on_demand && (link->was_asked_to_end || guest->recording.failed))
        listeners_forget(&supervisor.listeners, guest->listener);
    if (link->source->size && !link->on_demand)
        stranded_rule_out(guest->tracy ? guest->tracy : (pid_t)link->source->decoder->process.pid);

    int status = supervisor.command.rstatus;
    struct shown death = show("%s died of signal %d (%s)", supervisor.options->command[0],
                              WTERMSIG(status), strsignal(WTERMSIG(status)));
    guests_dismiss(&supervisor.guests, index,
                   is_command && WIFSIGNALED(status) ? death.text : NULL);
    return true;
}

/* A stream outlasts the command: more may be on its way, or from a process left behind. */
static void tend(struct guest *guest)
{
    struct link *link = &guest->recording.link;
    bool is_running = ev_is_active(&supervisor.command);
    if (guest->recording.discards)
        let_go(guest);
    if (!is_running && link->phase == LINK_DIALLING && link->dialer.interval)
        link_close(link);
    else if (!is_running)
        guests_doubt(&supervisor.guests, guest);
}

/* ---- The command ---------------------------------------------------------------------------- */

static bool may_find_more(struct ev_loop *loop)
{
    siginfo_t info;
    return ev_is_active(&supervisor.command) ||
           (!supervisor.is_ending && ev_now(loop) - supervisor.command_end < GRACE_SECONDS &&
            waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) == 0);
}

static void on_check(struct ev_loop *loop, ev_timer *timer, int events)
{
    (void)timer, (void)events;
    struct guests *guests = &supervisor.guests;
    listeners_scan(&supervisor.listeners);
    bool is_writing = false;
    for (size_t i = 0; i < guests->count;) {
        const struct recording *recording = &guests->all[i]->recording;
        tend(guests->all[i]);
        is_writing |= recording->output.name && recording->link.phase != LINK_CLOSED;
        if (recording->link.phase != LINK_CLOSED || !dismiss(i))
            i++;
    }

    /* A signal that would end the command waits for the files, so that they are whole. */
    if (ev_is_active(&supervisor.command))
        signals_pass_on(supervisor.command.pid, supervisor.is_ending && !is_writing);
    if (!guests->count && !may_find_more(loop))
        ev_break(loop, EVBREAK_ALL);
}

static void on_census(struct ev_loop *loop, ev_timer *timer, int events)
{
    (void)loop, (void)timer, (void)events;
    stranded_check(&supervisor.guests);
}

static void on_signal(void *loop, enum stop_request request)
{
    if (request != STOP_NOT_ASKED)
        end_all(request == STOP_AT_ONCE ? link_close : link_end);
    ev_feed_event(loop, &supervisor.guests.check, EV_TIMER);
}

static void on_limit(struct ev_loop *loop, ev_timer *timer, int events)
{
    (void)loop, (void)timer, (void)events;
    if (ev_is_active(&supervisor.command))
        say("the time is up; waiting for %s to end", supervisor.options->command[0]);
    end_all(link_end);
}

static void on_command_ended(struct ev_loop *loop, ev_child *command, int events)
{
    (void)events;
    ev_child_stop(loop, command);
    supervisor.command_end = ev_now(loop);
    ev_feed_event(loop, &supervisor.guests.check, EV_TIMER);
}

/* ---- Start and end -------------------------------------------------------------------------- */

/* Returns 0, or the exit status if the command could not be started. */
static int start(struct ev_loop *loop, const struct recorder_options *options)
{
    output_open(&supervisor.first, options->path, options->may_replace);
    supervisor.has_room_for_more = supervisor.first.created;
    signals_watch(loop, on_signal, loop, true);
    ev_timer_init(&supervisor.limit, on_limit, options->seconds, 0);
    ev_timer_init(&supervisor.census, on_census, STRANDED_SECONDS, STRANDED_SECONDS);
    ev_timer_init(&supervisor.guests.check, on_check, SCAN_SECONDS, SCAN_SECONDS);
    ev_timer_start(loop, &supervisor.guests.check);

    /* Under an emulator or in a sandbox there is one port, for whichever process is first. */
    struct zc_address address;
    if (!listeners_open(&supervisor.listeners, &address))
        launch_reserve(&address);
    pid_t pid;
    int status = launch(&pid, options->command, &address, strcmp(options->path, "-") == 0);
    if (status != 0)
        return status;
    if (address.port)
        on_found(NULL, &address, 0, 0);
    else
        ev_timer_start(loop, &supervisor.census);
    ev_child_init(&supervisor.command, on_command_ended, pid, 0);
    ev_child_start(loop, &supervisor.command);
    return 0;
}

int supervisor_run(const struct recorder_options *options)
{
    /* Only the default loop can watch a child. */
    struct ev_loop *loop = allocated(EV_DEFAULT);
    supervisor.options = options;
    supervisor.listeners.found = on_found;
    supervisor.guests = (struct guests){
        .loop = loop, .pattern = options->path, .opening = on_opening, .started = on_started};

    int status = start(loop, options);
    if (status == 0)
        ev_run(loop, 0);
    listeners_close(&supervisor.listeners);
    stranded_finish();
    if (supervisor.first.name)
        output_close(&supervisor.first);
    bool is_unseen = status == 0 && !supervisor.has_found_any && !supervisor.guests.files;
    if (is_unseen && WIFSIGNALED(supervisor.command.rstatus))
        say("%s died before it could be dialled", options->command[0]);
    else if (is_unseen)
        say("%s ended without opening its port; is it linked with zonecast or Tracy, and did it "
            "reach an instrumented line?",
            options->command[0]);
    if (!supervisor.guests.files)
        say("nothing was recorded");

    if (status == 0)
        status = launch_follow(supervisor.command.rstatus);
    return status == 0 && (!supervisor.guests.files || supervisor.guests.failed) ? EXIT_FAILURE
                                                                                 : status;
}
