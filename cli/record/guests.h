/* Several programs at once, each on its way to a file of its own. */
#ifndef ZC_CLI_RECORD_GUESTS_H
#define ZC_CLI_RECORD_GUESTS_H

#include "cli/record/recording.h"

enum {
    GUESTS_MAX = 256
};

struct guest {
    struct recording recording; /* Its `owner` is the guests. */
    char *path;
    double arrival;
    uint64_t listener; /* The inode of the socket that was dialled, if that is known. */
    pid_t tracy;       /* And its process, if it was found to be Tracy's own client. */
};

struct guests {
    /* The caller sets these. */
    struct ev_loop *loop;
    const char *pattern; /* run.zcast stands for run-1.zcast and on. */
    bool (*opening)(struct recording *recording);
    void (*started)(struct recording *recording);
    ev_timer check; /* It is also fed an event whenever a link has closed. */

    size_t count;
    struct guest *all[GUESTS_MAX]; /* Oldest first. */
    unsigned last_number;
    unsigned files;
    bool failed;
};

/* There must be room. The caller then opens its link. */
struct guest *guests_add(struct guests *guests);

/* An `opening` that creates the next numbered file that does not exist. */
bool guests_open_numbered(struct recording *recording);

/* Closes the link of one that has had some seconds, and has sent nothing. */
void guests_doubt(const struct guests *guests, struct guest *guest);

/* Concludes and removes one whose link has closed. See recording_conclude(). */
void guests_dismiss(struct guests *guests, size_t index, const char *death);

#endif
