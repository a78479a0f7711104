/* TLS 1.3, for zc_stream_secure(). OpenSSL is loaded by the first zc_tls_new(). */
#ifndef ZC_NET_TLS_H
#define ZC_NET_TLS_H

#include "net/credentials.h"

struct zc_stream;

/* One connection's state. These return what the functions of net/stream.h do. */
struct zc_cipher {
    int (*shake_hands)(struct zc_cipher *cipher); /* 0 when that is done. */
    ptrdiff_t (*read)(struct zc_cipher *cipher, void *room, size_t size);
    ptrdiff_t (*write)(struct zc_cipher *cipher, const void *bytes, size_t size);
    void (*end)(struct zc_cipher *cipher);
    void (*free)(struct zc_cipher *cipher);

    bool has_input;  /* A read may succeed although the socket is not readable. */
    bool has_output; /* The handshake waits for the socket to be writable. */
};

/* Credentials that are ready for use, in either role. */
struct zc_tls {
    /* `host` is what was dialled, or null at the end that accepted. Null for lack of memory. */
    struct zc_cipher *(*open)(struct zc_tls *tls, struct zc_stream *stream, const char *host);

    /* A thread that has used it calls this before it ends, unless that thread frees it. */
    void (*leave_thread)(void);
    void (*free)(struct zc_tls *tls);
};

/* For a host that shuts OpenSSL down, as exit() does if the host was the first to use it. */
struct zc_tls_warnings {
    void (*last_handshakes)(void); /* From exit(): none may succeed once this has returned. */
    void (*last_use)(void);        /* Nothing at all can be used once this has. */
};

/*
 * Reads the files, which have passed zc_credentials_check(). Returns null after it has written why
 * to `problem`. One thread at a time may call it, and keeps what is in its OpenSSL error queue.
 * Only the first call's `warnings` count, and they may be null.
 */
struct zc_tls *zc_tls_new(const struct zc_credentials *credentials,
                          const struct zc_tls_warnings *warnings, char problem[ZC_PROBLEM_SIZE]);

#endif
