/* The fast way to the wire for zone edges, which are most of what programs record. */
#ifndef ZC_PROTOCOL_TRACY_EDGES_H
#define ZC_PROTOCOL_TRACY_EDGES_H

#include "protocol/tracy/tracy.h"

/* Sets the wire up for a block that is about to be read. */
void zc_tracy_choose_compression(struct zc_tracy *tracy, const struct zc_reader *block);

/* In a direct block: sends the run of short edges at the reader, as far as they need nothing from
 * fit or repair. */
void zc_tracy_send_direct(struct zc_tracy *tracy, struct zc_reader *reader);

#endif
