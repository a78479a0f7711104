/* On a fatal signal: deliver everything and the stack, then die of the same signal. */
#ifndef ZC_CLIENT_CRASH_H
#define ZC_CLIENT_CRASH_H

#include "client/queue.h"
#include "protocol/log.h"

/* Takes the fatal signals that are at their default, or gives back those that are still ours. */
void zc_crash_watch(bool on);

bool zc_crash_is_watching(void);

/* Does not return if another thread has crashed: that one has to end the process. */
void zc_crash_await(void);

bool zc_crash_has_happened(void);

/* For the drain, after its last pass: logs the crash, if there has been one. */
void zc_crash_log(struct zc_log *log);

/* If it is watching, gives the calling thread a stack on which to handle an overflow. */
void zc_crash_equip(struct zc_queue *queue);

/* Frees that stack, once the thread is gone. */
void zc_crash_unequip(struct zc_queue *queue);

#endif
