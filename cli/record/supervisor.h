/* Starts a command, and records each instrumented process that it is or starts. */
#ifndef ZC_CLI_RECORD_SUPERVISOR_H
#define ZC_CLI_RECORD_SUPERVISOR_H

#include "cli/record/recorder.h"

/* Returns the exit status, or dies of the signal that the command died of. */
int supervisor_run(const struct recorder_options *options);

#endif
