/*
 * From the sampler's thread to the log. That thread interns names and stacks, which takes a lock
 * that the loop must never wait for, and queues events that need no more than copying.
 */
#ifndef ZC_CLIENT_SAMPLER_FEED_H
#define ZC_CLIENT_SAMPLER_FEED_H

#include "client/sampler/source.h"
#include "protocol/log.h"

enum zc_notice {
    ZC_NOTICE_NO_PERF, /* With an errno value, as is the next. */
    ZC_NOTICE_NO_TIMERS,
    ZC_NOTICE_UNSAMPLED_THREADS, /* With how many. */
    ZC_NOTICE_MANY_STACKS,
    ZC_NOTICES
};

/* ---- On the sampler's thread ---- */

/* The capture takes what is older than `time` as it did before, and the rest if `open`. */
void zc_feed_set_open(bool open, uint64_t time);
bool zc_feed_is_open(uint64_t time);

void zc_feed_sample(uint64_t time, uint32_t thread, const struct zc_sampled_stack *stack);
void zc_feed_losses(uint64_t time, uint64_t count);

/* One that changes nothing is passed over. */
void zc_feed_switch_in(uint64_t time, uint32_t cpu, uint32_t thread);
void zc_feed_switch_out(uint64_t time, uint32_t cpu, uint32_t thread, enum zc_thread_state state);

void zc_feed_thread_name(uint32_t thread, const char *name);
void zc_feed_thread_exit(uint64_t time, uint32_t thread);

/* A message in the capture, unless that has it already. */
void zc_feed_notice(enum zc_notice notice, uint32_t number);

/* Has the loop come, if there is anything for it. */
void zc_feed_end_round(void);

/* Nothing more will be heard of the threads, at least for a while. */
void zc_feed_forget_threads(uint64_t time);

/* ---- For the owner of the log ---- */

/* Returns whether there was anything. */
bool zc_feed_deliver(struct zc_log *log);

/* The log is about to be freed. */
void zc_feed_leave_log(void);

void zc_feed_after_fork(void);

#endif
