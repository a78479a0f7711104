/* The answers to lookups, from the files of this process. Only our own threads call this. */
#ifndef ZC_CLIENT_ERRANDS_H
#define ZC_CLIENT_ERRANDS_H

#include "protocol/lookups.h"
#include "protocol/names.h"

/*
 * Answers as many as fit in the errand and in a short time. `start` is the program's, in seconds
 * since 1970.
 */
void zc_errand_run(struct zc_errand *errand, const struct zc_names *names, uint64_t start);

/* Has machine code and source files be "not available". */
void zc_errands_withhold_code(bool withhold);

void zc_errands_after_fork(void);

#endif
