/* The kernel's table of TCP sockets, for where it does not answer a question about just one. */
#ifndef ZC_NET_PEER_TABLE_H
#define ZC_NET_PEER_TABLE_H

#include <linux/inet_diag.h>

/*
 * Finds the established socket with exactly these ends, and fills in its state, owner and unread
 * bytes. Returns 0, -ENOENT if there is none, or another negative errno value.
 */
int zc_peer_table_find(const struct inet_diag_req_v2 *request, struct inet_diag_msg *peer);

#endif
