/* Connects to a TCP port, and shakes hands if there is TLS. */
#ifndef ZC_NET_DIAL_H
#define ZC_NET_DIAL_H

#include "net/address.h"
#include "net/stream.h"

struct zc_dialer {
    /* The caller sets these, and keeps what they point to. */
    struct ev_loop *loop;
    const char *host; /* For its certificate. */
    const struct addrinfo *addresses;
    struct zc_tls *tls; /* Or null. */
    double interval;    /* Seconds between rounds over the addresses. With 0 there is one round. */

    /* Called once, with a stream that it then owns, or with null and why there is none. */
    void (*done)(void *context, struct zc_stream *stream, const char *problem);
    void *context;

    int error; /* The errno value of the latest attempt that failed. */

    const struct addrinfo *next;
    struct zc_descriptor socket;
    struct zc_stream *handshake;
    ev_io attempt;
    ev_timer timer;
};

/* Dials once the loop runs. */
void zc_dialer_start(struct zc_dialer *dialer);

/* Does nothing to a dialer that is done, stopped or all zeros. */
void zc_dialer_stop(struct zc_dialer *dialer);

/* Closes the descriptor and touches nothing else: for the child of a fork. */
void zc_dialer_abandon(const struct zc_dialer *dialer);

#endif
