/* Starts a command to record, and ends as it did. */
#ifndef ZC_CLI_RECORD_LAUNCH_H
#define ZC_CLI_RECORD_LAUNCH_H

#include "net/address.h"

#include <sys/types.h>

/*
 * Picks a free loopback port, and holds it from now on against all but a listener that asks for it
 * by number. Exits if there is none.
 */
void launch_reserve(struct zc_address *address);

/*
 * Starts the command, for its profilers to listen at `address`. With port 0 each picks its own, and
 * waits at its exit for a viewer. With `divert_output`, its standard output is our standard error.
 * Returns 0; or says why not and returns the status that a shell has.
 */
int launch(pid_t *pid, char **argv, const struct zc_address *address, bool divert_output);

/* Returns the exit status in a status from wait(), or dies of the signal in it. */
int launch_follow(int wait_status);

#endif
