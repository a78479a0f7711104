/* What the connections of one zc_tls share. */
#ifndef ZC_NET_TLS_CONTEXT_H
#define ZC_NET_TLS_CONTEXT_H

#include "net/tls.h"
#include "net/tls/openssl.h"

struct zc_tls_context {
    struct zc_tls tls;
    OSSL_LIB_CTX *library; /* Our own, so that the host's providers and ours stay apart. */
    SSL_CTX *settings;
    bool has_token;
    uint8_t token[ZC_TOKEN_SIZE];
};

/* It is zc_tls's `open`. The context becomes the SSL's application data. */
struct zc_cipher *zc_cipher_open(struct zc_tls *tls, struct zc_stream *stream, const char *host);

/* Says why a connection has failed, from its state and this thread's error queue. */
void zc_tls_explain(const struct zc_tls_context *context, const SSL *ssl,
                    char problem[ZC_PROBLEM_SIZE]);

#endif
