/* Traps at the points of client/race.h. Only puppet-racing has a library that passes them. */
#include "../puppet.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    TRAPS_MAX = 8
};

enum state {
    ARMED,
    SPRUNG,
    RELEASED
};

/* Each catches one thread, once. */
static struct trap {
    char point[32];
    int signal; /* To raise there, or 0 to hold the thread. */
    _Atomic enum state state;
} traps[TRAPS_MAX];

static _Atomic int trap_count;

static void wait_while(struct trap *trap, enum state state)
{
    int saved = errno;
    while (trap->state == state)
        usleep(1000);
    errno = saved;
}

void zc_race_point(const char *name)
{
    for (struct trap *trap = traps, *end = traps + trap_count; trap < end; trap++) {
        if (trap->state != ARMED || *name != *trap->point || strcmp(name, trap->point) != 0 ||
            !atomic_compare_exchange_strong(&trap->state, &(enum state){ARMED}, SPRUNG))
            continue;
        if (trap->signal)
            raise(trap->signal);
        else
            wait_while(trap, SPRUNG);
        return;
    }
}

/* POINT [SIGNAL]. Answers with the trap's number. */
static void set_trap(char **args)
{
    struct trap *trap = &traps[trap_count];
    snprintf(trap->point, sizeof trap->point, "%s", args[0]);
    trap->signal = args[1] ? (int)number(args[1]) : 0;
    reply(trap_count++);
}

/* TRAP */
static void await_trap(char **args)
{
    wait_while(&traps[number(args[0])], ARMED);
}

/* TRAP */
static void release_trap(char **args)
{
    traps[number(args[0])].state = RELEASED;
}

/* TRAP. After long enough for another thread to run into the one that is held. */
static void release_soon(char **args)
{
    usleep(100000);
    release_trap(args);
}

const struct command race_commands[] = {
    {"trap", set_trap},
    {"await", await_trap},
    {"release", release_trap},
    {"release_soon", release_soon},
    {0},
};
