#include "net/dial.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* An address that drops packets must not keep the host's others from their turn. */
static const double ATTEMPT_SECONDS = 3;

static void wait_for(struct zc_dialer *dialer, double seconds)
{
    ev_timer_stop(dialer->loop, &dialer->timer);
    ev_timer_set(&dialer->timer, seconds, 0);
    ev_timer_start(dialer->loop, &dialer->timer);
}

static void abandon_attempt(struct zc_dialer *dialer)
{
    if (!ev_is_active(&dialer->attempt))
        return;
    ev_io_stop(dialer->loop, &dialer->attempt);
    close(dialer->attempt.fd);
}

static void fail(struct zc_dialer *dialer, int error)
{
    abandon_attempt(dialer);
    dialer->error = error;
    wait_for(dialer, dialer->next ? 0 : dialer->interval);
}

/* Dialling a free port of this machine for long enough picks that very port as the source. */
static bool reached_itself(int fd)
{
    struct sockaddr_storage own = {0};
    struct sockaddr_storage peer = {0};
    getsockname(fd, (struct sockaddr *)&own, &(socklen_t){sizeof own});
    getpeername(fd, (struct sockaddr *)&peer, &(socklen_t){sizeof peer});
    return memcmp(&own, &peer, sizeof own) == 0;
}

static void on_outcome(struct ev_loop *loop, ev_io *attempt, int events)
{
    (void)events;
    struct zc_dialer *dialer = attempt->data;
    int error = 0;
    getsockopt(attempt->fd, SOL_SOCKET, SO_ERROR, &error, &(socklen_t){sizeof error});
    if (!error && reached_itself(attempt->fd)) {
        /* With a reset, or TIME_WAIT would keep the port from the program that is awaited. */
        setsockopt(attempt->fd, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1},
                   sizeof(struct linger));
        error = ECONNREFUSED;
    }
    if (error) {
        fail(dialer, error);
        return;
    }
    ev_io_stop(loop, attempt);
    zc_dialer_stop(dialer);
    dialer->connected(dialer->context, attempt->fd);
}

static void on_timer(struct ev_loop *loop, ev_timer *timer, int events)
{
    (void)events;
    struct zc_dialer *dialer = timer->data;
    if (ev_is_active(&dialer->attempt)) {
        fail(dialer, ETIMEDOUT);
        return;
    }

    const struct addrinfo *address = dialer->next ? dialer->next : dialer->addresses;
    dialer->next = address->ai_next;
    int fd = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0) {
        fail(dialer, errno);
        return;
    }
    ev_io_set(&dialer->attempt, fd, EV_WRITE);
    ev_io_start(loop, &dialer->attempt);
    if (connect(fd, address->ai_addr, address->ai_addrlen) == 0 || errno == EINPROGRESS)
        wait_for(dialer, ATTEMPT_SECONDS);
    else
        fail(dialer, errno);
}

const char *zc_dialer_start(struct zc_dialer *dialer, const struct zc_address *address)
{
    const char *problem = zc_address_resolve(address->host, address->port, &dialer->addresses);
    if (problem)
        return problem;
    dialer->next = NULL;
    ev_init(&dialer->attempt, on_outcome);
    ev_init(&dialer->timer, on_timer);
    dialer->attempt.data = dialer->timer.data = dialer;
    wait_for(dialer, 0);
    return NULL;
}

void zc_dialer_stop(struct zc_dialer *dialer)
{
    if (!dialer->addresses)
        return;
    abandon_attempt(dialer);
    ev_timer_stop(dialer->loop, &dialer->timer);
    freeaddrinfo(dialer->addresses);
    dialer->addresses = NULL;
}
