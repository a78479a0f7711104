/* How other threads wait for the loop. Their calls are in loop.h; this is what the two share. */
#ifndef ZC_CLIENT_VIGIL_H
#define ZC_CLIENT_VIGIL_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* What other threads ask of the loop. Sequentially consistent: none of it is on a hot path. */
struct zc_loop_requests {
    _Atomic uint32_t running;
    _Atomic bool stop;
    _Atomic uint32_t flushes_asked;
    _Atomic uint32_t flushes_done;
    _Atomic uint32_t heartbeat; /* Not a request: it rises whenever the loop has done something. */
};

extern struct zc_loop_requests zc_loop_requests;

#endif
