/* One command for each call on a bare lock, of which there are two: "plain" and "shareable". */
#include "puppet.h"

#include <string.h>

static struct zc_lock plain = ZC_LOCK_INIT("plain");
static struct zc_lock shareable = ZC_SHARED_LOCK_INIT("shareable");

static struct zc_lock *lock_of(const char *name)
{
    return strcmp(name, plain.name) == 0 ? &plain : &shareable;
}

/* LOCK STEP... */
static void lock(char **args)
{
    static const struct {
        const char *name;
        void (*call)(struct zc_lock *lock);
    } steps[] = {
        {"wait", zc_lock_wait},
        {"obtain", zc_lock_obtain},
        {"release", zc_lock_release},
        {"wait shared", zc_lock_wait_shared},
        {"obtain shared", zc_lock_obtain_shared},
        {"release shared", zc_lock_release_shared},
        {"destroy", zc_lock_destroy},
    };
    for (char **step = args + 1; *step; step++) {
        size_t i = 0;
        while (strcmp(steps[i].name, *step) != 0)
            if (++i == sizeof steps / sizeof *steps)
                die("no such step", *step);
        steps[i].call(lock_of(args[0]));
    }
}

/* LOCK NAME */
static void lock_name(char **args)
{
    zc_lock_name(lock_of(args[0]), args[1]);
}

/* LOCK. Answers with the line of the mark. */
static void lock_mark(char **args)
{
    reply(__LINE__ + 1);
    ZC_LOCK_MARK(lock_of(args[0]));
}

const struct command lock_commands[] = {
    {"lock", lock},
    {"lock_name", lock_name},
    {"lock_mark", lock_mark},
    {0},
};
