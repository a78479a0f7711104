#include "cli/command.h"
#include "net/credentials.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int run(int argc, char **argv)
{
    if (next_option(&token_command, argc, argv) != -1 || optind < argc)
        die_of_usage(&token_command, "token takes no arguments");
    uint8_t token[ZC_TOKEN_SIZE];
    if (getentropy(token, sizeof token) != 0)
        die("cannot get random bytes: %s", strerror(errno));
    for (size_t i = 0; i < sizeof token; i++)
        printf("%02x", token[i]);
    putchar('\n');
    return EXIT_SUCCESS;
}

const struct command token_command = {
    .name = "token",
    .summary = "Print a new secret for TLS",
    .help = "Usage: zonecast token\n"
            "\n"
            "Prints 256 random bits as 64 hexadecimal digits. Save them in a file that only\n"
            "you can read. Name it in the program's ZONECAST_TOKEN_FILE, and a copy of it in\n"
            "the --token-file of the command that connects.\n"
            "\n"
            "Example:\n"
            "  (umask 077; zonecast token > game.token)\n",
    .short_options = ":h",
    .long_options = (const struct option[]){{"help", no_argument, NULL, 'h'}, {0}},
    .run = run,
};
