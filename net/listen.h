#ifndef ZC_NET_LISTEN_H
#define ZC_NET_LISTEN_H

#include "net/address.h"

/*
 * Opens a non-blocking TCP listener: without a port, on the first free one from ZC_PORT_FIRST to
 * ZC_PORT_LAST. Returns it and sets *port; or returns a negative errno value and sets *why.
 */
int zc_listen(const struct zc_address *address, int *port, const char **why);

#endif
