/* Starting to read the log at a time, and not only at one of its own checkpoints. */
#ifndef ZC_CLIENT_FILES_EXCERPT_H
#define ZC_CLIENT_FILES_EXCERPT_H

#include "protocol/log.h"

/*
 * Moves a cursor that has read nothing past the blocks that are wholly older than `time`, and
 * appends a checkpoint for that place, to be read first. Returns false if out of memory.
 */
bool zc_excerpt_seek(struct zc_log *log, struct zc_cursor *cursor, uint64_t time,
                     struct zc_buffer *checkpoint);

#endif
