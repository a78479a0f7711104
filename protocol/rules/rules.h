/*
 * Repair's subjects beyond tracks and frames. Each mends its own events as zc_repair() does, writes
 * its part of a checkpoint, and ends what it has open.
 */
#ifndef ZC_PROTOCOL_RULES_RULES_H
#define ZC_PROTOCOL_RULES_RULES_H

#include "protocol/repair.h"

#define ZC_SEND(sink, ...) (sink).take((sink).context, &(struct zc_event){__VA_ARGS__})
#define ZC_IMPLY(state, ...) zc_repair_imply(state, (struct zc_event){__VA_ARGS__})

/* These three return false, for an event that is left out. */

/* Counts a mistake and names it, the first time. */
bool zc_fault(struct zc_state *state, enum zc_fault what, uint32_t id, uint64_t time);

/* The same for an end without a beginning, which is no mistake if the beginning may be missing. */
bool zc_fault_if_complete(struct zc_state *state, enum zc_fault what, uint32_t id, uint64_t time);

/* Counts an event that there is no memory or no thread for. */
bool zc_drop(struct zc_state *state);

bool zc_memory_repair(struct zc_state *state, struct zc_event *event);
void zc_memory_discard_all(struct zc_state *state);
void zc_memory_clear(struct zc_state *state);

bool zc_locks_repair(struct zc_state *state, struct zc_event *event);
void zc_locks_checkpoint(const struct zc_state *state, struct zc_sink sink);
void zc_locks_unwind(struct zc_state *state, uint64_t time);
void zc_locks_clear(struct zc_state *state);

bool zc_gpus_repair(struct zc_state *state, struct zc_event *event);
void zc_gpus_checkpoint(const struct zc_state *state, struct zc_sink sink);
void zc_gpus_unwind(struct zc_state *state);
void zc_gpus_clear(struct zc_state *state);

bool zc_sections_repair(struct zc_state *state, struct zc_event *event);
void zc_sections_checkpoint(const struct zc_state *state, struct zc_sink sink);
void zc_sections_unwind(struct zc_state *state, uint64_t time);

bool zc_spans_repair(struct zc_state *state, struct zc_event *event);
void zc_spans_checkpoint(const struct zc_state *state, struct zc_sink sink);
void zc_spans_unwind(struct zc_state *state, uint64_t time);
void zc_spans_doubt(struct zc_state *state);
void zc_spans_clear(struct zc_state *state);

bool zc_blobs_repair(struct zc_state *state, const struct zc_event *event);
void zc_blobs_checkpoint(const struct zc_state *state, struct zc_sink sink);

/* App info, section categories, parameters and CPUs. */
bool zc_lasting_repair(struct zc_state *state, const struct zc_event *event);
void zc_lasting_checkpoint(const struct zc_state *state, struct zc_sink sink);

#endif
