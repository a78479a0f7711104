#include "cli/access.h"
#include "cli/serve/player.h"
#include "cli/serve/symbols.h"
#include "cli/signals.h"

#include <stdlib.h>

enum {
    OPTION_LISTEN = OPTION_LONG_ONLY,
    OPTION_FROM,
    OPTION_ONCE,

    PLAYERS_MAX = 16
};

static struct server {
    struct zc_acceptor acceptor;
    struct programme programme;
    size_t players;
    bool once;
    size_t departures;
    bool has_served_the_first;
} server;

static void on_viewer(void *unused, struct zc_stream *stream)
{
    (void)unused;
    if (server.players == PLAYERS_MAX) {
        access_complain(NULL, show("refused a viewer: %d are attached already", PLAYERS_MAX).text);
        zc_stream_close(stream);
        return;
    }
    server.players++;
    player_start(&server.programme, stream);
}

static void on_ended(const struct zc_connection *connection, bool whole)
{
    const struct zc_session *session = &connection->session;
    server.players--;
    if (session->outcome == ZC_OUTCOME_UNKNOWN_PROTOCOL)
        access_complain(NULL, show("refused a viewer of protocol %u; this zonecast speaks %s",
                                   session->protocol, ZC_DIALECTS_SPOKEN)
                                  .text);
    if (!session->speaker)
        return;

    const char *peer = connection->stream->peer;
    if (whole)
        say("the viewer at %s has had the whole recording", peer);
    else if (session->speaker->exhausted)
        say("the viewer at %s has had all the hours that it can show; --from plays the rest", peer);
    else if (!connection->dead)
        say("stopped while the viewer at %s was attached", peer);
    else
        say("the viewer at %s has left before the end%s", peer,
            session->outcome == ZC_OUTCOME_NO_MEMORY ? ": out of memory" : "");
    if (!server.departures++)
        server.has_served_the_first = whole;
    if (server.once)
        ev_break(server.acceptor.loop, EVBREAK_ALL);
}

static void serve(struct zc_tls *tls, struct zc_address address)
{
    struct ev_loop *loop = allocated(EV_DEFAULT);
    signals_watch(loop, NULL, NULL, false);

    server.acceptor = (struct zc_acceptor){.loop = loop, .tls = tls, .admitted = on_viewer};
    access_listen(&server.acceptor, address, "viewer");
    ev_run(loop, 0);
    players_stop();
    zc_acceptor_close(&server.acceptor);
}

static uint64_t starting_time(const struct survey *survey, uint64_t from, const char *text)
{
    const struct zc_decoder *decoder = survey->source->decoder;
    uint64_t length = decoder->time - zc_min(decoder->time, decoder->process.start);
    if (from > length)
        die("--from %s is past the end of the recording, at %s", text,
            show_duration((double)length).text);
    return from ? decoder->process.start + from : 0;
}

static int run(int argc, char **argv)
{
    struct zc_credentials credentials = {0};
    const char *listen = "";
    const char *from_text = "0";
    for (int option; (option = next_option(&serve_command, argc, argv)) != -1;) {
        if (option == OPTION_ONCE)
            server.once = true;
        else if (!access_take_option(&credentials, option))
            *(option == OPTION_LISTEN ? &listen : &from_text) = optarg;
    }
    const char *path = file_operand(&serve_command, argc, argv);
    uint64_t from = parse_time(&serve_command, "--from", from_text);
    struct zc_address address = access_parse_local(&serve_command, listen);
    struct zc_tls *tls = access_load(&serve_command, &credentials);

    static struct survey survey;
    survey_load(&survey, path);
    int status = source_verdict(survey.source, path);
    server.programme = (struct programme){&survey, symbols_resolver(survey.source),
                                          starting_time(&survey, from, from_text), on_ended};
    serve(tls, address);
    survey_free(&survey);
    return server.once && !server.has_served_the_first ? EXIT_FAILURE : status;
}

const struct command serve_command = {
    .name = "serve",
    .summary = "Play a recording to Tracy's viewer",
    .help = "Usage: zonecast serve [OPTION...] FILE\n"
            "\n"
            "Plays a recording, an FXT trace or a .cpuprofile to each viewer that connects, of\n"
            "any version from Tracy 0.11.1 to 0.14, and answers its queries. It runs until\n"
            "Ctrl-C. A FILE of - is standard input.\n"
            "\n"
            "Options:\n"
            "      --listen HOST:PORT  By default the first free one from 127.0.0.1:8086\n"
            "      --from TIME         Start this long after the program did: 90, 1.5s, 2m\n"
            "      --once              Exit when the first viewer has left\n"
            "  -h, --help              Show this help\n"
            "\n" TLS_HELP "\n"
            "Example:\n"
            "  zonecast serve game.zcast & tracy-profiler -a 127.0.0.1\n"
            "  zonecast serve --once game.zcast & tracy-capture -o game.tracy\n",
    .short_options = ":h",
    .long_options = (const struct option[]){{"listen", required_argument, NULL, OPTION_LISTEN},
                                            {"from", required_argument, NULL, OPTION_FROM},
                                            {"once", no_argument, NULL, OPTION_ONCE},
                                            TLS_OPTIONS,
                                            {"help", no_argument, NULL, 'h'},
                                            {0}},
    .run = run,
};
