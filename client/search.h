/* Looks a host up without blocking. A name gets a short-lived thread; an address needs none. */
#ifndef ZC_CLIENT_SEARCH_H
#define ZC_CLIENT_SEARCH_H

#include "net/address.h"

/* Returns null for lack of memory or threads. */
struct zc_search *zc_search_start(const struct zc_address *address);

/* Returns whether it is over. Then *problem is null, and *found lasts as long as the search. */
bool zc_search_result(struct zc_search *search, const struct addrinfo **found,
                      const char **problem);

/* It need not be over. Null is ignored. */
void zc_search_free(struct zc_search *search);

#endif
