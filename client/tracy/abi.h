/* Tracy's C functions, so that a program built against its TracyC.h links with us. */
#ifndef ZC_CLIENT_TRACY_ABI_H
#define ZC_CLIENT_TRACY_ABI_H

#include "client/emit.h"

#include <tracy/client/TracyAbi.h>

/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
typedef struct ___tracy_source_location_data zc_tracy_location;

/* The two have the same members. */
ZC_HOT const struct zc_place *zc_place_of(const zc_tracy_location *location)
{
    return (const struct zc_place *)location;
}

/* The location in a token from ___tracy_alloc_srcloc(). */
ZC_HOT uint32_t zc_token_location(uint64_t token)
{
    return (uint16_t)token;
}

#endif
