/* A seccomp filter may answer a system call by killing the process, as systemd's do by default. */
#ifndef ZC_CLIENT_SAMPLER_SANDBOX_H
#define ZC_CLIENT_SAMPLER_SANDBOX_H

#include <stdbool.h>

bool zc_is_under_seccomp(void);

/* Under a filter, these have a child make the calls that each way of sampling needs. */
bool zc_perf_would_kill(void);
bool zc_timers_would_kill(void);

#endif
