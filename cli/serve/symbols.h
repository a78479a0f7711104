/* Answers a viewer's questions about a recording's code. */
#ifndef ZC_CLI_SERVE_SYMBOLS_H
#define ZC_CLI_SERVE_SYMBOLS_H

#include "cli/source.h"
#include "protocol/lookups.h"

/* It answers at once. There is one at a time, and the source must outlast it. */
const struct zc_resolver *symbols_resolver(struct source *source);

#endif
