/* The file that a recording goes to. These calls may block, and one thread at a time makes them. */
#ifndef ZC_CLIENT_FILES_TARGET_H
#define ZC_CLIENT_FILES_TARGET_H

#include "net/descriptor.h"
#include "protocol/process.h"

#include <limits.h>
#include <stddef.h>

enum {
    ZC_PIPE_WAIT_MS = 100
};

struct zc_target {
    char path[PATH_MAX]; /* Opening replaces it with the one that was free. */
    char name[96];       /* For the file, if the path is a directory. */
    uint64_t optional;   /* If not 0: refuse if so many bytes would leave the disk nearly full. */

    int number; /* What was put in the name, because the file existed; or 0. */
    struct zc_descriptor descriptor;
    bool is_regular;
    uint64_t size; /* Written so far. */
};

/*
 * Sets the path from an anchored one, and the name to PROGRAM-PID, the suffix and ".zcast".
 * Returns 0 or -ENAMETOOLONG.
 */
int zc_target_name(struct zc_target *target, const char *pattern, const struct zc_process *process,
                   const char *suffix);

/*
 * Opens a private file that holds nothing and that nobody else is recording to: "a.zcast", or else
 * "a-1.zcast" and so on. It takes a pipe of our user's, or a device that is no terminal, as it is.
 * Returns 0 or a negative errno value.
 */
int zc_target_open(struct zc_target *target);

/* Returns the bytes written, 0 if a pipe took none in that wait, or a negative errno value. */
ptrdiff_t zc_target_write(struct zc_target *target, const uint8_t *bytes, size_t size);

/* Takes back what was written past `size`, where that can be done. */
void zc_target_cut(struct zc_target *target, uint64_t size);

/* Some file systems report a failed write only now. Returns 0 or a negative errno value. */
int zc_target_close(struct zc_target *target);

/* What one of those errors means here. */
const char *zc_target_explain(int error);

#endif
