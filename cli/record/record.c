#include "cli/access.h"
#include "cli/record/collector.h"
#include "cli/record/supervisor.h"

enum {
    OPTION_SECONDS = OPTION_LONG_ONLY,
    OPTION_ACCEPT
};

static int run(int argc, char **argv)
{
    struct recorder_options options = {0};
    struct zc_credentials credentials = {0};
    const char *accept = NULL;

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
        else if (option == OPTION_ACCEPT)
            accept = optarg;
        else if (!access_take_option(&credentials, option))
            options.seconds = parse_seconds(&record_command, optarg);
    }

    if (!options.path || !*options.path)
        die_of_usage(&record_command, "record needs -o FILE");
    if (options.command && !*options.command)
        die_of_usage(&record_command, "a command must follow --");
    if (argc - optind + !!options.command + !!accept > 1)
        die_of_usage(&record_command,
                     "record takes one HOST:PORT, or else --accept or -- and a command");
    if (options.command && zc_credentials_given(&credentials))
        die_of_usage(&record_command, "a command is recorded on loopback, without TLS");
    if (accept && (options.may_replace || strcmp(options.path, "-") == 0))
        die_of_usage(
            &record_command,
            "--accept writes a new file for each program, so it takes neither --force nor -o -");

    const char *address = accept ? accept : optind < argc ? argv[optind] : "";
    if (strchr(address, '/'))
        die_of_usage(&record_command, "%s is not HOST:PORT; to run a command, put -- before it",
                     address);
    options.address = access_parse_remote(&record_command, address);
    options.tls = access_load(&record_command, &credentials);
    int status = (accept            ? collector_run
                  : options.command ? supervisor_run
                                    : recorder_run)(&options);
    if (options.tls)
        options.tls->free(options.tls);
    return status;
}

const struct command record_command = {
    .name = "record",
    .summary = "Record a running program, or start one and record it",
    .help = "Usage: zonecast record -o FILE [OPTION...] [HOST:PORT]\n"
            "       zonecast record -o FILE [OPTION...] -- COMMAND [ARGUMENT...]\n"
            "       zonecast record -o FILE [OPTION...] --accept HOST:PORT\n"
            "\n"
            "Waits for the program at HOST:PORT (default 127.0.0.1:8086), and records its\n"
            "history and then its events until it ends. Ctrl-C finishes the file and leaves\n"
            "the program running; a second Ctrl-C stops at once. The program may have\n"
            "zonecast, or Tracy's own client from 0.11.1 to 0.14.\n"
            "\n"
            "With --, starts COMMAND and records it, passes signals on to it, and ends with\n"
            "its exit status. Further instrumented processes that it starts get new files:\n"
            "beside run.zcast, run-1.zcast and on.\n"
            "\n"
            "With --accept, waits there for programs that have ZONECAST_CONNECT, until Ctrl-C\n"
            "or for --seconds. Each gets a new file: run.zcast stands for run-1.zcast and on.\n"
            "\n"
            "Options:\n"
            "  -o, --output FILE  Write to FILE, or to standard output for -\n"
            "  -f, --force        Replace FILE, once there is something to record\n"
            "      --seconds N    Finish the file N seconds after connecting\n"
            "  -h, --help         Show this help\n"
            "\n" TLS_HELP "\n"
            "Example:\n"
            "  zonecast record -o game.zcast -- ./game --level 3\n"
            "  zonecast record -o - --seconds 5 127.0.0.1:8087 | zonecast report -\n",
    .short_options = ":ho:f",
    .long_options = (const struct option[]){{"output", required_argument, NULL, 'o'},
                                            {"force", no_argument, NULL, 'f'},
                                            {"seconds", required_argument, NULL, OPTION_SECONDS},
                                            {"accept", required_argument, NULL, OPTION_ACCEPT},
                                            TLS_OPTIONS,
                                            {"help", no_argument, NULL, 'h'},
                                            {0}},
    .run = run,
};
