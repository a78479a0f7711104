/* The forms that a report takes. Each writes to standard output. */
#ifndef ZC_CLI_REPORT_REPORT_H
#define ZC_CLI_REPORT_REPORT_H

#include "cli/report/profile.h"

/* `top` is the most zones to list, and the most of each of pools, locks, GPU zones and sections. */
void report_text(const struct profile *profile, size_t top);
void report_json(const struct profile *profile, size_t top);

#endif
