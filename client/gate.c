#include "client/gate.h"

#include "client/unnoticed.h"

#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

struct zc_gate zc_gate = {ZC_GATE_UNSTARTED};

/* Never closed, since a thread may be about to ring it while another stops the profiler. */
static int bell = -1;

/* Relaxed: the release below publishes it, before the gate can refuse anything. */
static _Atomic bool has_refused;

bool zc_gate_has_refused(void)
{
    return atomic_load_explicit(&has_refused, memory_order_relaxed);
}

bool zc_gate_set(uint32_t bits, bool on)
{
    /* A stop matters only once it is over: nothing is recorded during one. */
    if (on ? bits & (ZC_GATE_PAUSED | ZC_GATE_UNWATCHED) : bits & zc_gate_bits() & ZC_GATE_STOPPED)
        atomic_store_explicit(&has_refused, true, memory_order_relaxed);

    /* Release and acquire: who finds the profiler started finds its tables and this bell. */
    return bits & (on ? __atomic_fetch_or(&zc_gate.bits, bits, __ATOMIC_ACQ_REL)
                      : __atomic_fetch_and(&zc_gate.bits, ~bits, __ATOMIC_ACQ_REL));
}

int zc_bell_open(void)
{
    if (bell < 0)
        bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return bell < 0 ? -errno : bell;
}

void zc_bell_ring(void)
{
    ZC_UNNOTICED;
    eventfd_write(bell, 1);
}

void zc_bell_silence(void)
{
    eventfd_read(bell, &(eventfd_t){0});
}

void zc_bell_after_fork(void)
{
    if (bell >= 0)
        close(bell);
    bell = -1;
}
