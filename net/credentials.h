/* The files with which one end of a connection proves itself, and checks the other. */
#ifndef ZC_NET_CREDENTIALS_H
#define ZC_NET_CREDENTIALS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    ZC_TOKEN_SIZE = 32, /* A file has two hexadecimal digits for each of these bytes. */
    ZC_PROBLEM_SIZE = 400
};

/* Paths. All null is no TLS. */
struct zc_credentials {
    const char *token_file;
    const char *cert;
    const char *key;
    const char *ca;
};

static inline bool zc_credentials_given(const struct zc_credentials *credentials)
{
    return credentials->token_file || credentials->cert || credentials->key || credentials->ca;
}

/* Returns null, or what is wrong with this choice of paths. It opens none of them. */
const char *zc_credentials_check(const struct zc_credentials *credentials);

/* Passes over white space and a byte order mark. Returns null, or why the text is no token. */
const char *zc_token_parse(uint8_t token[ZC_TOKEN_SIZE], const char *text, size_t size);

#endif
