#include "dial.h"

#include <err.h>
#include <netinet/in.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    REDIAL_US = 10000,
    STATUS_ACCEPTED = 1,
    WELCOME_SIZE = 1170,
    WELCOME_PID = 48,
    WELCOME_FLAGS = 64,
    FLAG_ON_DEMAND = 1,
    ON_DEMAND_SIZE = 16
};

static bool receive(int fd, void *bytes, size_t size)
{
    return recv(fd, bytes, size, MSG_WAITALL) == (ssize_t)size;
}

static bool shake_hands(int fd, uint8_t protocol, pid_t *client)
{
    const uint8_t hello[] = {'T', 'r', 'a', 'c', 'y', 'P', 'r', 'f', protocol, 0, 0, 0};
    uint8_t status, welcome[WELCOME_SIZE], on_demand[ON_DEMAND_SIZE];

    if (send(fd, hello, sizeof hello, MSG_NOSIGNAL) < 0 || !receive(fd, &status, sizeof status))
        return false;
    if (status != STATUS_ACCEPTED)
        errx(EXIT_FAILURE, "the client refused with status %d", status);
    if (!receive(fd, welcome, sizeof welcome))
        return false;
    memcpy(client, welcome + WELCOME_PID, sizeof *client);
    return !(welcome[WELCOME_FLAGS] & FLAG_ON_DEMAND) || receive(fd, on_demand, sizeof on_demand);
}

int dial(uint16_t port, uint8_t protocol, pid_t *client)
{
    const struct sockaddr_in address = {
        .sin_family = AF_INET,
        .sin_port = htons(port),
        .sin_addr.s_addr = htonl(INADDR_LOOPBACK),
    };
    for (;;) {
        int fd = socket(AF_INET, SOCK_STREAM, 0);
        if (fd < 0)
            err(EXIT_FAILURE, "socket");
        if (connect(fd, (const struct sockaddr *)&address, sizeof address) == 0 &&
            shake_hands(fd, protocol, client))
            return fd;
        close(fd);
        usleep(REDIAL_US);
    }
}
