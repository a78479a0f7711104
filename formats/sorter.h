/*
 * Puts events that come in any order into the order of time. Past a fixed amount of memory it keeps
 * them in a temporary file, as sorted runs.
 */
#ifndef ZC_FORMATS_SORTER_H
#define ZC_FORMATS_SORTER_H

#include "protocol/buffer.h"
#include "protocol/event.h"

#include <stdio.h>

/* At equal times the longer goes first, since it encloses the other; and then the lower number. */
struct zc_sorted {
    struct zc_event event;
    uint64_t length;
    uint64_t number;
    uint32_t thread;
    uint32_t label; /* For the caller's use. */
};

/* All zeros is empty. */
struct zc_sorter {
    int error;      /* An errno value. Once it is set, events are lost. */
    size_t run_max; /* Bytes in memory. 0 is the default. */

    struct zc_buffer entries; /* Each a struct zc_sorted and its text. */
    struct zc_buffer order;   /* Their offsets. */
    size_t taken;
    bool unsorted;
    bool closed;
    FILE *file;
    struct zc_buffer runs;
};

void zc_sorter_add(struct zc_sorter *sorter, const struct zc_sorted *entry);

/* The next, which lasts until the next call; or null. Nothing may be added after the first call. */
const struct zc_sorted *zc_sorter_next(struct zc_sorter *sorter);

void zc_sorter_free(struct zc_sorter *sorter);

#endif
