/* The subcommands, and what they have in common: options, complaints and standard output. */
#ifndef ZC_CLI_COMMAND_H
#define ZC_CLI_COMMAND_H

#include "formats/outlet.h"

#include <getopt.h>
#include <stddef.h>
#include <stdint.h>

#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))

enum {
    EXIT_USAGE = 2,
    OPTION_LONG_ONLY = 256 /* The first value for options that have no letter. */
};

struct command {
    const char *name;
    const char *summary;
    const char *help;
    const char *short_options;         /* Starts with ":h". */
    const struct option *long_options; /* Has {"help", no_argument, NULL, 'h'}. */
    int (*run)(int argc, char **argv); /* argv[0] is the name. Returns the exit status. */
};

extern const struct command record_command, report_command, dump_command, serve_command;
extern const struct command export_command;
extern const struct command list_command, top_command, token_command, tunnel_command;

/* getopt_long() that answers --help and refuses a bad option by itself, and then exits. */
int next_option(const struct command *command, int argc, char **argv);

/* The one FILE that must follow the options. */
const char *file_operand(const struct command *command, int argc, char **argv);

/* The value of --seconds. */
double parse_seconds(const struct command *command, const char *text);

/* Nanoseconds, from a number with a unit from ns to h. Without one it is seconds. */
uint64_t parse_time(const struct command *command, const char *option, const char *text);

/* These write one line on standard error. `command` is null before there is one. */
void say(const char *format, ...) PRINTF_LIKE(1);
_Noreturn void die(const char *format, ...) PRINTF_LIKE(1);
_Noreturn void die_of_usage(const struct command *command, const char *format, ...) PRINTF_LIKE(2);

/* Shows a line that the next one replaces, if standard error is a terminal. */
void show_progress(const char *format, ...) PRINTF_LIKE(1);
void clear_progress(void);

/* Exits if anything could not be written. */
void flush_output(void);

/* Writes and flushes. */
extern const struct zc_outlet standard_output;

/* The columns of the terminal on `fd`; else $COLUMNS; else 120. */
size_t screen_columns(int fd);

/* Returns what an allocator returned, or exits if that is null. */
static inline void *allocated(void *memory)
{
    if (!memory)
        die("out of memory");
    return memory;
}

#endif
