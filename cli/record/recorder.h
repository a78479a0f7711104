/* Records one program, from waiting for it to the closing summary. */
#ifndef ZC_CLI_RECORD_RECORDER_H
#define ZC_CLI_RECORD_RECORDER_H

#include "net/address.h"
#include "net/tls.h"

struct recorder_options {
    const char *path;
    bool may_replace;
    double seconds; /* 0 for no limit. */
    char **command; /* To start and record; or null. */
    struct zc_address address;
    struct zc_tls *tls; /* Or null. */
};

/* Dials the address. Returns the exit status. */
int recorder_run(const struct recorder_options *options);

#endif
