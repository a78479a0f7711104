/*
 * Answers a viewer's questions about a recording's code. What the recording lacks comes from the
 * files of its modules, where this machine has them with the same build id.
 */
#ifndef ZC_CLI_SERVE_SYMBOLS_H
#define ZC_CLI_SERVE_SYMBOLS_H

#include "protocol/decoder.h"
#include "protocol/lookups.h"

/* It answers at once. There is one at a time, and the decoder must outlast it. */
const struct zc_resolver *symbols_open(const struct zc_decoder *decoder);
void symbols_close(void);

#endif
