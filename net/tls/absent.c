#include "net/tls.h"

#include <stdio.h>

struct zc_tls *zc_tls_new(const struct zc_credentials *credentials,
                          const struct zc_tls_warnings *warnings, char problem[ZC_PROBLEM_SIZE])
{
    (void)credentials, (void)warnings;
    snprintf(problem, ZC_PROBLEM_SIZE, "this zonecast was built without OpenSSL");
    return NULL;
}
