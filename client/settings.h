/* The settings, from the program's options, the environment and the defaults, in that order. */
#ifndef ZC_CLIENT_SETTINGS_H
#define ZC_CLIENT_SETTINGS_H

#include "client/parse.h"
#include "net/address.h"
#include "net/credentials.h"

#include <sys/types.h>
#include <zonecast/zonecast.h>

enum {
    ZC_SAMPLE_HZ_UNSET = -1
};

/* The paths are anchored. */
struct zc_file_settings {
    char path[PATH_MAX]; /* Empty if there is to be no recording. */
    bool path_from_program;
    bool follows_forks; /* The path has %p. */

    char save_path[PATH_MAX];
    bool save_path_given;
    uint64_t save_span; /* In nanoseconds. 0 is the whole history. */
    bool save_span_given;
    int save_max;
    struct zc_limits limits;
};

struct zc_settings {
    bool listens;
    bool dials; /* Never both. */
    struct zc_address address;
    struct zc_credentials credentials; /* Its paths last only as long as the call that starts us. */
    bool announces;
    uint32_t announced_protocol; /* 0 for the last viewer's. */
    uid_t sudo_user;
    uint64_t history;
    uint64_t spill;
    bool reports_crashes;
    bool waits_for_viewer; /* At the end, for as long as it takes. */
    uint64_t exit_wait;    /* Or for this many nanoseconds. */
    int sample_hz;         /* 0 is off, and ZC_SAMPLE_HZ_UNSET leaves it to the sampler. */
    bool traces_switches;  /* False only if one of Tracy's variables forbids it. */
    struct zc_file_settings files;
};

/*
 * Directs diagnostics as the options say, and gives one for each bad value. A bad option, or a bad
 * variable about access, gives -EINVAL. Any other variable is replaced by the default.
 */
int zc_settings_load(struct zc_settings *settings, const struct zc_options *given);

#endif
