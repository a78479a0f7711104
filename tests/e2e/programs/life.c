/* Commands for the life cycle of the profiler, and of the process around it. */
#include "puppet.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static void write_diagnostic(void *prefix, const char *line)
{
    fprintf(stderr, "%s%s\n", (const char *)prefix, line);
}

/* Any of listen=, history=, spill=, file=, "callback", and "newer" or "newer_unused". */
static void start(char **args)
{
    struct {
        struct zc_options options;
        const char *from_the_future;
    } all = {.options.size = sizeof all.options};

    for (char **arg = args; *arg; arg++) {
        const char *key = strsep(arg, "=");
        if (strcmp(key, "listen") == 0) {
            all.options.listen = *arg;
        } else if (strcmp(key, "history") == 0) {
            all.options.history = *arg;
        } else if (strcmp(key, "spill") == 0) {
            all.options.spill = *arg;
        } else if (strcmp(key, "file") == 0) {
            all.options.file = *arg;
        } else if (strcmp(key, "callback") == 0) {
            all.options.diagnostic = write_diagnostic;
            all.options.context = "callback: ";
        } else {
            all.options.size = sizeof all;
            all.from_the_future = strcmp(key, "newer") == 0 ? "set" : NULL;
        }
    }
    reply(zc_start(&all.options));
}

static void start_without_options(char **args)
{
    (void)args;
    reply(zc_start(NULL));
}

static void stop(char **args)
{
    (void)args;
    zc_stop();
}

static void flush(char **args)
{
    (void)args;
    zc_flush();
}

static void flush_and_die(char **args)
{
    flush(args);
    raise(SIGKILL);
}

/* PATH SECONDS. For these three, an empty name is a null one. */
static void save(char **args)
{
    reply(zc_save(*args[0] ? args[0] : NULL, strtod(args[1], NULL)));
}

/* NAME SECONDS */
static void save_on_slow_frame(char **args)
{
    reply(zc_save_on_slow_frame(*args[0] ? args[0] : NULL, strtod(args[1], NULL)));
}

static void save_on_slow_zone(char **args)
{
    reply(zc_save_on_slow_zone(*args[0] ? args[0] : NULL, strtod(args[1], NULL)));
}

static void save_in_handler(int signal)
{
    (void)signal;
    zc_save(NULL, 0); /* NOLINT(bugprone-signal-handler,cert-sig30-c) */
}

static void save_on_sigusr1(char **args)
{
    (void)args;
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = save_in_handler, .sa_flags = SA_RESTART},
              NULL);
}

static void pause_recording(char **args)
{
    (void)args;
    zc_pause();
}

static void resume(char **args)
{
    (void)args;
    zc_resume();
}

static void is_connected(char **args)
{
    (void)args;
    reply(zc_is_connected());
}

static void port(char **args)
{
    (void)args;
    reply(zc_port());
}

static void stats(char **args)
{
    (void)args;
    struct zc_stats totals = {.size = sizeof totals};
    zc_get_stats(&totals);
    reply((int64_t)totals.events);
    reply((int64_t)totals.drops);
    reply((int64_t)totals.repairs);
    reply((int64_t)totals.bytes);
    reply((int64_t)totals.history_bytes);
}

/* Runs commands that are separated by ";". */
static void in_turn(char **words)
{
    while (*words) {
        char **end = words;
        while (*end && strcmp(*end, ";") != 0)
            end++;
        char **next = *end ? end + 1 : end;
        *end = NULL;
        run_command(words);
        words = next;
    }
}

static void run_in_turn(int index, void *words)
{
    (void)index;
    in_turn(words);
}

static void in_thread(char **args)
{
    run_threads(1, run_in_turn, args);
}

/* The child runs the commands and calls exit(). Answers with their answers and its wait status. */
static void in_child(char **args)
{
    int status;
    pid_t child = fork();
    if (child == 0) {
        in_turn(args);
        exit(0);
    }
    if (child < 0 || waitpid(child, &status, 0) < 0)
        die("fork", strerror(errno));
    reply(status);
}

static void become_user(char **args)
{
    /* LeakSanitizer cannot inspect a process that is not dumpable. */
    if (setuid((uid_t)number(args[0])) != 0 || prctl(PR_SET_DUMPABLE, 1) != 0)
        die("setuid", strerror(errno));
}

static void exit_with(char **args)
{
    exit((int)number(args[0]));
}

static void exit_main_thread(char **args)
{
    (void)args;
    pthread_exit(NULL);
}

const struct command life_commands[] = {
    {"start", start},
    {"start_without_options", start_without_options},
    {"stop", stop},
    {"flush", flush},
    {"flush_and_die", flush_and_die},
    {"save", save},
    {"save_on_slow_frame", save_on_slow_frame},
    {"save_on_slow_zone", save_on_slow_zone},
    {"save_on_sigusr1", save_on_sigusr1},
    {"pause", pause_recording},
    {"resume", resume},
    {"is_connected", is_connected},
    {"port", port},
    {"stats", stats},
    {"in_thread", in_thread},
    {"in_child", in_child},
    {"become_user", become_user},
    {"exit", exit_with},
    {"pthread_exit", exit_main_thread},
    {0},
};
