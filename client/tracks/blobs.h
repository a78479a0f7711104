/* A blob crosses its queue in parts. The drain collects them, so that no other's come between. */
#ifndef ZC_CLIENT_TRACKS_BLOBS_H
#define ZC_CLIENT_TRACKS_BLOBS_H

#include "protocol/log.h"

/* `collected` is the queue's own. In a queue, a part's `aux` is its offset. */
void zc_blob_collect(struct zc_log *log, struct zc_buffer *collected, struct zc_event part);

#endif
