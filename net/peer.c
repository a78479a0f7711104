#include "net/peer.h"

#include "net/address.h"
#include "net/peer_table.h"

#include <errno.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <linux/sockios.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <sys/ioctl.h>

enum {
    QUIET_SECONDS = 4,
    PROBE_SECONDS = 2,
    PROBES = 3,
    DEAD_SECONDS = QUIET_SECONDS + PROBES * PROBE_SECONDS
};

static void copy_endpoint(const union zc_endpoint *from, __be32 *address, __be16 *port)
{
    *port = from->v4.sin_port;
    if (from->any.sa_family == AF_INET)
        memcpy(address, &from->v4.sin_addr, sizeof from->v4.sin_addr);
    else
        memcpy(address, &from->v6.sin6_addr, sizeof from->v6.sin6_addr);
}

/* Looks up the one socket whose two ends are those of `fd`, the other way round. */
static int find_peer(int fd, struct inet_diag_msg *peer)
{
    union zc_endpoint ours = {0};
    union zc_endpoint theirs = {0};
    if (getsockname(fd, &ours.any, &(socklen_t){sizeof ours}) != 0 ||
        getpeername(fd, &theirs.any, &(socklen_t){sizeof theirs}) != 0)
        return -ENOENT;

    struct {
        struct nlmsghdr header;
        struct inet_diag_req_v2 body;
    } request = {
        {.nlmsg_len = sizeof request,
         .nlmsg_type = SOCK_DIAG_BY_FAMILY,
         .nlmsg_flags = NLM_F_REQUEST},
        {.sdiag_family = (__u8)ours.any.sa_family,
         .sdiag_protocol = IPPROTO_TCP,
         .id.idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}},
    };
    copy_endpoint(&theirs, request.body.id.idiag_src, &request.body.id.idiag_sport);
    copy_endpoint(&ours, request.body.id.idiag_dst, &request.body.id.idiag_dport);

    struct {
        struct nlmsghdr header;
        union {
            struct inet_diag_msg found;
            struct nlmsgerr failure;
        };
    } reply = {0};
    struct zc_descriptor kernel =
        zc_descriptor_adopt(socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG));
    if (kernel.fd < 0)
        return zc_peer_table_find(&request.body, peer); /* Under an emulator, or in a sandbox. */
    const struct sockaddr_nl address = {.nl_family = AF_NETLINK};
    int result = 0;
    if (sendto(kernel.fd, &request, sizeof request, MSG_NOSIGNAL, (const struct sockaddr *)&address,
               sizeof address) < 0 ||
        recv(kernel.fd, &reply, sizeof reply, MSG_DONTWAIT) < 0)
        result = -errno;
    else if (reply.header.nlmsg_type != SOCK_DIAG_BY_FAMILY)
        result = reply.failure.error == -ENOENT ? -ENOENT : -EOPNOTSUPP;
    zc_descriptor_close(kernel);
    *peer = reply.found;
    return result;
}

int zc_peer_user(int fd, uid_t *user)
{
    struct inet_diag_msg peer;
    int result = find_peer(fd, &peer);
    if (result < 0)
        return result;

    /* A socket that is closing may have lost its owner, and then shows as root's. */
    if (peer.idiag_state != TCP_ESTABLISHED)
        return -ENOENT;
    *user = peer.idiag_uid;
    return 0;
}

size_t zc_peer_unread(struct zc_descriptor socket)
{
    int unacknowledged = 0;
    struct inet_diag_msg peer;
    if (!zc_descriptor_is_ours(socket))
        return 0;
    ioctl(socket.fd, SIOCOUTQ, &unacknowledged);
    return (size_t)unacknowledged + (find_peer(socket.fd, &peer) == 0 ? peer.idiag_rqueue : 0);
}

/* Not TCP_USER_TIMEOUT, which also gives up on a viewer that is alive but has stopped reading. */
void zc_peer_keep_alive(int fd)
{
    setsockopt(fd, IPPROTO_TCP, TCP_KEEPIDLE, &(int){QUIET_SECONDS}, sizeof(int));
    setsockopt(fd, IPPROTO_TCP, TCP_KEEPINTVL, &(int){PROBE_SECONDS}, sizeof(int));
    setsockopt(fd, IPPROTO_TCP, TCP_KEEPCNT, &(int){PROBES}, sizeof(int));
    setsockopt(fd, SOL_SOCKET, SO_KEEPALIVE, &(int){1}, sizeof(int));
}

/* All zeros if there is no such socket. */
static struct tcp_info state_of(struct zc_descriptor socket)
{
    struct tcp_info state = {0};
    if (zc_descriptor_is_ours(socket))
        getsockopt(socket.fd, IPPROTO_TCP, TCP_INFO, &state, &(socklen_t){sizeof state});
    return state;
}

bool zc_peer_is_dead(struct zc_descriptor socket)
{
    struct tcp_info state = state_of(socket);
    return state.tcpi_last_ack_recv >= 1000 * DEAD_SECONDS &&
           (state.tcpi_retransmits >= PROBES || state.tcpi_probes >= PROBES);
}

bool zc_peer_has_left(struct zc_descriptor socket)
{
    return state_of(socket).tcpi_state != TCP_ESTABLISHED;
}
