/*
 * OpenSSL, loaded on first use. Call it as openssl.SSL_new(); that works for its macros too, if the
 * function behind them is listed here.
 */
#ifndef ZC_NET_TLS_OPENSSL_H
#define ZC_NET_TLS_OPENSSL_H

#include "net/tls.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <stdbool.h>

/* clang-format off */
#define ZC_OPENSSL_FUNCTIONS(X) \
    X(BIO_free) X(BIO_new_bio_pair) X(BIO_new_mem_buf) X(BIO_nread) X(BIO_nread0) X(BIO_nwrite) \
    X(BIO_nwrite0) X(CRYPTO_set_mem_functions) X(ERR_clear_error) X(ERR_peek_error) \
    X(ERR_peek_last_error) X(ERR_pop_to_mark) X(ERR_reason_error_string) X(ERR_set_mark) \
    X(EVP_PKEY_free) X(OPENSSL_atexit) X(OPENSSL_init_crypto) X(OPENSSL_thread_stop) \
    X(OPENSSL_thread_stop_ex) X(OSSL_LIB_CTX_free) X(OSSL_LIB_CTX_new) \
    X(PEM_read_bio_PrivateKey_ex) X(PEM_read_bio_X509) X(SSL_CTX_check_private_key) \
    X(SSL_CTX_clear_options) X(SSL_CTX_ctrl) X(SSL_CTX_free) X(SSL_CTX_get_cert_store) \
    X(SSL_CTX_new_ex) X(SSL_CTX_set_cert_store) X(SSL_CTX_set_ciphersuites) \
    X(SSL_CTX_set_num_tickets) X(SSL_CTX_set_psk_client_callback) \
    X(SSL_CTX_set_psk_server_callback) X(SSL_CTX_set_verify) X(SSL_CTX_use_PrivateKey) \
    X(SSL_CTX_use_certificate) X(SSL_do_handshake) X(SSL_free) X(SSL_get0_param) X(SSL_get_error) \
    X(SSL_get_ex_data) X(SSL_get_verify_result) X(SSL_new) X(SSL_read_ex) X(SSL_session_reused) \
    X(SSL_set1_host) X(SSL_set_accept_state) X(SSL_set_bio) X(SSL_set_connect_state) \
    X(SSL_set_ex_data) X(SSL_set_session_id_context) X(SSL_shutdown) X(SSL_write_ex) X(TLS_method) \
    X(X509_STORE_add_cert) X(X509_STORE_new) X(X509_VERIFY_PARAM_set1_ip_asc) X(X509_free) \
    X(X509_new_ex) X(X509_verify_cert_error_string)
/* clang-format on */

extern struct zc_openssl {
#define ZC_MEMBER(name) __typeof__(name) *(name);
    ZC_OPENSSL_FUNCTIONS(ZC_MEMBER)
#undef ZC_MEMBER
} zc_openssl;

#define openssl zc_openssl

/* Returns null, or why it cannot be used. See zc_tls_new() for `warnings`. */
const char *zc_openssl_load(const struct zc_tls_warnings *warnings);

/* The words for an error's code. */
const char *zc_openssl_reason(unsigned long error);

#endif
