/*
 * Looks out for frames and zones that take too long. It is a cursor that reads sealed blocks, so it
 * adds nothing to the program's calls or to the drain, and it exists only while there are limits.
 */
#ifndef ZC_CLIENT_FILES_LOOKOUT_H
#define ZC_CLIENT_FILES_LOOKOUT_H

#include "client/parse.h"
#include "protocol/speaker.h"

/* A frame or a zone that went over its limit. */
struct zc_overrun {
    bool is_frame;
    bool is_hang;        /* It is still open, and `end` is now. */
    struct zc_text name; /* Empty for the default frame set. It lasts as the capture's names do. */
    uint64_t begin;
    uint64_t end;
    uint64_t limit;
};

/* Starts at the log's end, knowing of nothing open. Returns null if out of memory. */
struct zc_lookout *zc_lookout_new(const struct zc_capture *capture, const struct zc_limits *limits);
void zc_lookout_free(struct zc_lookout *lookout);

/* Call this after changing the limits. What is open keeps the limit that it began with. */
void zc_lookout_refresh(struct zc_lookout *lookout);

/* Reads what is new. Returns whether an overrun ended at `from` or later, and the first of them. */
bool zc_lookout_run(struct zc_lookout *lookout, uint64_t from, struct zc_overrun *overrun);

/* After a run: whether anything is open 5 s past its limit. It finds each one only once. */
bool zc_lookout_find_hang(struct zc_lookout *lookout, struct zc_overrun *overrun);

#endif
