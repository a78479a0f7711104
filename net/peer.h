/* What the kernel knows about the other end of a TCP connection. */
#ifndef ZC_NET_PEER_H
#define ZC_NET_PEER_H

#include "net/descriptor.h"

#include <stddef.h>
#include <sys/types.h>

/*
 * Finds the user who owns the other end of a connection on this machine. Returns 0, -ENOENT if that
 * end is not here or is no longer established, or another negative errno value.
 */
int zc_peer_user(int fd, uid_t *user);

/* The bytes that were sent and that the peer has not read, as far as they can be seen from here. */
size_t zc_peer_unread(struct zc_descriptor socket);

/* Has the kernel break an idle connection after 10 seconds without a sign of the peer's machine. */
void zc_peer_keep_alive(int fd);

/* The same verdict for one that is not idle. A peer that only reads nothing is not dead. */
bool zc_peer_is_dead(struct zc_descriptor socket);

/* Whether the peer has closed its end, even if what it sent is still unread. */
bool zc_peer_has_left(struct zc_descriptor socket);

#endif
