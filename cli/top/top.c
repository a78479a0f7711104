#include "cli/access.h"
#include "cli/link.h"
#include "cli/top/screen.h"
#include "cli/top/terminal.h"

#include <curses.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

/* In seconds. */
static const double REDIAL_INTERVAL = 0.01;
static const double FIRST_UPDATE = 0.1;

enum {
    OPTION_SORT = OPTION_LONG_ONLY,
    OPTION_FILTER,
    OPTION_INTERVAL
};

static const int signal_numbers[] = {SIGWINCH, SIGINT, SIGTERM, SIGHUP, SIGQUIT};

struct top {
    struct ev_loop *loop;
    struct link link;
    struct controls controls;
    bool has_screen;
    bool has_said_why_not;

    ev_io keys;
    ev_timer updates;
    ev_signal signals[ZC_COUNT(signal_numbers)];

    struct model model;
    struct view view;
};

static const char *state_of(const struct top *top)
{
    if (top->controls.paused)
        return "paused";
    if (top->link.phase != LINK_CLOSED)
        return "live";
    return top->link.outcome == LINK_COMPLETE ? "ended" : "connection lost";
}

static void redraw(struct top *top)
{
    view_arrange(&top->view, top->controls.filter, top->controls.order);
    draw_screen(&top->view, &top->controls, top->link.name, state_of(top));
}

/* Until there is something to show, the terminal is left as it is, for messages to stay on. */
static void update(struct top *top)
{
    if (!top->has_screen && !top->link.source->decoder->time)
        return;
    if (!top->has_screen) {
        terminal_open();
        ev_io_start(top->loop, &top->keys);
        top->has_screen = true;
    }
    if (!top->controls.paused)
        view_update(&top->view, &top->model);
    redraw(top);
}

static void explain_waiting(struct top *top)
{
    int error = top->link.dialer.error;
    if (error == ECONNREFUSED)
        say("waiting for a program at %s", top->link.name);
    else
        say("waiting for a program at %s (%s)", top->link.name,
            error ? strerror(error) : "no answer yet");
    top->has_said_why_not = true;
}

static void on_update(struct ev_loop *loop, ev_timer *timer, int events)
{
    (void)loop, (void)events;
    struct top *top = timer->data;
    if (top->link.phase < LINK_STREAMING && !top->has_said_why_not)
        explain_waiting(top);
    update(top);
}

static void on_keys(struct ev_loop *loop, ev_io *keys, int events)
{
    (void)events;
    struct top *top = keys->data;
    bool quits = terminal_is_lost();
    for (int key; !quits && (key = getch()) != ERR;) {
        bool was_paused = top->controls.paused;
        enum action action = controls_press(&top->controls, &top->view, key);
        quits = action == ACTION_QUIT;
        if (action == ACTION_CLEAR)
            model_clear(&top->model);
        if (action == ACTION_CLEAR || (was_paused && !top->controls.paused))
            view_update(&top->view, &top->model);
        redraw(top);
    }
    if (quits)
        ev_break(loop, EVBREAK_ALL);
}

static void on_signal(struct ev_loop *loop, ev_signal *signal, int events)
{
    (void)events;
    struct top *top = signal->data;
    if (signal->signum != SIGWINCH) {
        ev_break(loop, EVBREAK_ALL);
    } else if (top->has_screen) {
        terminal_resize();
        redraw(top);
    }
}

static void take(void *top, const struct zc_event *event)
{
    model_take(&((struct top *)top)->model, event);
}

static void on_received(void *top, const uint8_t *frames, size_t size)
{
    (void)top, (void)frames, (void)size;
}

/* What a program that has gone last did stays on the screen. */
static void on_closed(void *context)
{
    struct top *top = context;
    if (top->link.outcome == LINK_STOPPED)
        return;
    if (top->link.outcome != LINK_FAILED)
        update(top);
    if (top->link.outcome == LINK_LOST && !top->has_screen)
        say("%s closed the connection before it sent anything", top->link.name);
    if (top->link.outcome == LINK_FAILED || !top->has_screen)
        ev_break(top->loop, EVBREAK_ALL);
}

static int watch(struct top *top, const struct zc_address *address, struct zc_tls *tls,
                 double interval)
{
    struct source *source = source_new((struct zc_sink){take, top});
    top->loop = allocated(EV_DEFAULT);
    top->model.profile.capture.decoder = source->decoder;
    top->link = (struct link){.loop = top->loop,
                              .source = source,
                              .names_only = true,
                              .received = on_received,
                              .closed = on_closed};
    link_open(&top->link, address, tls, REDIAL_INTERVAL);

    ev_io_init(&top->keys, on_keys, STDIN_FILENO, EV_READ);
    ev_timer_init(&top->updates, on_update, FIRST_UPDATE, interval);
    top->keys.data = top->updates.data = top;
    ev_timer_start(top->loop, &top->updates);
    for (size_t i = 0; i < ZC_COUNT(signal_numbers); i++) {
        ev_signal_init(&top->signals[i], on_signal, signal_numbers[i]);
        top->signals[i].data = top;
        ev_signal_start(top->loop, &top->signals[i]);
    }
    ev_run(top->loop, 0);
    for (size_t i = 0; i < ZC_COUNT(signal_numbers); i++)
        ev_signal_stop(top->loop, &top->signals[i]);

    terminal_close();
    link_close(&top->link);
    view_free(&top->view);
    model_free(&top->model);
    source_free(source);
    bool failed =
        top->link.outcome == LINK_FAILED || (top->link.outcome == LINK_LOST && !top->has_screen);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

static enum zone_column parse_column(const char *text)
{
    for (enum zone_column column = 0; column < ZONE_COLUMNS; column++) {
        if (strcasecmp(text, zone_column_names[column]) == 0)
            return column;
    }
    die_of_usage(&top_command,
                 "--sort takes name, self, total, rate, count, mean, p50, p99 or max, not '%s'",
                 text);
}

static int run(int argc, char **argv)
{
    struct controls controls = {.order.column = COLUMN_SELF};
    struct zc_credentials credentials = {0};
    double interval = 0.5;
    for (int option; (option = next_option(&top_command, argc, argv)) != -1;) {
        if (option == OPTION_SORT)
            controls.order.column = parse_column(optarg);
        else if (option == OPTION_INTERVAL)
            interval = (double)parse_time(&top_command, "--interval", optarg) / 1e9;
        else if (access_take_option(&credentials, option))
            continue;
        else if (!memccpy(controls.filter, optarg, '\0', sizeof controls.filter))
            die_of_usage(&top_command, "--filter takes at most 127 bytes");
    }
    if (interval < 0.01)
        die_of_usage(&top_command, "--interval takes 10ms or more");
    if (argc - optind > 1)
        die_of_usage(&top_command, "top takes one HOST:PORT");
    struct zc_address address =
        access_parse_remote(&top_command, optind < argc ? argv[optind] : "");
    terminal_check();

    struct zc_tls *tls = access_load(&top_command, &credentials);
    struct top *top = allocated(calloc(1, sizeof *top));
    top->controls = controls;
    int status = watch(top, &address, tls, interval);
    free(top);
    if (tls)
        tls->free(tls);
    return status;
}

const struct command top_command = {
    .name = "top",
    .summary = "Watch a running program in the terminal",
    .help = "Usage: zonecast top [OPTION...] [HOST:PORT]\n"
            "\n"
            "Waits for the program at HOST:PORT (default 127.0.0.1:8086), and shows its\n"
            "hottest zones, frame times, plots, counters, messages and losses as it runs.\n"
            "Self, Total and Per s cover the last few seconds; 100% is one busy thread.\n"
            "\n"
            "Keys:\n"
            "  s, Left, Right  Sort by another column    r    Reverse the order\n"
            "  /               Filter by name or file    Esc  Remove the filter\n"
            "  p, Space        Pause the screen          c    Clear the statistics\n"
            "  Tab             Go to the next pane       z    Give it the whole screen\n"
            "  Up, Down        Scroll it                 q    Quit\n"
            "\n"
            "Options:\n"
            "      --sort COLUMN    name, self (default), total, rate, count, mean, p50,\n"
            "                       p99 or max\n"
            "      --filter TEXT    Start with this filter\n"
            "      --interval TIME  Between updates; default 0.5s\n"
            "  -h, --help           Show this help\n"
            "\n" TLS_HELP "\n"
            "Example:\n"
            "  zonecast top --sort p99 127.0.0.1:8087\n",
    .short_options = ":h",
    .long_options = (const struct option[]){{"sort", required_argument, NULL, OPTION_SORT},
                                            {"filter", required_argument, NULL, OPTION_FILTER},
                                            {"interval", required_argument, NULL, OPTION_INTERVAL},
                                            TLS_OPTIONS,
                                            {"help", no_argument, NULL, 'h'},
                                            {0}},
    .run = run,
};
