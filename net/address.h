/* Addresses as people type them. */
#ifndef ZC_NET_ADDRESS_H
#define ZC_NET_ADDRESS_H

#include <netdb.h>
#include <netinet/in.h>
#include <stdbool.h>

enum {
    ZC_PORT_FIRST = 8086,
    ZC_PORT_LAST = 8105,
    ZC_PORT_UNSET = -1
};

struct zc_address {
    char host[256];
    int port; /* 0 to 65535, or ZC_PORT_UNSET. */
};

/*
 * Parses HOST, HOST:PORT, :PORT, PORT, IPV6 or [IPV6]:PORT. The host defaults to 127.0.0.1.
 * Returns null, or what is wrong with the text.
 */
const char *zc_address_parse(struct zc_address *address, const char *text);

/* Looks the host up, for TCP. Returns null, or why not. The caller calls freeaddrinfo(). */
const char *zc_address_resolve(const char *host, int port, struct addrinfo **found);

union zc_endpoint {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

/* Writes its address, without the port. */
void zc_endpoint_host(const union zc_endpoint *endpoint, char host[INET6_ADDRSTRLEN]);

bool zc_is_loopback(const struct sockaddr *address);

#endif
