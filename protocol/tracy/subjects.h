/* The viewer's windows beyond the timeline. Each takes its events, and sends them within its
 * limits. */
#ifndef ZC_PROTOCOL_TRACY_SUBJECTS_H
#define ZC_PROTOCOL_TRACY_SUBJECTS_H

#include "protocol/tracy/tracy.h"

/* Locks keep their own state, so their events come straight from the log. */
void zc_tracy_lock(struct zc_tracy *tracy, const struct zc_event *event);
void zc_tracy_release_locks(struct zc_tracy *tracy, uint64_t time);
void zc_tracy_free_locks(struct zc_tracy *tracy);

void zc_tracy_gpu(struct zc_tracy *tracy, const struct zc_event *event);
void zc_tracy_image(struct zc_tracy *tracy, const struct zc_event *event);
void zc_tracy_section(struct zc_tracy *tracy, const struct zc_event *event);

/* Parameters and the machine's CPUs. */
void zc_tracy_panel(struct zc_tracy *tracy, const struct zc_event *event);

/* Some viewers send a parameter's edit only after a block, so this sends one now and then. */
void zc_tracy_invite_edits(struct zc_tracy *tracy);

#endif
