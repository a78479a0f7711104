#include "net/address.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_number(const char *text)
{
    return *text && text[strspn(text, "0123456789")] == '\0';
}

const char *zc_address_parse(struct zc_address *address, const char *text)
{
    const char *host = text;
    size_t host_size = strlen(text);
    const char *port = NULL;
    const char *colon = strchr(text, ':');

    if (*text == '[') {
        const char *close = strchr(text, ']');
        if (!close || (close[1] && close[1] != ':'))
            return "an IPv6 address is written [ADDRESS]:PORT";
        host = text + 1;
        host_size = (size_t)(close - host);
        port = close[1] ? close + 2 : NULL;
    } else if (is_number(text)) {
        host_size = 0;
        port = text;
    } else if (colon && !strchr(colon + 1, ':')) {
        host_size = (size_t)(colon - text);
        port = colon + 1;
    }

    if (host_size >= sizeof address->host)
        return "the host name is too long";
    if (port && (!is_number(port) || strtoul(port, NULL, 10) > 65535))
        return "the port must be a number from 0 to 65535";
    if (host_size)
        snprintf(address->host, sizeof address->host, "%.*s", (int)host_size, host);
    else
        snprintf(address->host, sizeof address->host, "127.0.0.1");
    address->port = port ? (int)strtoul(port, NULL, 10) : ZC_PORT_UNSET;
    return NULL;
}

const char *zc_address_resolve(const char *host, int port, struct addrinfo **found)
{
    char service[16];
    snprintf(service, sizeof service, "%d", port);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    int error = getaddrinfo(host, service, &hints, found);
    return error ? gai_strerror(error) : NULL;
}

void zc_endpoint_host(const union zc_endpoint *endpoint, char host[INET6_ADDRSTRLEN])
{
    const struct in6_addr *ip = &endpoint->v6.sin6_addr;
    if (endpoint->any.sa_family != AF_INET6)
        inet_ntop(AF_INET, &endpoint->v4.sin_addr, host, INET6_ADDRSTRLEN);
    else if (IN6_IS_ADDR_V4MAPPED(ip))
        inet_ntop(AF_INET, ip->s6_addr + 12, host, INET6_ADDRSTRLEN);
    else
        inet_ntop(AF_INET6, ip, host, INET6_ADDRSTRLEN);
}

bool zc_is_loopback(const struct sockaddr *address)
{
    if (address->sa_family == AF_INET)
        return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) >> 24 == 127;
    const struct in6_addr *ip = &((const struct sockaddr_in6 *)address)->sin6_addr;
    return IN6_IS_ADDR_LOOPBACK(ip) || (IN6_IS_ADDR_V4MAPPED(ip) && ip->s6_addr[12] == 127);
}
