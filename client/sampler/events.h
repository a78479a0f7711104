/*
 * Perf events on every thread of the host, and the rings that they fill: one for each CPU.
 *
 * Threads inherit them, but each that exists already needs a descriptor for each CPU. Those are
 * kept by a thread with a table of descriptors of its own. So they use up none of the host's, and
 * the host cannot close them or pass them to a child.
 */
#ifndef ZC_CLIENT_SAMPLER_EVENTS_H
#define ZC_CLIENT_SAMPLER_EVENTS_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    ZC_RINGS_MAX = 1024
};

struct zc_rings {
    size_t count;
    size_t unsampled_threads; /* Those that there was no room to attach to. */
    struct perf_event_mmap_page *of_cpu[ZC_RINGS_MAX]; /* Null for one that is offline. */
};

/*
 * Opens events like `model`, with as much of the kernel's time and of the stack as is allowed.
 * Calls zc_sampler_wake() when a ring is filling up. Returns 0 or a negative errno value: -EBADF if
 * the host closed all its descriptors just then.
 */
int zc_events_open(struct zc_rings *rings, const struct perf_event_attr *model);
void zc_events_close(struct zc_rings *rings);

/* Whether they have closed by themselves, as they do when the host closes all its descriptors. */
bool zc_events_have_ended(void);

void zc_events_after_fork(void);

#endif
