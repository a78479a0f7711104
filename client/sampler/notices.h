/* What the sampler says in the capture when it cannot do all of its job. */
#ifndef ZC_CLIENT_SAMPLER_NOTICES_H
#define ZC_CLIENT_SAMPLER_NOTICES_H

#include "client/sampler/feed.h"

/* Adds the message, on a track of the profiler's. */
void zc_notice_log(struct zc_log *log, enum zc_notice notice, uint32_t number);

#endif
