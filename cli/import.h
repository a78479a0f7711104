/* Reads another tool's file, and hands it on as the bytes of a recording. */
#ifndef ZC_CLI_IMPORT_H
#define ZC_CLI_IMPORT_H

#include "formats/importer.h"
#include "formats/outlet.h"

struct import {
    const struct zc_import_format *format;
    struct zc_importer *importer;
    struct zc_outlet out;
};

/* Returns false if `start`, the first ZC_IMPORTER_PEEK bytes, is of no format that we know. */
bool import_open(struct import *import, const uint8_t *start, struct zc_outlet out);

/* Returns false if it can take no more. */
bool import_feed(struct import *import, const uint8_t *bytes, size_t size);

/* Hands on the rest, and frees. `problem` gets what was wrong with the input, or an empty text. */
void import_close(struct import *import, char *problem, size_t capacity);

#endif
