#include "net/peer_table.h"

#include "net/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* An end as the table shows it. In that of IPv6, an IPv4 address is a mapped one. */
static int print_end(char *text, int family, int table, const __be32 *address, __be16 port)
{
    if (table == AF_INET)
        return sprintf(text, " %08X:%04X", address[0], ntohs(port));
    const __be32 mapped[4] = {0, 0, htonl(0xffff), address[0]};
    const __be32 *words = family == AF_INET ? mapped : address;
    return sprintf(text, " %08X%08X%08X%08X:%04X", words[0], words[1], words[2], words[3],
                   ntohs(port));
}

/* After the state come SENDING:UNREAD, TIMER:EXPIRY and RETRIES in hexadecimal, and the owner. */
static int parse_rest(char *at, struct inet_diag_msg *peer)
{
    __u32 fields[6];
    for (size_t i = 0; i < 6; i++) {
        const char *start = at + (*at == ':');
        fields[i] = (__u32)strtoul(start, &at, i < 5 ? 16 : 10);
        if (at == start || (*at != ' ' && *at != ':'))
            return -EPROTO;
    }
    *peer = (struct inet_diag_msg){
        .idiag_state = TCP_ESTABLISHED, .idiag_rqueue = fields[1], .idiag_uid = fields[5]};
    return 0;
}

/* Not with stdio, which allocates. */
static int find_row(struct zc_descriptor table, const char *key, struct inet_diag_msg *peer)
{
    char rows[4096];
    for (size_t kept = 0; zc_descriptor_is_ours(table);) {
        ssize_t size = read(table.fd, rows + kept, sizeof rows - 1 - kept);
        if (size <= 0)
            return size < 0 ? -errno : -ENOENT;
        rows[kept + (size_t)size] = '\0';
        char *row = rows;
        for (char *end; (end = strchr(row, '\n')); row = end + 1) {
            *end = '\0';
            char *found = strstr(row, key);
            if (found)
                return parse_rest(found + strlen(key), peer);
        }
        kept = strlen(row);
        memmove(rows, row, kept);
    }
    return -EBADF;
}

static int search(int family, const struct inet_diag_req_v2 *request, struct inet_diag_msg *peer)
{
    const struct inet_diag_sockid *ends = &request->id;
    char key[96];
    char *at = key;
    at += print_end(at, request->sdiag_family, family, ends->idiag_src, ends->idiag_sport);
    at += print_end(at, request->sdiag_family, family, ends->idiag_dst, ends->idiag_dport);
    sprintf(at, " %02X ", TCP_ESTABLISHED);

    const char *path =
        family == AF_INET ? "/proc/thread-self/net/tcp" : "/proc/thread-self/net/tcp6";
    struct zc_descriptor table = zc_descriptor_adopt(open(path, O_RDONLY | O_CLOEXEC));
    if (table.fd < 0)
        return errno == ENOENT && family == request->sdiag_family ? -EOPNOTSUPP : -errno;
    int result = find_row(table, key, peer);
    zc_descriptor_close(table);
    return result;
}

int zc_peer_table_find(const struct inet_diag_req_v2 *request, struct inet_diag_msg *peer)
{
    int result = request->sdiag_family == AF_INET ? search(AF_INET, request, peer) : -ENOENT;
    return result == -ENOENT ? search(AF_INET6, request, peer) : result;
}
