/* OpenSSL sees only a pair of buffers. They let many records share one system call. */
#include "net/address.h"
#include "net/stream.h"
#include "net/tls/context.h"
#include "protocol/bytes.h"

#include <errno.h>

enum {
    INPUT_SIZE = 64 << 10,
    BATCH_MAX = 128 << 10,
    OUTPUT_SIZE = BATCH_MAX + (8 << 10) /* A batch always fits, with its headers and tags. */
};

struct cipher {
    struct zc_cipher public;
    const struct zc_tls_context *context;
    struct zc_stream *stream;
    SSL *ssl;
    BIO *wire;
    size_t batch; /* The caller's bytes that are encrypted, but are not yet all with the kernel. */
    bool can_end;
};

static int flush(struct cipher *cipher)
{
    char *bytes;
    ptrdiff_t sent = 0;
    for (int size; sent >= 0 && (size = openssl.BIO_nread0(cipher->wire, &bytes)) > 0;) {
        sent = zc_stream_write_raw(cipher->stream, bytes, (size_t)size);
        if (sent > 0)
            openssl.BIO_nread(cipher->wire, &bytes, (int)sent);
    }
    cipher->public.has_output = sent == -EAGAIN;
    return sent < 0 ? (int)sent : 0;
}

static ptrdiff_t fill(struct cipher *cipher)
{
    char *room;
    int size = openssl.BIO_nwrite0(cipher->wire, &room);
    ptrdiff_t received =
        size > 0 ? zc_stream_read_raw(cipher->stream, room, (size_t)size) : -EPROTO;
    if (received > 0)
        openssl.BIO_nwrite(cipher->wire, &room, (int)received);
    return received;
}

/* For a call that has failed. Returns -EAGAIN, 0 if the peer has ended, or -EPROTO. */
static int judge(struct cipher *cipher, int result)
{
    int error = openssl.SSL_get_error(cipher->ssl, result);
    if (error == SSL_ERROR_WANT_READ || error == SSL_ERROR_WANT_WRITE)
        return -EAGAIN;
    if (error == SSL_ERROR_ZERO_RETURN)
        return 0;
    zc_tls_explain(cipher->context, cipher->ssl, cipher->stream->problem);
    openssl.ERR_clear_error();
    cipher->can_end = false;
    flush(cipher); /* The alert tells the peer why. */
    return -EPROTO;
}

static int shake_hands(struct zc_cipher *public)
{
    struct cipher *cipher = (struct cipher *)public;
    ptrdiff_t received = fill(cipher);
    if (received <= 0 && received != -EAGAIN)
        return -ECONNRESET;
    openssl.ERR_clear_error();
    int result = openssl.SSL_do_handshake(cipher->ssl);
    int verdict = result == 1 ? 0 : judge(cipher, result);
    if (result != 1 && verdict != -EAGAIN)
        return -EPROTO;
    if (flush(cipher) == -EAGAIN || result != 1)
        return -EAGAIN;

    /* No certificate is trusted beside a token, so this cannot happen. Much depends on that. */
    if (cipher->context->has_token && !openssl.SSL_session_reused(cipher->ssl))
        return -EPROTO;
    public->has_input = cipher->can_end = true;
    return 0;
}

/* It reads the socket or else what was left over, so that a flood cannot keep the loop here. */
static ptrdiff_t read_some(struct zc_cipher *public, void *room, size_t size)
{
    struct cipher *cipher = (struct cipher *)public;
    ptrdiff_t result = *cipher->stream->problem ? -EPROTO : public->has_input ? 1 : fill(cipher);
    public->has_input = false;
    if (result <= 0)
        return result;

    size_t total = 0;
    openssl.ERR_clear_error();
    for (size_t more; total < size && result > 0;) {
        if (openssl.SSL_read_ex(cipher->ssl, (char *)room + total, size - total, &more))
            total += more;
        else
            result = judge(cipher, 0);
    }
    public->has_input = total && result != -EAGAIN;
    return total ? (ptrdiff_t)total : result;
}

static ptrdiff_t write_some(struct zc_cipher *public, const void *bytes, size_t size)
{
    struct cipher *cipher = (struct cipher *)public;
    if (*cipher->stream->problem)
        return -EPROTO;
    if (!cipher->batch &&
        !openssl.SSL_write_ex(cipher->ssl, bytes, zc_min(size, BATCH_MAX), &cipher->batch)) {
        judge(cipher, 0);
        return -EPROTO;
    }
    int error = flush(cipher);
    if (error)
        return error;
    size = cipher->batch;
    cipher->batch = 0;
    return (ptrdiff_t)size;
}

static void end(struct zc_cipher *public)
{
    struct cipher *cipher = (struct cipher *)public;
    if (!cipher->can_end)
        return;
    cipher->can_end = false;
    openssl.SSL_shutdown(cipher->ssl);
    flush(cipher);
}

static void free_cipher(struct zc_cipher *public)
{
    struct cipher *cipher = (struct cipher *)public;
    openssl.SSL_free(cipher->ssl);
    openssl.BIO_free(cipher->wire);
    free(cipher);
}

static bool expect_host(SSL *ssl, const char *host)
{
    /* A certificate has an address without its interface. */
    struct zc_address bare;
    snprintf(bare.host, sizeof bare.host, "%.*s", (int)strcspn(host, "%"), host);
    return openssl.X509_VERIFY_PARAM_set1_ip_asc(openssl.SSL_get0_param(ssl), bare.host) ||
           openssl.SSL_set1_host(ssl, host);
}

/* A token counts as a resumed session, which a server that verifies peers needs a context for. */
static bool allow_token(SSL *ssl)
{
    return openssl.SSL_set_session_id_context(ssl, (const unsigned char *)"zc", 2);
}

struct zc_cipher *zc_cipher_open(struct zc_tls *tls, struct zc_stream *stream, const char *host)
{
    struct zc_tls_context *context = (struct zc_tls_context *)tls;
    struct cipher *cipher = malloc(sizeof *cipher);
    if (!cipher)
        return NULL;
    *cipher = (struct cipher){
        .public = {shake_hands, read_some, write_some, end, free_cipher, false, false},
        .context = context,
        .stream = stream,
        .ssl = openssl.SSL_new(context->settings),
    };
    BIO *inside;
    if (!cipher->ssl || !openssl.SSL_set_ex_data(cipher->ssl, 0, context) ||
        !(host ? expect_host(cipher->ssl, host) : allow_token(cipher->ssl)) ||
        !openssl.BIO_new_bio_pair(&inside, OUTPUT_SIZE, &cipher->wire, INPUT_SIZE)) {
        free_cipher(&cipher->public);
        return NULL;
    }
    openssl.SSL_set_bio(cipher->ssl, inside, inside);
    (host ? openssl.SSL_set_connect_state : openssl.SSL_set_accept_state)(cipher->ssl);
    return &cipher->public;
}
