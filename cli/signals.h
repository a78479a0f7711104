/* The signals that stop a recording, and those that are passed on to a recorded command. */
#ifndef ZC_CLI_SIGNALS_H
#define ZC_CLI_SIGNALS_H

#include <ev.h>
#include <stdbool.h>
#include <sys/types.h>

enum stop_request {
    STOP_NOT_ASKED,
    STOP_IN_ORDER, /* One SIGINT, SIGTERM or SIGHUP. */
    STOP_AT_ONCE   /* A second. */
};

/*
 * Catches them, and with `for_command` SIGQUIT, SIGUSR1 and SIGUSR2 too. Each interrupts a blocked
 * write, and has the loop call `heard`, or end if that is null. A closed pipe or a limit on file
 * size becomes a write's error.
 */
void signals_watch(struct ev_loop *loop, void (*heard)(void *context, enum stop_request request),
                   void *context, bool for_command);

enum stop_request signals_stop_request(void);

/*
 * Sends `pid` the signals that were caught since the last call, except those that the terminal gave
 * it too. Without `stops_too`, those that stop a recording are kept for later.
 */
void signals_pass_on(pid_t pid, bool stops_too);

#endif
