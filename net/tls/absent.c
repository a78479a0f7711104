#include "net/tls.h"

#include <stdio.h>

struct zc_tls *zc_tls_new(const struct zc_credentials *credentials, void (*last_chance)(void),
                          char problem[ZC_PROBLEM_SIZE])
{
    (void)credentials, (void)last_chance;
    snprintf(problem, ZC_PROBLEM_SIZE, "this zonecast was built without OpenSSL");
    return NULL;
}
