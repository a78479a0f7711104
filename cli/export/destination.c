#include "cli/export/target.h"

#include "cli/command.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static struct output output;
static const char *volatile unfinished;

static void discard(void)
{
    if (unfinished)
        unlink(unfinished); /* NOLINT(bugprone-signal-handler,cert-sig30-c): it is safe. */
}

static void discard_and_die(int number)
{
    discard();
    raise(number);
}

void destination_guard(void)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
    atexit(discard);
    struct sigaction action = {.sa_handler = discard_and_die, .sa_flags = SA_RESETHAND};
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) {
        struct sigaction old;
        if (sigaction(fatal[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(fatal[i], &action, NULL);
    }
}

static void write_or_exit(void *context, const void *bytes, size_t size)
{
    if (!output_write(context, bytes, size))
        exit(EXIT_FAILURE);
}

struct zc_outlet destination_open(const char *path, bool force, enum output_content content)
{
    output_open_for(&output, path, force, content);
    unfinished = output.created;
    return (struct zc_outlet){write_or_exit, &output};
}

void destination_close(void)
{
    if (!output_keep(&output))
        exit(EXIT_FAILURE);
    unfinished = NULL;
    if (!output_close(&output))
        exit(EXIT_FAILURE);
}
