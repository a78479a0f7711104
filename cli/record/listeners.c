#include "cli/record/listeners.h"

#include "cli/command.h"

#include <arpa/inet.h>
#include <dirent.h>
#include <errno.h>
#include <glob.h>
#include <inttypes.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <unistd.h>

/* Together these tell the port of Tracy's own client from the others of its process. */
static const char TRACY_THREAD[] = "Tracy Profiler\n";
static const uint32_t TRACY_BACKLOG = 4;

/* ---- Processes ------------------------------------------------------------------------------ */

/* Gives the empty text if the file cannot be read: its process may just have ended. */
static void read_start(const char *path, char *text, size_t capacity)
{
    FILE *file = fopen(path, "re");
    text[file ? fread(text, 1, capacity - 1, file) : 0] = '\0';
    if (file)
        fclose(file);
}

static bool is_descendant(long pid)
{
    for (const pid_t self = getpid(); pid > 1;) {
        char path[64];
        char status[256];
        snprintf(path, sizeof path, "/proc/%ld/stat", pid);
        read_start(path, status, sizeof status);

        /* The parent follows the name in brackets, and one letter. */
        const char *name_end = strrchr(status, ')');
        pid = name_end && strlen(name_end) > 4 ? strtol(name_end + 4, NULL, 10) : 0;
        if (pid == self)
            return true;
    }
    return false;
}

static void read_link(const char *path, char *text, size_t capacity)
{
    ssize_t size = readlink(path, text, capacity - 1);
    text[size > 0 ? size : 0] = '\0';
}

/* Whether one of the files that match a pattern, under a process's directory, reads as `wanted`. */
static bool has_file(long pid, const char *files, void (*load)(const char *, char *, size_t),
                     const char *wanted)
{
    char text[64];
    glob_t matches = {0};
    bool has = false;
    snprintf(text, sizeof text, "/proc/%ld/%s", pid, files);
    glob(text, GLOB_NOSORT, NULL, &matches);
    for (size_t i = 0; i < matches.gl_pathc && !has; i++) {
        load(matches.gl_pathv[i], text, sizeof text);
        has = strcmp(text, wanted) == 0;
    }
    globfree(&matches);
    return has;
}

static bool belongs_to_our_tracy(uint64_t inode)
{
    char name[32];
    snprintf(name, sizeof name, "socket:[%" PRIu64 "]", inode);
    DIR *processes = opendir("/proc");
    bool belongs = false;
    for (const struct dirent *entry; processes && !belongs && (entry = readdir(processes));) {
        long pid = strtol(entry->d_name, NULL, 10);
        belongs = is_descendant(pid) && has_file(pid, "fd/*", read_link, name) &&
                  has_file(pid, "task/*/comm", read_start, TRACY_THREAD);
    }
    if (processes)
        closedir(processes);
    return belongs;
}

/* ---- Sockets -------------------------------------------------------------------------------- */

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

    /* A zonecast program admits its own user and root, so nobody else's is worth a call. */
    bool is_ours =
        is_marked ? !geteuid() || listener->idiag_uid == geteuid() : belongs_to_our_tracy(inode);
    if (!is_ours || listeners->found(listeners->context, &address, inode))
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
