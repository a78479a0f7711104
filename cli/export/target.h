/* What `zonecast export` can write. Each format is one function, listed in export.c. */
#ifndef ZC_CLI_EXPORT_TARGET_H
#define ZC_CLI_EXPORT_TARGET_H

#include "cli/output.h"
#include "formats/outlet.h"

struct export_job {
    const char *out; /* A path, or "-". It is none of the inputs. */
    bool force;
    bool legacy_switches; /* For FXT. */
    char *const *inputs;  /* One or more. */
    size_t input_count;
};

/* These return the exit status. */
int export_perfetto(const struct export_job *job);
int export_fxt(const struct export_job *job);
int export_chrome(const struct export_job *job);
int export_zcast(const struct export_job *job);
int export_cpuprofile(const struct export_job *job);

/* Call this once before any input is read, since a pipe puts its own handler in front of ours. */
void destination_guard(void);

/*
 * Opens one file at a time, or exits. The outlet exits if it cannot write. Until it is closed, an
 * exit or a signal removes the file and leaves any old one as it was.
 */
struct zc_outlet destination_open(const char *path, bool force, enum output_content content);
void destination_close(void);

#endif
