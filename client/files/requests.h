/* What the program's threads ask of the flight recorder, one at a time. This is the loop's side. */
#ifndef ZC_CLIENT_FILES_REQUESTS_H
#define ZC_CLIENT_FILES_REQUESTS_H

#include "client/parse.h"

struct zc_request {
    enum {
        ZC_REQUEST_SAVE,
        ZC_REQUEST_FRAME_LIMIT,
        ZC_REQUEST_ZONE_LIMIT
    } kind;
    uint64_t time; /* When it was made. */
    uint64_t nanoseconds;
    char text[PATH_MAX]; /* A limit's name; or an anchored path, which is empty for the default. */
};

bool zc_request_is_waiting(void);

/* Returns the one that is waiting, or null. Use it at once, and answer it before taking another. */
const struct zc_request *zc_request_take(void);
void zc_request_answer(int answer);

void zc_requests_after_fork(void);

#endif
