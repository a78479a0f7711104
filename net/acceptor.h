/*
 * Takes connections from a listener, and hands on those of peers that may come in. With TLS these
 * are the peers that prove themselves. Without it, a loopback listener admits only our own user,
 * that user's sudo caller and root, and any other listener admits all.
 */
#ifndef ZC_NET_ACCEPTOR_H
#define ZC_NET_ACCEPTOR_H

#include "net/stream.h"

#include <sys/types.h>

enum {
    /* Past this many handshakes at once, one of the host that has the most of them is dropped. */
    ZC_HANDSHAKES_MAX = 256
};

struct zc_acceptor {
    /* The caller sets these. */
    struct ev_loop *loop;
    struct zc_tls *tls; /* Or null. */
    uid_t sudo_user;
    const char *guest;  /* What messages call a peer: "viewer". */
    const char *advice; /* How to let another user in, after "Run it as user N, or ". */
    void (*admitted)(void *context, struct zc_stream *stream); /* It owns the stream. */
    void (*refused)(void *context, const char *why);           /* Null if it is not worth a line. */
    void *context;

    bool checks_users;
    struct zc_descriptor socket;
    ev_io listener;
    ev_timer rest;
    size_t count;
    size_t handshakes_max; /* At most ZC_HANDSHAKES_MAX, which 0 stands for. */
    struct zc_stream *handshakes[ZC_HANDSHAKES_MAX]; /* Oldest first. */
};

/* Takes over a listener from zc_listen(), in place of any other. */
void zc_acceptor_listen(struct zc_acceptor *acceptor, int listener);

/* False before that, after the next two, and if the host has closed the listener. */
bool zc_acceptor_is_listening(const struct zc_acceptor *acceptor);

/* Takes no more connections, but for those that are waiting already. Handshakes go on. */
void zc_acceptor_stop(struct zc_acceptor *acceptor);

/* Drops those too. */
void zc_acceptor_close(struct zc_acceptor *acceptor);

/* Closes the descriptors and touches nothing else: for the child of a fork. */
void zc_acceptor_abandon(const struct zc_acceptor *acceptor);

#endif
