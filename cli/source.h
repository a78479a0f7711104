/* A recording that comes from a descriptor: a file, a pipe or a socket. */
#ifndef ZC_CLI_SOURCE_H
#define ZC_CLI_SOURCE_H

#include "cli/modules.h"
#include "protocol/decoder.h"

#include <stdio.h>

struct source {
    struct zc_decoder *decoder;
    struct modules modules; /* The decoder turns to them for the symbols that it lacks. */

    uint64_t size;      /* Bytes read so far. */
    bool symbols_first; /* Set it for source_load() to read a file's symbols before its events. */
    bool keeps;         /* Set it for source_load() to leave something for source_read_again(). */
    char problem[200];  /* What was wrong with a file of another format. */

    struct zc_names *final_names; /* From the reading for symbols. */

    FILE *kept; /* The file itself, or else a temporary copy of the recording. */
    off_t kept_start;

    /* After source_received(), the buffer starts with what the decoder took: a header, whole
     * frames. */
    size_t taken;
    size_t filled;
    uint8_t buffer[2 * ZC_FRAME_MAX];
};

struct source *source_new(struct zc_sink sink);
void source_free(struct source *source);

/*
 * Read into the room, and give the second what the read returned: a size, 0 at the end, or a
 * negative errno value. It decodes, and returns the same or the decoder's error.
 */
size_t source_room(struct source *source, uint8_t **room);
ptrdiff_t source_received(struct source *source, ptrdiff_t size);

/* Ends the input, and then whatever is still open. */
void source_finish(struct source *source);

/* Says what is wrong with the input called `name`, given what source_received() returned. */
void source_explain(const struct source *source, const char *name, ptrdiff_t error);

/*
 * Decodes a whole file, or standard input for "-", and exits if it is of no format that we read.
 * `after_read` gets the sink's context, and the size of the file or 0 if that is unknown. If it is
 * null, progress is shown on a terminal.
 */
void source_load(struct source *source, const char *path,
                 void (*after_read)(void *context, uint64_t file_size));

/* Decodes the next part of what `loaded` has kept. Returns false at the end. */
bool source_read_again(struct source *source, const struct source *loaded);

/* Warns if the file was incomplete or damaged. Returns the exit status: damage is a failure. */
int source_verdict(const struct source *source, const char *path);

#endif
