#include "client/gate.h"

#include <stdatomic.h>

struct zc_gate zc_gate = {ZC_GATE_UNSTARTED};
_Atomic uint64_t zc_last_missed_mark;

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
