/* What a host does to its process: fork, exec, daemonise, and close descriptors that are not its.
 */
#include "../puppet.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    REOPENED_END = 100
};

/* PROGRAM ARGUMENT... */
static void exec(char **args)
{
    execvp(args[0], args);
    die("exec", strerror(errno));
}

/* The daemon goes on reading commands. Answers with its id. */
static void daemonise(char **args)
{
    (void)args;
    if (daemon(1, 1) != 0)
        die("daemon", strerror(errno));
    reply(getpid());
}

/* COMMAND. As in_child, but no fork handler runs. */
static void in_raw_child(char **args)
{
    int status;
    pid_t child = _Fork();
    if (child == 0) {
        run_command(args);
        exit(0);
    }
    if (child < 0 || waitpid(child, &status, 0) < 0)
        die("_Fork", strerror(errno));
    reply(status);
}

static void emit_in_fork_handler(void)
{
    static int calls;
    char name[32];
    ZC_ZONE_DYNAMIC(zone, name, (size_t)snprintf(name, sizeof name, "handler %d", calls++));
}

static void emit_at_fork(char **args)
{
    (void)args;
    pthread_atfork(emit_in_fork_handler, emit_in_fork_handler, emit_in_fork_handler);
}

static void close_from(int first)
{
    int saved = errno;
    for (int fd = first; fd < REOPENED_END; fd++)
        close(fd);
    errno = saved;
}

/* FIRST */
static void close_all(char **args)
{
    close_from((int)number(args[0]));
}

/* FIRST. Closes the descriptors from there on, and opens a file named after each number. */
static void reopen_as_files(char **args)
{
    close_from((int)number(args[0]));
    for (int fd = 0; fd < REOPENED_END - 1;) {
        char name[32];
        fd = open("new", O_RDWR | O_CREAT, 0600);
        snprintf(name, sizeof name, "file-%d", fd);
        if (fd < 0 || rename("new", name) != 0)
            die("open", strerror(errno));
    }
}

static int sockets[REOPENED_END];
static int socket_count;

/* BYTES. The same with pairs of sockets, each of which has that much to read. */
static void reopen_as_sockets(char **args)
{
    close_from(3);
    for (int *pair = sockets; pair == sockets || pair[-1] < REOPENED_END - 1; pair += 2) {
        if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, pair) != 0)
            die("socketpair", strerror(errno));
        for (int i = 0; i < 2; i++, socket_count++)
            send(pair[i], "the host's", number(args[0]), 0);
    }
}

/* Answers with what each has to read, or -1 if it has been closed or shut down. */
static void read_sockets(char **args)
{
    (void)args;
    int saved = errno;
    for (int i = 0; i < socket_count; i++) {
        char bytes[256];
        ssize_t size = recv(sockets[i], bytes, sizeof bytes, 0);
        bool is_open = recv(sockets[i], bytes, 1, 0) < 0 && errno == EAGAIN;
        reply(!is_open ? -1 : size > 0 ? size : 0);
    }
    errno = saved;
}

/* As a sandbox does. */
static void forbid_netlink(char **args)
{
    (void)args;
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_socket, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args)),
        BPF_JUMP(BPF_JMP | BPF_JEQ, AF_NETLINK, 0, 1),
        BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | EAFNOSUPPORT),
        BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0)
        die("seccomp", strerror(errno));
}

const struct command process_commands[] = {
    {"exec", exec},
    {"daemonise", daemonise},
    {"in_raw_child", in_raw_child},
    {"emit_at_fork", emit_at_fork},
    {"close_all", close_all},
    {"reopen_as_files", reopen_as_files},
    {"reopen_as_sockets", reopen_as_sockets},
    {"read_sockets", read_sockets},
    {"forbid_netlink", forbid_netlink},
    {0},
};
