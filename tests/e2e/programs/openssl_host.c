/*
 * A program that uses OpenSSL itself, from `before` zonecast starts or only `after`. It says when
 * zonecast has started, ends when its input does, and has a zone in an exit handler.
 */
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zonecast/zonecast.h>

enum {
    OWN_REASON = 123
};

static void at_exit(void)
{
    ZC_ZONE("exit handler");
}

static bool can_use_openssl(void)
{
    SSL_CTX *context = SSL_CTX_new(TLS_method());
    bool untouched = context && SSL_CTX_get_verify_mode(context) == SSL_VERIFY_NONE;
    SSL_CTX_free(context);
    return untouched;
}

static bool has_only_own_error(void)
{
    return ERR_GET_REASON(ERR_get_error()) == OWN_REASON && !ERR_get_error();
}

int main(int argc, char **argv)
{
    bool before = argc > 1 && strcmp(argv[1], "before") == 0;
    if (!before)
        atexit(at_exit);
    if (before && can_use_openssl()) {
        atexit(at_exit);
        ERR_raise(ERR_LIB_USER, OWN_REASON);
    }
    int started = zc_start(NULL);
    bool errors_kept = before ? has_only_own_error() : !ERR_get_error();
    printf("started=%d errors_kept=%d usable=%d\n", started, errors_kept, can_use_openssl());
    fflush(stdout);

    while (getchar() != EOF)
        continue;
    for (int i = 0; i < 100000; i++) {
        ZC_ZONE("last");
    }
    puts("ending");
    fflush(stdout);
    return 0;
}
