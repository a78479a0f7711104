/* The processes that we have started, however deep, as /proc shows them. */
#ifndef ZC_CLI_RECORD_FAMILY_H
#define ZC_CLI_RECORD_FAMILY_H

#include "cli/show.h"

#include <sys/types.h>

/* Calls `visit` for each, until it returns true. Returns that one, or 0. */
pid_t family_find(bool (*visit)(void *context, pid_t pid), void *context);

bool family_has_socket(pid_t pid, uint64_t inode);

/* Whether Tracy's own client has started in it. */
bool family_has_tracy(pid_t pid);

/* "make (pid 12)" */
struct shown family_show(pid_t pid);

#endif
