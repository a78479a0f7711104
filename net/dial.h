/* Connects to a TCP port, trying again until something listens there. */
#ifndef ZC_NET_DIAL_H
#define ZC_NET_DIAL_H

#include "net/address.h"

#include <ev.h>

struct zc_dialer {
    /* The caller sets these. `connected` is called once, and owns the non-blocking socket. */
    struct ev_loop *loop;
    double interval; /* Seconds between rounds over the host's addresses. */
    void (*connected)(void *context, int fd);
    void *context;

    int error; /* The errno value of the latest attempt that failed. */

    struct addrinfo *addresses;
    const struct addrinfo *next;
    ev_io attempt;
    ev_timer timer;
};

/* Looks the host up, which may block, and dials once the loop runs. Returns null, or why not. */
const char *zc_dialer_start(struct zc_dialer *dialer, const struct zc_address *address);

/* Does nothing to a dialer that has connected or stopped. */
void zc_dialer_stop(struct zc_dialer *dialer);

#endif
