/*
 * What the parts of the sampler share. All of this runs on the sampler's thread.
 *
 *   sampler.c  decides when to sample, and runs that thread.
 *   perf.c     reads samples and switches from the rings that events.c has the kernel fill.
 *   timers.c   takes samples in a signal handler, where that is refused.
 *   unwind.c   turns a copy of a stack into addresses.
 *   feed.c     passes what is found to the log.
 *   profile.c  passes it to CPU profiles.
 */
#ifndef ZC_CLIENT_SAMPLER_SOURCE_H
#define ZC_CLIENT_SAMPLER_SOURCE_H

#include "client/unwind_rules.h"
#include "protocol/event.h"

#include <zonecast/zonecast.h>

enum {
    ZC_STACK_COPY_MAX = 32 << 10
};

/* Has that thread look at its source soon. Any thread may call this, or a signal handler. */
void zc_sampler_wake(void);

/* A source tells of each thread's samples in order of time. */
void zc_sampler_take_sample(uint64_t time, uint32_t thread, const struct zc_copied_frame *frame);
void zc_sampler_take_losses(uint64_t time, uint64_t count);

/* ---- perf.c ---- */

/* Returns 0 or a negative errno value. `period` is in nanoseconds. */
int zc_perf_open(uint64_t period, bool switches);
void zc_perf_close(void);

/* Takes all that has come. Returns whether there was anything. */
bool zc_perf_read(void);

/* Whether there is something to take. This one is for the loop. */
bool zc_perf_has_news(void);
void zc_perf_after_fork(void);

/* ---- timers.c ---- */

int zc_timers_open(uint64_t period);
void zc_timers_close(void);
bool zc_timers_read(void);

/* Whether the host has taken their signal for itself. */
bool zc_timers_have_ended(void);
void zc_timers_after_fork(void);

/* ---- unwind.c ---- */

/* Addresses as protocol/stack.h has them. The last is "(truncated)" if there were more callers. */
struct zc_sampled_stack {
    size_t depth;
    uint64_t function; /* The start of the innermost one. */
    uint64_t addresses[ZC_CALLSTACK_MAX];
};

/* Comes before each batch of samples, all of which are newer than those of the last. */
void zc_unwind_begin_round(void);

/* Gives at least one address, whatever the frame holds. */
void zc_unwind_copy(struct zc_sampled_stack *stack, const struct zc_copied_frame *frame);

#endif
