/* The file for a recording or an export. It is private, and replaces another only when asked. */
#ifndef ZC_CLI_OUTPUT_H
#define ZC_CLI_OUTPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct output {
    const char *name; /* For messages. */
    int fd;
    uint64_t size;
    bool kept; /* It holds something worth keeping. */

    char *created;  /* The file that this made, or null for a pipe or a device. */
    char *replaced; /* The old file that `created` is to take the place of, or null. */
};

enum output_content {
    OUTPUT_BINARY, /* A terminal is refused. */
    OUTPUT_TEXT
};

/* A `path` of "-" is standard output. Exits if it cannot be written, or exists and may not go. */
void output_open_for(struct output *output, const char *path, bool may_replace,
                     enum output_content content);

static inline void output_open(struct output *output, const char *path, bool may_replace)
{
    output_open_for(output, path, may_replace, OUTPUT_BINARY);
}

/* For a file that must be new. If it fails it says why, and leaves `output` as it was. */
bool output_create(struct output *output, const char *path);

/* Writes all of it, or else says why not and takes back from a file the part that was written. */
bool output_write(struct output *output, const uint8_t *bytes, size_t size);

/* From now on the file stays, in place of any old one. Says why if it fails. */
bool output_keep(struct output *output);

/* Removes a file that was not kept. Says why if it fails. */
bool output_close(struct output *output);

#endif
