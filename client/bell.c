/*
 * A pair of sockets: unlike an eventfd each has an identity, and unlike a pipe it cannot raise
 * SIGPIPE. It stays open after a stop, since a thread may be about to ring it.
 */
#include "client/bell.h"

#include "client/unnoticed.h"
#include "net/descriptor.h"

#include <stdatomic.h>
#include <sys/socket.h>

static struct zc_descriptor ear;

/* Relaxed: it is complete in itself, and a ring that goes astray is made up for within a second. */
static _Atomic struct zc_descriptor button;

static _Atomic bool was_replaced;

static struct zc_descriptor load_button(void)
{
    return atomic_load_explicit(&button, memory_order_relaxed);
}

static void replace(struct zc_descriptor new_ear, struct zc_descriptor new_button)
{
    zc_descriptor_close(atomic_exchange_explicit(&button, new_button, memory_order_relaxed));
    zc_descriptor_close(ear);
    ear = new_ear;
}

bool zc_bell_was_closed(void)
{
    struct zc_descriptor current = load_button();
    return (current.identity && !zc_descriptor_is_ours(current)) || was_replaced;
}

int zc_bell_open(void)
{
    if (zc_descriptor_is_ours(ear) && zc_descriptor_is_ours(load_button()))
        return ear.fd;
    was_replaced = zc_bell_was_closed();
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, ends) != 0)
        return -errno;
    replace(zc_descriptor_adopt(ends[0]), zc_descriptor_adopt(ends[1]));
    return ear.fd;
}

void zc_bell_ring(void)
{
    ZC_UNNOTICED;
    struct zc_descriptor current = load_button();
    if (zc_descriptor_is_ours(current))
        send(current.fd, "", 1, MSG_NOSIGNAL | MSG_DONTWAIT);
}

bool zc_bell_silence(void)
{
    struct mmsghdr rings[16] = {0};
    if (!zc_descriptor_is_ours(ear))
        return false;
    recvmmsg(ear.fd, rings, sizeof rings / sizeof *rings, MSG_DONTWAIT, NULL);
    return true;
}

void zc_bell_after_fork(void)
{
    replace((struct zc_descriptor){0}, (struct zc_descriptor){0});
}
