/* Keeps one connection to a waiting command, for the server. Only the loop's thread uses it. */
#ifndef ZC_CLIENT_DIAL_OUT_H
#define ZC_CLIENT_DIAL_OUT_H

#include "net/dial.h"
#include "net/server.h"

struct zc_dial_out {
    bool has_failed; /* Some attempt has come to nothing. */

    struct zc_server *server; /* Null unless it is running. */
    const struct zc_address *address;
    struct zc_dialer dialer;
    struct zc_search *search; /* For the host's addresses, in this attempt. */
    ev_timer timer;
    double pause;
    double connected;
    uint64_t sessions;          /* The server's count before this connection. */
    char said[ZC_PROBLEM_SIZE]; /* The last problem, which is not told twice running. */
};

/* `address` and `tls`, which may be null, must outlast it. */
void zc_dial_out_start(struct zc_dial_out *out, struct zc_server *server,
                       const struct zc_address *address, struct zc_tls *tls);

/* A connection stays only if it has a viewer. Does nothing to one that is all zeros. */
void zc_dial_out_stop(struct zc_dial_out *out);

#endif
