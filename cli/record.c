#include "cli/command.h"
#include "cli/recorder.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    OPTION_SECONDS = OPTION_LONG_ONLY
};

static double parse_seconds(const char *text)
{
    char *end;
    double seconds = strtod(text, &end);
    if (*end || !isfinite(seconds) || seconds <= 0)
        die_of_usage(&record_command, "--seconds takes a number above 0, not '%s'", text);
    return seconds;
}

static void parse_address(struct zc_address *address, const char *text)
{
    if (strchr(text, '/'))
        die_of_usage(&record_command, "%s is not HOST:PORT; to run a command, put -- before it",
                     text);
    const char *problem = zc_address_parse(address, text);
    if (problem || address->port == 0)
        die_of_usage(&record_command, "bad address %s: %s", text,
                     problem ? problem : "nothing can listen on port 0");
    if (address->port == ZC_PORT_UNSET)
        address->port = ZC_PORT_FIRST;
}

static int run(int argc, char **argv)
{
    struct recorder_options options = {0};

    /* getopt would not tell the words after "--" from an address. */
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--") == 0) {
            options.command = argv + i + 1;
            argc = i;
        }
    }
    for (int option; (option = next_option(&record_command, argc, argv)) != -1;) {
        if (option == 'o')
            options.path = optarg;
        else if (option == 'f')
            options.may_replace = true;
        else
            options.seconds = parse_seconds(optarg);
    }

    if (!options.path || !*options.path)
        die_of_usage(&record_command, "record needs -o FILE");
    if (options.command && !*options.command)
        die_of_usage(&record_command, "a command must follow --");
    if (argc - optind > (options.command ? 0 : 1))
        die_of_usage(&record_command, "record takes one HOST:PORT, or else -- and a command");
    parse_address(&options.address, optind < argc ? argv[optind] : "");
    return recorder_run(&options);
}

const struct command record_command = {
    .name = "record",
    .summary = "Record a running program, or start one and record it",
    .help = "Usage: zonecast record -o FILE [OPTION...] [HOST:PORT]\n"
            "       zonecast record -o FILE [OPTION...] -- COMMAND [ARGUMENT...]\n"
            "\n"
            "Waits for the program at HOST:PORT (default 127.0.0.1:8086), and records its\n"
            "history and then its events until it ends. Ctrl-C finishes the file and leaves\n"
            "the program running; a second Ctrl-C stops at once.\n"
            "\n"
            "With --, starts COMMAND and records it, passes signals on to it, and ends with\n"
            "its exit status.\n"
            "\n"
            "Options:\n"
            "  -o, --output FILE  Write to FILE, or to standard output for -\n"
            "  -f, --force        Replace FILE, once there is something to record\n"
            "      --seconds N    Finish the file N seconds after connecting\n"
            "  -h, --help         Show this help\n"
            "\n"
            "Example:\n"
            "  zonecast record -o game.zcast -- ./game --level 3\n"
            "  zonecast record -o - --seconds 5 127.0.0.1:8087 | zonecast report -\n",
    .short_options = ":ho:f",
    .long_options = (const struct option[]){{"output", required_argument, NULL, 'o'},
                                            {"force", no_argument, NULL, 'f'},
                                            {"seconds", required_argument, NULL, OPTION_SECONDS},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}},
    .run = run,
};
