/* Records the programs that dial in, any number at once, each to a file of its own. */
#ifndef ZC_CLI_RECORD_COLLECTOR_H
#define ZC_CLI_RECORD_COLLECTOR_H

#include "cli/record/recorder.h"

/* Listens at the options' address until a signal or their time limit. Returns the exit status. */
int collector_run(const struct recorder_options *options);

#endif
