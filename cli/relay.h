/* Carries bytes both ways between a viewer and a program. Neither way waits for the other. */
#ifndef ZC_CLI_RELAY_H
#define ZC_CLI_RELAY_H

#include "net/stream.h"

/*
 * Takes over the streams. Once either has ended, and what it sent has been passed on, it closes
 * both and calls `closed`.
 */
void relay_start(struct zc_stream *viewer, struct zc_stream *program, void (*closed)(void *context),
                 void *context);

#endif
