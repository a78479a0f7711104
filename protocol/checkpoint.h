/* Checkpoints, and how a reader uses them to start anywhere and to get over what it missed. */
#ifndef ZC_PROTOCOL_CHECKPOINT_H
#define ZC_PROTOCOL_CHECKPOINT_H

#include "protocol/block.h"
#include "protocol/state.h"

/*
 * Sends `sink` the events that open and set up all that is open and set up in `state`. A zone is
 * begun again at about the last event of its track, so it looks shorter than it was. An idle fiber
 * is visited by the thread that last ran it.
 */
void zc_checkpoint_write(const struct zc_state *state, uint64_t time, struct zc_sink sink);

/* A reader's place in a sequence of blocks. All zeros is before the first. */
struct zc_follower {
    uint64_t number; /* Of the event block that comes next. */
    uint64_t events;
    bool started;
    bool restoring; /* It is reading a checkpoint that it needs. */
};

/*
 * Returns whether the block is to be read. A checkpoint is read only at the start or after missed
 * blocks; then `state` is unwound first, and what was missed goes to its sink as a ZC_EV_GAP.
 */
bool zc_follow(struct zc_follower *follower, struct zc_state *state,
               const struct zc_block_header *header);

#endif
