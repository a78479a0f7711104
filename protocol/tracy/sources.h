/* The source files that were named to a viewer, and the path that it spells out to ask for one. */
#ifndef ZC_PROTOCOL_TRACY_SOURCES_H
#define ZC_PROTOCOL_TRACY_SOURCES_H

#include "protocol/buffer.h"
#include "protocol/handshake.h"
#include "protocol/lookups.h"
#include "protocol/map.h"

/* All zeros has named none. A file's number is never 0. */
struct zc_sources {
    struct zc_map numbers; /* By the hash of the path. */
    struct zc_buffer paths;
    size_t spelled_size;
    char spelled[ZC_PATH_MAX];
};

/* Returns the file's number, or 0 if the path is empty or there is no room. */
uint32_t zc_sources_name(struct zc_sources *sources, struct zc_text path);

/* Empty for 0. It lasts until another file is named. */
const char *zc_sources_path(const struct zc_sources *sources, uint32_t number);

/* Takes a ZC_QUERY_TRANSFER or ZC_QUERY_TRANSFER_PART. */
void zc_sources_spell(struct zc_sources *sources, struct zc_query query);

/* The number of the file that was spelled last, or 0 if that was not named. */
uint32_t zc_sources_spelled(const struct zc_sources *sources);

void zc_sources_free(struct zc_sources *sources);

#endif
