#include "cli/record/listeners.h"

#include "cli/command.h"
#include "cli/record/family.h"

#include <arpa/inet.h>
#include <errno.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <unistd.h>

/* This tells the port of Tracy's own client from the others of its process. */
static const uint32_t TRACY_BACKLOG = 4;

static bool owns(void *inode, pid_t pid)
{
    return family_has_socket(pid, *(uint64_t *)inode) && family_has_tracy(pid);
}

static void consider(struct listeners *listeners, const struct inet_diag_msg *listener)
{
    const struct inet_diag_sockid *id = &listener->id;
    bool is_ipv4 = listener->idiag_family == AF_INET;
    bool is_marked = is_ipv4 && id->idiag_src[0] == listeners->mark.s_addr;
    uint64_t inode = listener->idiag_inode;
    if ((!is_marked && listener->idiag_wqueue != TRACY_BACKLOG) ||
        zc_map_find(&listeners->seen, inode))
        return;

    struct zc_address address = {.port = ntohs(id->idiag_sport)};
    if (id->idiag_src[0] | id->idiag_src[1] | id->idiag_src[2] | id->idiag_src[3])
        inet_ntop(listener->idiag_family, id->idiag_src, address.host, sizeof address.host);
    else
        snprintf(address.host, sizeof address.host, "%s", is_ipv4 ? "127.0.0.1" : "::1");
    pid_t tracy = is_marked ? 0 : family_find(owns, &inode);

    /* A zonecast program admits its own user and root, so nobody else's is worth a call. */
    bool is_ours = is_marked ? !geteuid() || listener->idiag_uid == geteuid() : tracy != 0;
    if (!is_ours || listeners->found(listeners->context, &address, inode, tracy))
        allocated(zc_map_add(&listeners->seen, inode, 0));
}

/* Returns whether the kernel gave the whole list. */
static bool scan_family(struct listeners *listeners, uint8_t family)
{
    const struct {
        struct nlmsghdr header;
        struct inet_diag_req_v2 body;
    } request = {
        {.nlmsg_len = sizeof request,
         .nlmsg_type = SOCK_DIAG_BY_FAMILY,
         .nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP},
        {.sdiag_family = family, .sdiag_protocol = IPPROTO_TCP, .idiag_states = 1 << TCP_LISTEN},
    };
    if (send(listeners->kernel, &request, sizeof request, 0) < 0)
        return false;
    struct nlmsghdr reply[32768 / sizeof(struct nlmsghdr)];
    for (ssize_t size; (size = recv(listeners->kernel, reply, sizeof reply, MSG_DONTWAIT)) > 0;) {
        for (struct nlmsghdr *part = reply; NLMSG_OK(part, size); part = NLMSG_NEXT(part, size)) {
            if (part->nlmsg_type != SOCK_DIAG_BY_FAMILY)
                return part->nlmsg_type == NLMSG_DONE && *(const int *)NLMSG_DATA(part) == 0;
            consider(listeners, NLMSG_DATA(part));
        }
    }
    return false;
}

void listeners_scan(struct listeners *listeners)
{
    if (listeners->kernel >= 0 && scan_family(listeners, AF_INET))
        scan_family(listeners, AF_INET6);
}

bool listeners_open(struct listeners *listeners, struct zc_address *for_zonecast)
{
    /* Somewhere in 127.128.0.0/10, which people have no reason to type. */
    uint32_t chance;
    if (getrandom(&chance, sizeof chance, 0) != sizeof chance)
        die("cannot pick an address: %s", strerror(errno));
    listeners->mark.s_addr = htonl(0x7f800000 | chance >> 10);
    listeners->kernel = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
    if (listeners->kernel < 0 || !scan_family(listeners, AF_INET)) {
        listeners_close(listeners);
        return false;
    }
    inet_ntop(AF_INET, &listeners->mark, for_zonecast->host, sizeof for_zonecast->host);
    for_zonecast->port = 0;

    /* A process whose parent ends stays our descendant. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    return true;
}

void listeners_close(struct listeners *listeners)
{
    if (listeners->kernel >= 0)
        close(listeners->kernel);
    listeners->kernel = -1;
    zc_map_free(&listeners->seen);
}

void listeners_forget(struct listeners *listeners, uint64_t inode)
{
    zc_set_try_remove(&listeners->seen, inode);
}
