#include "cli/record/launch.h"

#include "cli/access.h"

#include <errno.h>
#include <netinet/in.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    EXIT_CANNOT_RUN = 126,
    EXIT_NOT_FOUND = 127,
    EXIT_SIGNALLED = 128
};

void launch_reserve(struct zc_address *address)
{
    /* With SO_REUSEADDR on both, the program can listen on a port that this only binds. */
    struct sockaddr_in local = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0 || bind(fd, (struct sockaddr *)&local, sizeof local) != 0 ||
        setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        getsockname(fd, (struct sockaddr *)&local, &(socklen_t){sizeof local}) != 0)
        die("cannot find a free loopback port: %s", strerror(errno));
    *address = (struct zc_address){"127.0.0.1", ntohs(local.sin_port)};
}

/* Tracy's own client has no limit to its wait. A choice that the user has made holds for both. */
static bool ask_to_wait(void)
{
    const char *chosen = getenv("TRACY_NO_EXIT");
    return (chosen && *chosen) || (setenv("TRACY_NO_EXIT", "1", true) == 0 &&
                                   setenv("ZONECAST_EXIT_WAIT", "2", false) == 0);
}

static bool set_environment(const struct zc_address *address)
{
    /* Any of these would keep us out, or all but one process. */
    static const char *const unwanted[] = {"ZONECAST_CONNECT",  "ZONECAST_TOKEN_FILE",
                                           "ZONECAST_TLS_CERT", "ZONECAST_TLS_KEY",
                                           "ZONECAST_TLS_CA",   "TRACY_PORT"};
    for (size_t i = 0; i < ZC_COUNT(unwanted); i++)
        unsetenv(unwanted[i]);

    /* Tracy's own client would give the process's memory to anyone on the network. */
    return setenv("TRACY_ONLY_LOCALHOST", "1", true) == 0 &&
           setenv("TRACY_ONLY_IPV4", "1", true) == 0 &&
           setenv("ZONECAST_LISTEN", show_address(address).text, true) == 0 &&
           (address->port ? setenv("TRACY_PORT", show("%d", address->port).text, true) == 0
                          : ask_to_wait());
}

int launch(pid_t *pid, char **argv, const struct zc_address *address, bool divert_output)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int error = set_environment(address) ? 0 : errno;
    if (!error && divert_output)
        error = posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    if (!error)
        error = posix_spawnp(pid, argv[0], &actions, NULL, argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (!error)
        return 0;
    say("cannot run %s: %s", argv[0], strerror(error));
    return error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

int launch_follow(int wait_status)
{
    if (!WIFSIGNALED(wait_status))
        return WEXITSTATUS(wait_status);

    /* A core dump of ours would take the place of the command's. */
    prctl(PR_SET_DUMPABLE, 0);
    signal(WTERMSIG(wait_status), SIG_DFL);
    raise(WTERMSIG(wait_status));
    return EXIT_SIGNALLED + WTERMSIG(wait_status);
}
