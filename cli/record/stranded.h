/*
 * Tracy's own client, once told to wait at its exit, does so until a viewer comes: it has no limit,
 * and nothing else ends the wait. These name the processes for which we will not be that viewer.
 */
#ifndef ZC_CLI_RECORD_STRANDED_H
#define ZC_CLI_RECORD_STRANDED_H

#include "cli/record/guests.h"

/* This one has had its viewer, and needs no other. */
void stranded_rule_out(pid_t pid);

/* Names, once, each with Tracy's client that was no guest at the last call and is none now. */
void stranded_check(const struct guests *guests);

/* At our end: names what runs on, and frees. */
void stranded_finish(void);

#endif
