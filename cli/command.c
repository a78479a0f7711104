#include "cli/command.h"

#include "cli/show.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

static size_t progress_columns;

int next_option(const struct command *command, int argc, char **argv)
{
    int option = getopt_long(argc, argv, command->short_options, command->long_options, NULL);
    const char *word = argv[optind - 1];
    switch (option) {
    case 'h':
        fputs(command->help, stdout);
        flush_output();
        exit(EXIT_SUCCESS);
    case ':':
        die_of_usage(command, "%s needs a value", word);
    case '?':
        if (optopt && strncmp(word, "--", 2) != 0)
            die_of_usage(command, "unknown option -%c", optopt);
        die_of_usage(command, "unknown option %s", word);
    default:
        return option;
    }
}

const char *file_operand(const struct command *command, int argc, char **argv)
{
    if (argc - optind != 1)
        die_of_usage(command, "%s takes one recording, or - for standard input", command->name);
    return argv[optind];
}

double parse_seconds(const struct command *command, const char *text)
{
    char *end;
    double seconds = strtod(text, &end);
    if (*end || !isfinite(seconds) || seconds <= 0)
        die_of_usage(command, "--seconds takes a number above 0, not '%s'", text);
    return seconds;
}

uint64_t parse_time(const struct command *command, const char *option, const char *text)
{
    static const struct {
        const char *name;
        double nanoseconds;
    } units[] = {{"", 1e9},  {"ns", 1},   {"us", 1e3},   {"µs", 1e3}, {"ms", 1e6},
                 {"s", 1e9}, {"m", 6e10}, {"min", 6e10}, {"h", 36e11}};
    char *end;
    double number = strtod(text, &end);
    for (size_t i = 0; i < ZC_COUNT(units) && end != text; i++) {
        double time = number * units[i].nanoseconds;
        if (strcasecmp(end + (*end == ' '), units[i].name) == 0 && time >= 0 && time < 0x1p61)
            return (uint64_t)llround(time);
    }
    die_of_usage(command, "%s takes a time such as 90, 1.5s, 250ms or 2m, not '%s'", option, text);
}

static void say_list(const char *format, va_list arguments)
{
    /* In one write, since a recorded command may share the stream. */
    char line[8192];
    vsnprintf(line, sizeof line, format, arguments);
    clear_progress();
    fprintf(stderr, "zonecast: %s\n", line);
}

#define SAY_ARGUMENTS(format)        \
    do {                             \
        va_list arguments;           \
        va_start(arguments, format); \
        say_list(format, arguments); \
        va_end(arguments);           \
    } while (0)

void say(const char *format, ...)
{
    SAY_ARGUMENTS(format);
}

void die(const char *format, ...)
{
    SAY_ARGUMENTS(format);
    exit(EXIT_FAILURE);
}

void die_of_usage(const struct command *command, const char *format, ...)
{
    SAY_ARGUMENTS(format);
    fprintf(stderr, "Try 'zonecast %s%s--help'.\n", command ? command->name : "",
            command ? " " : "");
    exit(EXIT_USAGE);
}

void show_progress(const char *format, ...)
{
    if (!isatty(STDERR_FILENO))
        return;
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);

    /* A line that wrapped could not be replaced. Two columns are for the echo of Ctrl-C. */
    struct shown fitted = show_within(line, screen_columns(STDERR_FILENO) - 3);
    progress_columns = zc_max(progress_columns, columns_of(fitted.text));
    fprintf(stderr, "\r%s%*s", fitted.text, (int)(progress_columns - columns_of(fitted.text)), "");
}

void clear_progress(void)
{
    if (progress_columns)
        fprintf(stderr, "\r%*s\r", (int)progress_columns + 2, "");
    progress_columns = 0;
}

void flush_output(void)
{
    if (!ferror(stdout) && fflush(stdout) == 0)
        return;

    /* Where SIGPIPE is ignored, a reader that has seen enough is still not worth a message. */
    if (errno == EPIPE)
        exit(EXIT_FAILURE);
    die("cannot write to standard output: %s", strerror(errno));
}

static void write_output(void *unused, const void *bytes, size_t size)
{
    (void)unused;
    fwrite(bytes, 1, size, stdout);
    flush_output();
}

const struct zc_outlet standard_output = {write_output, NULL};

size_t screen_columns(int fd)
{
    const char *setting = getenv("COLUMNS");
    size_t columns = setting ? strtoul(setting, NULL, 10) : 0;
    struct winsize size;
    if (ioctl(fd, TIOCGWINSZ, &size) == 0 && size.ws_col)
        columns = size.ws_col;
    return columns ? zc_min(zc_max(columns, 40), 1000) : 120;
}
