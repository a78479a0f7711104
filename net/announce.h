/* Broadcasts for discovery, which reach no further than the listener that they speak of. */
#ifndef ZC_NET_ANNOUNCE_H
#define ZC_NET_ANNOUNCE_H

#include "net/descriptor.h"
#include "protocol/discovery.h"

/*
 * Sends on each interface where `listener` takes IPv4, which is all that viewers listen to. It
 * opens *sender if need be, for the caller to keep. Failures are passed over.
 */
void zc_announce(struct zc_descriptor *sender, struct zc_descriptor listener,
                 const struct zc_announcement *announcement);

#endif
