/* One program's stream on its way to a file. */
#ifndef ZC_CLI_RECORD_RECORDING_H
#define ZC_CLI_RECORD_RECORDING_H

#include "cli/capture.h"
#include "cli/link.h"
#include "cli/output.h"

struct recording {
    /* The owner may set these. They are called before the first write, and once a file is kept. */
    bool (*opening)(struct recording *recording);
    void (*started)(struct recording *recording);
    void *owner;
    bool discards; /* It gets no file. */

    struct link link;
    struct capture capture;
    struct output output;
    bool failed;
};

/* The link is then ready to be opened, and `closed` gets the recording. */
void recording_init(struct recording *recording, struct ev_loop *loop,
                    void (*closed)(void *recording));

struct shown recording_show_program(const struct recording *recording);
struct shown recording_show_amount(const struct recording *recording);

/*
 * After the link has closed: closes the file, says what is in it, and frees the rest. `death` is
 * how the program died, if that is known. Returns whether there is a recording and no error.
 */
bool recording_conclude(struct recording *recording, const char *death);

#endif
