#include "net/announce.h"

#include "net/address.h"

#include <net/if.h>
#include <sys/ioctl.h>

enum {
    INTERFACES_MAX = 64,
    LOOPBACK_BROADCAST = 0x7fffffff
};

static bool takes_ipv4(int listener, struct in_addr *address)
{
    union zc_endpoint own = {0};
    if (getsockname(listener, &own.any, &(socklen_t){sizeof own}) != 0)
        return false;
    if (own.any.sa_family == AF_INET) {
        *address = own.v4.sin_addr;
        return true;
    }
    int only = 1;
    getsockopt(listener, IPPROTO_IPV6, IPV6_V6ONLY, &only, &(socklen_t){sizeof only});
    address->s_addr = INADDR_ANY;
    return !only && IN6_IS_ADDR_UNSPECIFIED(&own.v6.sin6_addr);
}

static struct zc_descriptor open_sender(struct in_addr address)
{
    struct zc_descriptor sender =
        zc_descriptor_adopt(socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    struct sockaddr_in own = {.sin_family = AF_INET, .sin_addr = address};

    /* Nothing is ever read from it. */
    if (sender.fd >= 0 &&
        setsockopt(sender.fd, SOL_SOCKET, SO_RCVBUF, &(int){0}, sizeof(int)) == 0 &&
        setsockopt(sender.fd, SOL_SOCKET, SO_BROADCAST, &(int){1}, sizeof(int)) == 0 &&
        bind(sender.fd, (struct sockaddr *)&own, sizeof own) == 0)
        return sender;
    zc_descriptor_close(sender);
    return (struct zc_descriptor){0};
}

/* A viewer dials the address that a datagram came from. */
static bool broadcast(int fd, struct in_pktinfo from, in_addr_t to, struct iovec *datagram)
{
    struct sockaddr_in everyone = {AF_INET, htons(ZC_DISCOVERY_PORT), {htonl(to)}, {0}};
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof from)] = {0};
    struct msghdr message = {
        .msg_name = &everyone,
        .msg_namelen = sizeof everyone,
        .msg_iov = datagram,
        .msg_iovlen = 1,
        .msg_control = control,
        .msg_controllen = sizeof control,
    };
    struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    header->cmsg_len = CMSG_LEN(sizeof from);
    header->cmsg_level = IPPROTO_IP;
    header->cmsg_type = IP_PKTINFO;
    memcpy(CMSG_DATA(header), &from, sizeof from);
    return sendmsg(fd, &message, MSG_NOSIGNAL) > 0;
}

/* Not getifaddrs(), which uses malloc and a descriptor of its own. Returns whether any went out. */
static bool broadcast_on_links(int fd, struct in_addr listening, struct iovec *datagram)
{
    struct ifreq interfaces[INTERFACES_MAX] = {0};
    struct ifconf list = {.ifc_len = sizeof interfaces, .ifc_req = interfaces};
    if (ioctl(fd, SIOCGIFCONF, &list) != 0)
        return false;
    bool sent = false;
    for (struct ifreq *each = interfaces; (char *)each < list.ifc_buf + list.ifc_len; each++) {
        struct sockaddr_in own;
        memcpy(&own, &each->ifr_addr, sizeof own);
        if ((listening.s_addr != INADDR_ANY && listening.s_addr != own.sin_addr.s_addr) ||
            ioctl(fd, SIOCGIFFLAGS, each) != 0 || !(each->ifr_flags & IFF_BROADCAST) ||
            ioctl(fd, SIOCGIFINDEX, each) != 0)
            continue;
        struct in_pktinfo from = {.ipi_ifindex = each->ifr_ifindex, .ipi_spec_dst = own.sin_addr};
        sent |= broadcast(fd, from, INADDR_BROADCAST, datagram);
    }
    return sent;
}

void zc_announce(struct zc_descriptor *sender, struct zc_descriptor listener,
                 const struct zc_announcement *announcement)
{
    struct sockaddr_in own = {.sin_family = AF_INET};
    if (!zc_descriptor_is_ours(listener) || !takes_ipv4(listener.fd, &own.sin_addr))
        return;
    if (!zc_descriptor_is_ours(*sender))
        *sender = open_sender(own.sin_addr);
    if (!sender->identity)
        return;

    /* This machine hears its own broadcasts too, and would list the program once more. */
    uint8_t bytes[ZC_ANNOUNCEMENT_MAX];
    struct iovec datagram = {bytes, zc_announcement_encode(bytes, announcement)};
    if (zc_is_loopback((struct sockaddr *)&own) ||
        !broadcast_on_links(sender->fd, own.sin_addr, &datagram))
        broadcast(sender->fd, (struct in_pktinfo){.ipi_spec_dst = own.sin_addr}, LOOPBACK_BROADCAST,
                  &datagram);
}
