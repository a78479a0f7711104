#include "net/tls/context.h"

#include "net/descriptor.h"
#include "protocol/bytes.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static const char IDENTITY[] = "zonecast";

/* Those with SHA-256, which is the hash of a key that comes from the callbacks below. */
static const char SUITES[] = "TLS_AES_128_GCM_SHA256:TLS_CHACHA20_POLY1305_SHA256";

enum {
    FILE_MAX = 1 << 20
};

struct file {
    size_t size;
    char text[FILE_MAX];
};

/* Takes a file into the context. Returns null, or what is wrong with it. */
typedef const char *file_user(struct zc_tls_context *context, const struct file *file);

/* ---- A token -------------------------------------------------------------------------------- */

static unsigned find_token(SSL *ssl, const char *identity, unsigned char *key, unsigned capacity)
{
    const struct zc_tls_context *context = openssl.SSL_get_ex_data(ssl, 0);
    if (strcmp(identity, IDENTITY) != 0 || capacity < ZC_TOKEN_SIZE)
        return 0;
    memcpy(key, context->token, ZC_TOKEN_SIZE);
    return ZC_TOKEN_SIZE;
}

static unsigned offer_token(SSL *ssl, const char *hint, char *identity, unsigned identity_capacity,
                            unsigned char *key, unsigned capacity)
{
    (void)hint;
    snprintf(identity, identity_capacity, "%s", IDENTITY);
    return find_token(ssl, identity, key, capacity);
}

static const char *use_token(struct zc_tls_context *context, const struct file *file)
{
    context->has_token = true;
    openssl.SSL_CTX_set_psk_server_callback(context->settings, find_token);
    openssl.SSL_CTX_set_psk_client_callback(context->settings, offer_token);
    return zc_token_parse(context->token, file->text, file->size);
}

/* ---- Certificates --------------------------------------------------------------------------- */

/* Without this, OpenSSL would ask at the host's terminal. */
static int no_password(char *password, int capacity, int writing, void *unused)
{
    (void)password, (void)capacity, (void)writing, (void)unused;
    return -1;
}

static const char *use_certificates(struct zc_tls_context *context, const struct file *file,
                                    bool (*add)(SSL_CTX *settings, X509 *certificate, bool first))
{
    BIO *input = openssl.BIO_new_mem_buf(file->text, (int)file->size);
    const char *problem = "has no certificate in PEM form";
    for (bool first = true, more = input; more; first = false) {
        X509 *certificate = openssl.X509_new_ex(context->library, NULL);
        more = openssl.PEM_read_bio_X509(input, &certificate, no_password, NULL);
        if (more) {
            more = add(context->settings, certificate, first);
            problem = more ? NULL : "has a certificate that OpenSSL turns down; is its key weak?";
        }
        openssl.X509_free(certificate);
    }
    openssl.BIO_free(input);
    return problem;
}

static bool add_to_chain(SSL_CTX *settings, X509 *certificate, bool first)
{
    return first ? openssl.SSL_CTX_use_certificate(settings, certificate)
                 : openssl.SSL_CTX_add1_chain_cert(settings, certificate);
}

static bool add_to_trusted(SSL_CTX *settings, X509 *certificate, bool first)
{
    (void)first;
    return openssl.X509_STORE_add_cert(openssl.SSL_CTX_get_cert_store(settings), certificate);
}

static const char *use_chain(struct zc_tls_context *context, const struct file *file)
{
    return use_certificates(context, file, add_to_chain);
}

static const char *use_authorities(struct zc_tls_context *context, const struct file *file)
{
    return use_certificates(context, file, add_to_trusted);
}

static const char *use_key(struct zc_tls_context *context, const struct file *file)
{
    BIO *input = openssl.BIO_new_mem_buf(file->text, (int)file->size);
    EVP_PKEY *key = input ? openssl.PEM_read_bio_PrivateKey_ex(input, NULL, no_password, NULL,
                                                               context->library, NULL)
                          : NULL;
    const char *problem = key ? NULL : "has no key in PEM form, or one that needs a password";
    if (key && !(openssl.SSL_CTX_use_PrivateKey(context->settings, key) &&
                 openssl.SSL_CTX_check_private_key(context->settings)))
        problem = "does not belong to the certificate";
    openssl.EVP_PKEY_free(key);
    openssl.BIO_free(input);
    return problem;
}

/* ---- Both ----------------------------------------------------------------------------------- */

/* Returns 0 or an errno value. It may be a pipe. */
static int read_file(struct file *file, const char *path)
{
    struct zc_descriptor input = zc_descriptor_adopt(open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY));
    int error = input.fd < 0 ? errno : 0;
    for (ssize_t size = 1; !error && size;) {
        size = read(input.fd, file->text + file->size, FILE_MAX - file->size);
        if (size > 0)
            file->size += (size_t)size;
        else if (size < 0 && errno != EINTR)
            error = errno;
    }
    zc_descriptor_close(input);
    return file->size == FILE_MAX ? EFBIG : error;
}

static bool load(struct zc_tls_context *context, const char *what, const char *path, file_user *use,
                 char problem[ZC_PROBLEM_SIZE])
{
    struct file *file = calloc(1, sizeof *file);
    int error = file ? read_file(file, path) : ENOMEM;
    const char *flaw = error ? NULL : use(context, file);
    if (error)
        snprintf(problem, ZC_PROBLEM_SIZE, "cannot read the %s file %s: %s", what, path,
                 strerrordesc_np(error));
    else if (flaw)
        snprintf(problem, ZC_PROBLEM_SIZE, "the %s file %s %s%s", what, path, flaw,
                 use == use_token ? "; `zonecast token` prints a token, of 64 hex digits" : "");
    if (file)
        explicit_bzero(file->text, file->size);
    free(file);
    return !error && !flaw;
}

/* The system's configuration has been applied, so all that matters is set and none is assumed. */
static bool configure(SSL_CTX *settings)
{
    X509_STORE *nobody = openssl.X509_STORE_new();
    if (!nobody)
        return false;
    openssl.SSL_CTX_set_cert_store(settings, nobody);
    openssl.SSL_CTX_set_verify(settings, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, NULL);
    openssl.SSL_CTX_clear_options(settings, SSL_OP_ALLOW_NO_DHE_KEX);
    openssl.SSL_CTX_set_session_cache_mode(settings, SSL_SESS_CACHE_OFF);
    return openssl.SSL_CTX_set0_verify_cert_store(settings, NULL) &&
           openssl.SSL_CTX_set_min_proto_version(settings, TLS1_3_VERSION) &&
           openssl.SSL_CTX_set_max_proto_version(settings, TLS1_3_VERSION) &&
           openssl.SSL_CTX_set_ciphersuites(settings, SUITES) &&
           openssl.SSL_CTX_set_num_tickets(settings, 0);
}

static bool set_up(struct zc_tls_context *context, const struct zc_credentials *credentials,
                   char problem[ZC_PROBLEM_SIZE])
{
    context->library = openssl.OSSL_LIB_CTX_new();
    if (context->library)
        context->settings = openssl.SSL_CTX_new_ex(context->library, NULL, openssl.TLS_method());
    if (!context->settings || !configure(context->settings)) {
        snprintf(problem, ZC_PROBLEM_SIZE, "cannot set OpenSSL up: %s",
                 zc_openssl_reason(openssl.ERR_peek_last_error()));
        return false;
    }
    if (credentials->token_file)
        return load(context, "token", credentials->token_file, use_token, problem);
    return load(context, "certificate", credentials->cert, use_chain, problem) &&
           load(context, "key", credentials->key, use_key, problem) &&
           load(context, "CA", credentials->ca, use_authorities, problem);
}

static void free_context(struct zc_tls *tls)
{
    struct zc_tls_context *context = (struct zc_tls_context *)tls;
    openssl.SSL_CTX_free(context->settings);
    openssl.OSSL_LIB_CTX_free(context->library);
    explicit_bzero(context->token, sizeof context->token);
    free(context);
}

struct zc_tls *zc_tls_new(const struct zc_credentials *credentials,
                          const struct zc_tls_warnings *warnings, char problem[ZC_PROBLEM_SIZE])
{
    const char *obstacle = zc_openssl_load(warnings);
    struct zc_tls_context *context = obstacle ? NULL : calloc(1, sizeof *context);
    if (!context) {
        snprintf(problem, ZC_PROBLEM_SIZE, "%s", obstacle ? obstacle : "out of memory");
        return NULL;
    }
    context->tls = (struct zc_tls){zc_cipher_open, openssl.OPENSSL_thread_stop, free_context};

    openssl.ERR_set_mark();
    bool ready = set_up(context, credentials, problem);
    openssl.ERR_pop_to_mark();
    if (!ready) {
        free_context(&context->tls);
        return NULL;
    }

    /* This thread may outlive the context, and must keep nothing of it. */
    openssl.OPENSSL_thread_stop_ex(context->library);
    return &context->tls;
}
