/* A reader of another tool's format. It gives what it reads to a composer. */
#ifndef ZC_FORMATS_IMPORTER_H
#define ZC_FORMATS_IMPORTER_H

#include "protocol/composer.h"

enum {
    ZC_IMPORTER_PEEK = 8 /* The bytes that recognises() is given. */
};

/* The start of each format's own struct. */
struct zc_importer {
    struct zc_composer *composer;

    /* Set when the input is at fault, to end a sentence that starts with its name. */
    char problem[200];
};

struct zc_import_format {
    bool (*recognises)(const uint8_t *start);

    /* Returns null if out of memory. */
    struct zc_importer *(*open)(struct zc_composer *composer);

    /* Takes the input in pieces of any size. Returns false, with a problem, if it can take no more.
     */
    bool (*feed)(struct zc_importer *importer, const uint8_t *bytes, size_t size);

    /*
     * After the input, this is called until it returns false. Each call composes a part of what was
     * held back, and the last one ends the composer, unless the input was cut short.
     */
    bool (*drain)(struct zc_importer *importer);

    void (*free)(struct zc_importer *importer);
};

extern const struct zc_import_format zc_fxt_format, zc_cpuprofile_format;

#endif
