#include "net/listen.h"

#include <errno.h>
#include <netinet/in.h>
#include <string.h>
#include <unistd.h>

/* The port is at the same place in both families of address. */
static in_port_t *port_of(struct sockaddr *address)
{
    return &((struct sockaddr_in *)address)->sin_port;
}

static int listen_on(struct addrinfo *where, int port)
{
    int fd = socket(where->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -errno;
    const int on = 1;
    *port_of(where->ai_addr) = htons((uint16_t)port);
    if (setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
        bind(fd, where->ai_addr, where->ai_addrlen) == 0 && listen(fd, SOMAXCONN) == 0 &&
        getsockname(fd, where->ai_addr, &where->ai_addrlen) == 0)
        return fd;
    int error = errno;
    close(fd);
    return -error;
}

int zc_listen(const struct zc_address *address, int *port, const char **why)
{
    struct addrinfo *found;
    *why = zc_address_resolve(address->host, 0, &found);
    if (*why)
        return -EADDRNOTAVAIL;

    /* Viewers dial IPv4 unless told otherwise, so that is what "localhost" should mean. */
    struct addrinfo *where = found;
    while (where->ai_family != AF_INET && where->ai_next)
        where = where->ai_next;

    bool any = address->port == ZC_PORT_UNSET;
    int last = any ? ZC_PORT_LAST : address->port;
    int fd = -EADDRINUSE;
    for (int next = any ? ZC_PORT_FIRST : last; next <= last && fd == -EADDRINUSE; next++)
        fd = listen_on(where, next);
    if (fd < 0)
        *why = strerrordesc_np(-fd);
    else
        *port = ntohs(*port_of(where->ai_addr));
    freeaddrinfo(found);
    return fd;
}
