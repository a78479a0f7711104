#include "net/tls/context.h"

static const char *meaning_for_token(int reason)
{
    switch (reason) {
    case SSL_R_BINDER_DOES_NOT_VERIFY:
    case SSL_R_SSLV3_ALERT_ILLEGAL_PARAMETER:
    case SSL_R_TLSV1_ALERT_DECRYPT_ERROR:
        return "it has a different token";
    case SSL_R_NO_SHARED_CIPHER:
    case SSL_R_NO_SUITABLE_SIGNATURE_ALGORITHM:
        return "it did not offer the token";
    case SSL_R_CERTIFICATE_VERIFY_FAILED:
        return "it uses certificates, and this end a token";
    default:
        return NULL;
    }
}

static const char *meaning_for_certificates(int reason)
{
    switch (reason) {
    case SSL_R_SSLV3_ALERT_CERTIFICATE_EXPIRED:
        return "it says that our certificate has expired";
    case SSL_R_TLSV1_ALERT_UNKNOWN_CA:
        return "it does not trust our certificate's CA, or uses a token";
    case SSL_R_SSLV3_ALERT_BAD_CERTIFICATE:
        return "it says that our certificate is not for the host name it dialled, or not yet valid";
    case SSL_R_SSLV3_ALERT_HANDSHAKE_FAILURE:
        return "it turned the handshake down; does it use a token?";
    case SSL_R_PEER_DID_NOT_RETURN_A_CERTIFICATE:
        return "it has no certificate";
    default:
        return NULL;
    }
}

static const char *meaning_of(const struct zc_tls_context *context, int reason)
{
    switch (reason) {
    case SSL_R_WRONG_VERSION_NUMBER:
    case SSL_R_HTTP_REQUEST:
    case SSL_R_PACKET_LENGTH_TOO_LONG:
        return "it does not speak TLS (Tracy's viewer needs `zonecast tunnel`)";
    case SSL_R_UNSUPPORTED_PROTOCOL:
        return "it does not speak TLS 1.3";
    default:
        return context->has_token ? meaning_for_token(reason) : meaning_for_certificates(reason);
    }
}

void zc_tls_explain(const struct zc_tls_context *context, const SSL *ssl,
                    char problem[ZC_PROBLEM_SIZE])
{
    unsigned long error = openssl.ERR_peek_last_error();
    const char *meaning =
        ERR_GET_LIB(error) == ERR_LIB_SSL ? meaning_of(context, ERR_GET_REASON(error)) : NULL;
    long verdict = openssl.SSL_get_verify_result(ssl);
    if (meaning)
        snprintf(problem, ZC_PROBLEM_SIZE, "%s", meaning);
    else if (verdict == X509_V_ERR_HOSTNAME_MISMATCH || verdict == X509_V_ERR_IP_ADDRESS_MISMATCH)
        snprintf(problem, ZC_PROBLEM_SIZE, "its certificate is not for the host name we dialled");
    else if (verdict != X509_V_OK)
        snprintf(problem, ZC_PROBLEM_SIZE, "its certificate is no good: %s",
                 openssl.X509_verify_cert_error_string(verdict));
    else
        snprintf(problem, ZC_PROBLEM_SIZE, "TLS failed: %s", zc_openssl_reason(error));
}
