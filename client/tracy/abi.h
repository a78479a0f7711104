/*
 * Tracy 0.13's C functions, so that a program built against its TracyC.h links with us. Their
 * `secure` argument asks for a check that the profiler is running, which we always make.
 */
#ifndef ZC_CLIENT_TRACY_ABI_H
#define ZC_CLIENT_TRACY_ABI_H

#include "client/emit.h"

/* The location in a token from ___tracy_alloc_srcloc(). */
ZC_HOT uint32_t zc_token_location(uint64_t token)
{
    return (uint16_t)token;
}

#endif
