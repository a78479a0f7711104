/* A recording that is being written: a native session, whose output goes to a scribe. */
#ifndef ZC_CLIENT_FILES_FILE_H
#define ZC_CLIENT_FILES_FILE_H

#include "client/files/scribe.h"
#include "protocol/session.h"

struct zc_file {
    bool is_over;       /* Nothing is left but to close it. */
    int error;          /* Why, if it is not whole. */
    uint64_t delivered; /* The event blocks before this one are with the kernel. */

    struct zc_scribe *scribe;
    uint64_t handed; /* What `delivered` will be when the scribe is idle. */
    bool has_handed_all;
    uint32_t progress; /* The scribe's, at the last tick. */
    unsigned idle_ticks;

    struct zc_session session;
};

/*
 * Starts with the events from about the time `since`, or with 0 from the history's oldest. It takes
 * over the scribe, unless it returns null for lack of memory.
 */
struct zc_file *zc_file_open(const struct zc_capture *capture, struct zc_scribe *scribe,
                             uint64_t since);

/* These take a place that may hold null, and leave it so. A child closes only the descriptor. */
void zc_file_close(struct zc_file **place);
void zc_file_after_fork(struct zc_file **place);

/*
 * Passes on some of what is new, without blocking. The bell rings when there is more to do, and
 * also when `delivered` can rise if that is `awaited`.
 */
void zc_file_run(struct zc_file *file, bool awaited);

/* For once a second. A file that is finishing gives up on what has stalled. */
void zc_file_tick(struct zc_file *file);

/* Whether the disk has taken nothing for 10 seconds. */
bool zc_file_is_stalled(const struct zc_file *file);

#endif
