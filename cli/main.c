#include "cli/command.h"
#include "protocol/bytes.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

static const struct command *const commands[] = {&record_command, &report_command, &dump_command,
                                                 &export_command, &serve_command,  &top_command,
                                                 &list_command,   &token_command,  &tunnel_command};

static void print_help(void)
{
    puts("Usage: zonecast COMMAND [ARGUMENT...]\n"
         "\n"
         "Records programs that are instrumented with zonecast, and reads the recordings.\n"
         "\n"
         "Commands:");
    for (size_t i = 0; i < ZC_COUNT(commands); i++)
        printf("  %-8s %s\n", commands[i]->name, commands[i]->summary);
    puts("\n"
         "Options:\n"
         "  -h, --help     Show this help, or after a command, that command's\n"
         "      --version  Show the version\n"
         "\n"
         "Example:\n"
         "  zonecast record -o game.zcast -- ./game\n"
         "  zonecast report game.zcast");
}

static int run(int argc, char **argv)
{
    if (argc < 1)
        die_of_usage(NULL, "a command is needed");
    for (size_t i = 0; i < ZC_COUNT(commands); i++) {
        if (strcmp(argv[0], commands[i]->name) == 0)
            return commands[i]->run(argc, argv);
    }
    if (strcmp(argv[0], "--help") == 0 || strcmp(argv[0], "-h") == 0)
        print_help();
    else if (strcmp(argv[0], "--version") == 0)
        puts("zonecast " ZC_VERSION);
    else
        die_of_usage(NULL, "unknown %s %s", argv[0][0] == '-' ? "option" : "command", argv[0]);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    /* A recording's text is UTF-8 whatever the user's locale is. */
    setlocale(LC_CTYPE, "C.UTF-8");

    int status = run(argc - 1, argv + 1);
    flush_output();
    return status;
}
