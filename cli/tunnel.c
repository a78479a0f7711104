#include "cli/access.h"
#include "cli/relay.h"
#include "cli/signals.h"
#include "net/dial.h"
#include "net/peer.h"

#include <errno.h>
#include <stdlib.h>

static const double REDIAL_SECONDS = 0.01;

enum {
    OPTION_LISTEN = OPTION_LONG_ONLY,
    OPTION_ACCEPT,

    WAITING_MAX = 64,
    RELAYS_MAX = 64
};

/* Streams that have no partner yet, the oldest first. */
struct line {
    size_t count;
    struct zc_stream *streams[WAITING_MAX];
};

static struct tunnel {
    struct zc_acceptor for_viewers;
    struct zc_acceptor for_programs; /* With --accept; else there is the dialer. */
    struct zc_dialer dialer;
    struct zc_address target;
    bool is_dialling;
    struct line viewers;
    struct line programs;
    size_t relays;
} tunnel;

static struct zc_stream *take_out(struct line *line, struct zc_stream *stream)
{
    size_t i = 0;
    while (line->streams[i] != stream)
        i++;
    for (line->count--; i < line->count; i++)
        line->streams[i] = line->streams[i + 1];
    return stream;
}

static struct zc_stream *take_first(struct line *line)
{
    return take_out(line, line->streams[0]);
}

static void on_relay_closed(void *unused);

static void make_pairs(void)
{
    /* A waiting viewer's hello stays unread, so only the kernel can tell that it has given up. */
    for (size_t i = tunnel.viewers.count; i-- > 0;) {
        if (zc_peer_has_left(tunnel.viewers.streams[i]->socket))
            zc_stream_close(take_out(&tunnel.viewers, tunnel.viewers.streams[i]));
    }
    while (tunnel.viewers.count && tunnel.programs.count && tunnel.relays < RELAYS_MAX) {
        say("joining a viewer to %s", tunnel.programs.streams[0]->peer);
        relay_start(take_first(&tunnel.viewers), take_first(&tunnel.programs), on_relay_closed,
                    NULL);
        tunnel.relays++;
    }
    bool wanted = tunnel.dialer.addresses && tunnel.viewers.count && !tunnel.programs.count;
    if (wanted != tunnel.is_dialling)
        (wanted ? zc_dialer_start : zc_dialer_stop)(&tunnel.dialer);
    tunnel.is_dialling = wanted;
}

static void on_relay_closed(void *unused)
{
    (void)unused;
    tunnel.relays--;
    make_pairs();
}

/* A program says nothing before it is spoken to, so this is its end. */
static void on_waiting_program(void *unused, struct zc_stream *stream, int events)
{
    (void)unused, (void)events;
    if (zc_stream_read(stream, &(char){0}, 1) == -EAGAIN)
        return;
    if (*stream->problem || !tunnel.dialer.addresses)
        access_complain(NULL, show("%s has left before a viewer came%s%s", stream->peer,
                                   *stream->problem ? ": " : "", stream->problem)
                                  .text);
    zc_stream_close(take_out(&tunnel.programs, stream));
    make_pairs();
}

static void wait_in(struct line *line, struct zc_stream *stream)
{
    if (line->count == WAITING_MAX)
        zc_stream_close(take_first(line));
    line->streams[line->count++] = stream;
    make_pairs();
}

static void on_viewer(void *unused, struct zc_stream *stream)
{
    (void)unused;
    wait_in(&tunnel.viewers, stream);
}

static void on_program(void *unused, struct zc_stream *stream)
{
    (void)unused;
    if (!tunnel.viewers.count)
        access_complain(NULL, show("a program at %s waits for a viewer", stream->peer).text);
    stream->ready = on_waiting_program;
    zc_stream_await(stream, EV_READ);
    wait_in(&tunnel.programs, stream);
}

static void on_dialled(void *unused, struct zc_stream *stream, const char *problem)
{
    tunnel.is_dialling = false;
    if (stream) {
        on_program(unused, stream);
        return;
    }
    access_complain(
        NULL, show("cannot connect to %s: %s", show_address(&tunnel.target).text, problem).text);
    zc_stream_close(take_first(&tunnel.viewers));
    make_pairs();
}

static void on_check(struct ev_loop *loop, ev_timer *timer, int events)
{
    (void)loop, (void)timer, (void)events;
    static bool was_waiting;
    make_pairs();
    bool waiting = tunnel.is_dialling && tunnel.dialer.error;
    if (waiting && !was_waiting)
        say("waiting for a program at %s (%s)", show_address(&tunnel.target).text,
            strerror(tunnel.dialer.error));
    was_waiting = waiting;
}

static void serve(struct zc_tls *tls, const char *listen, const char *accept, const char *target)
{
    struct ev_loop *loop = allocated(EV_DEFAULT);
    struct zc_address own = access_parse_local(&tunnel_command, listen);
    signals_watch(loop, NULL, NULL, false);

    tunnel.for_programs = (struct zc_acceptor){.loop = loop, .tls = tls, .admitted = on_program};
    if (accept) {
        access_listen(&tunnel.for_programs, access_parse_remote(&tunnel_command, accept),
                      "program");
    } else {
        tunnel.target = access_parse_remote(&tunnel_command, target);
        tunnel.dialer = (struct zc_dialer){
            .loop = loop,
            .host = tunnel.target.host,
            .addresses = access_find(&tunnel.target),
            .tls = tls,
            .interval = REDIAL_SECONDS,
            .done = on_dialled,
        };
    }
    tunnel.for_viewers = (struct zc_acceptor){.loop = loop, .admitted = on_viewer};
    access_listen(&tunnel.for_viewers, own, "viewer");

    static ev_timer check;
    ev_timer_init(&check, on_check, 1, 1);
    ev_timer_start(loop, &check);
    ev_run(loop, 0);
}

static int run(int argc, char **argv)
{
    struct zc_credentials credentials = {0};
    const char *listen = "";
    const char *accept = NULL;
    for (int option; (option = next_option(&tunnel_command, argc, argv)) != -1;) {
        if (!access_take_option(&credentials, option))
            *(option == OPTION_LISTEN ? &listen : &accept) = optarg;
    }
    if (argc - optind != (accept ? 0 : 1))
        die_of_usage(&tunnel_command, "tunnel takes one HOST:PORT, or else --accept");
    if (!accept && !zc_credentials_given(&credentials))
        die_of_usage(&tunnel_command, "tunnel needs --token-file or certificates; without TLS, a "
                                      "viewer can dial the program by itself");
    serve(access_load(&tunnel_command, &credentials), listen, accept, argv[optind]);
    return EXIT_SUCCESS;
}

const struct command tunnel_command = {
    .name = "tunnel",
    .summary = "Lead Tracy's viewer to a program that has TLS or dials out",
    .help = "Usage: zonecast tunnel [OPTION...] HOST:PORT\n"
            "       zonecast tunnel [OPTION...] --accept HOST:PORT\n"
            "\n"
            "Opens a loopback port for your own user's viewers, and joins each of them to the\n"
            "program at HOST:PORT over TLS. It runs until Ctrl-C.\n"
            "\n"
            "With --accept, it waits there for programs that have ZONECAST_CONNECT, and gives\n"
            "each viewer the program that has waited longest.\n"
            "\n"
            "Options:\n"
            "      --listen HOST:PORT  For viewers; by default the first free one from\n"
            "                          127.0.0.1:8086\n"
            "      --accept HOST:PORT  For programs\n"
            "  -h, --help              Show this help\n"
            "\n" TLS_HELP "\n"
            "Example:\n"
            "  zonecast tunnel --token-file game.token devkit:8086 &\n"
            "  tracy-profiler -a 127.0.0.1\n",
    .short_options = ":h",
    .long_options = (const struct option[]){{"listen", required_argument, NULL, OPTION_LISTEN},
                                            {"accept", required_argument, NULL, OPTION_ACCEPT},
                                            TLS_OPTIONS,
                                            {"help", no_argument, NULL, 'h'},
                                            {0}},
    .run = run,
};
