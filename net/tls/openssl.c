#include "net/tls/openssl.h"

#include <dlfcn.h>

struct zc_openssl zc_openssl;

const char *zc_openssl_load(const struct zc_tls_warnings *warnings)
{
    static bool loaded;
    static bool hooked;
    if (!loaded) {
        void *library = dlopen("libssl.so.3", RTLD_NOW | RTLD_LOCAL);
        if (!library)
            return "libssl.so.3 cannot be loaded; is OpenSSL 3 installed?";
        loaded = true;
#define FIND(name) loaded &= (openssl.name = (__typeof__(name) *)dlsym(library, #name)) != NULL;
        ZC_OPENSSL_FUNCTIONS(FIND)
        if (!loaded)
            return "this libssl.so.3 lacks a function that is needed";
    }

    /* This changes nothing, and fails once OpenSSL has allocated anything. */
    bool host_was_first = !openssl.CRYPTO_set_mem_functions(NULL, NULL, NULL);

    /* Its exit handler would run before the last events, but only its first user can forbid it. */
    if (!openssl.OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, NULL))
        return "OpenSSL has been shut down";
    if (warnings && !hooked &&
        (!openssl.OPENSSL_atexit(warnings->last_use) ||
         (host_was_first && atexit(warnings->last_handshakes) != 0)))
        return "out of memory";
    hooked = true;
    return NULL;
}

const char *zc_openssl_reason(unsigned long error)
{
    const char *reason = openssl.ERR_reason_error_string(error);
    return reason ? reason : "OpenSSL gives no reason";
}
