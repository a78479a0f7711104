/* The host's own signal handlers. */
#include "../puppet.h"

#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

enum {
    HANDLER_STATUS = 42
};

static _Atomic int calls;

static void emit(int signal)
{
    (void)signal;
    calls++;
    zc_message("from the handler");
}

static void leave(int signal)
{
    (void)signal;
    exit(HANDLER_STATUS);
}

/* SIGNAL, and "emit" or "exit". */
static void handle(char **args)
{
    struct sigaction action = {.sa_handler = strcmp(args[1], "emit") == 0 ? emit : leave,
                               .sa_flags = SA_RESTART};
    sigaction((int)number(args[0]), &action, NULL);
}

static void handled(char **args)
{
    (void)args;
    reply(calls);
}

/* SIGNAL */
static void raise_signal(char **args)
{
    raise((int)number(args[0]));
}

/* SIGNAL. Blocks it on this thread. */
static void block(char **args)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, (int)number(args[0]));
    pthread_sigmask(SIG_BLOCK, &set, NULL);
}

/* SIGNAL. Waits for one that is blocked. */
static void accept_signal(char **args)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, (int)number(args[0]));
    reply(sigwaitinfo(&set, NULL));
}

/* SIGNALS. Makes zones until the handler of SIGALRM has run that often. Answers with how many. */
static void zones_under_fire(char **args)
{
    int64_t zones = 0;
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
    for (int enough = (int)number(args[0]); calls < enough; zones++) {
        ZC_ZONE("under fire");
    }
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    reply(zones);
}

static ssize_t run_instead_of_writing(void *command, const char *bytes, size_t size)
{
    (void)bytes;
    run_command(command);
    return (ssize_t)size;
}

/* COMMAND, which must not return. glibc holds its allocator's lock while it prints statistics. */
static void in_malloc(char **args)
{
    stderr = fopencookie(args, "w", (cookie_io_functions_t){.write = run_instead_of_writing});
    setvbuf(stderr, NULL, _IONBF, 0);
    malloc_stats();
}

const struct command signal_commands[] = {
    {"handle", handle},
    {"handled", handled},
    {"raise", raise_signal},
    {"block", block},
    {"accept_signal", accept_signal},
    {"zones_under_fire", zones_under_fire},
    {"in_malloc", in_malloc},
    {0},
};
