/*
 * Turns a recording, or the native dialect's stream (they are the same bytes), into events.
 *
 * The input may be anything. The events that come out keep the rules of repair.h.
 */
#ifndef ZC_PROTOCOL_DECODER_H
#define ZC_PROTOCOL_DECODER_H

#include "protocol/checkpoint.h"
#include "protocol/frame.h"
#include "protocol/names.h"
#include "protocol/process.h"
#include "protocol/resolved.h"

struct zc_decoder {
    /* For the sink and the caller to read. `state` includes the event that the sink is given. */
    struct zc_state state;
    struct zc_names *names;
    struct zc_process process;
    struct zc_follower follower; /* Its `events` less `missed` have been read. */
    uint64_t missed;             /* The sum of the gaps. */
    uint64_t time;               /* The latest seen. */
    uint64_t damaged_bytes;      /* Passed over. Events resume at the next checkpoint. */
    uint32_t version;            /* Of the format; 0 until the header has been read. */
    bool complete;               /* The program said that this is all. */
    bool unwinding;              /* The sink is given ends that only the end of input implies. */

    struct zc_sink sink;
    struct zc_resolved resolved;
    uint8_t raw[ZC_FRAME_RAW_MAX + ZC_BLOCK_SLACK];
};

/*
 * The sink takes every event but the definitions and ZC_EV_CHECKPOINT. With a null `take`, blocks
 * are checked and counted but their events are not read. Returns null if out of memory.
 */
struct zc_decoder *zc_decoder_new(struct zc_sink sink);
void zc_decoder_free(struct zc_decoder *decoder);

/*
 * Decodes as much as is whole. What it leaves, which is less than ZC_FRAME_MAX, must be offered
 * again with more behind it. Returns the bytes consumed, or:
 *
 *   -EILSEQ           This is not a recording.
 *   -EPROTONOSUPPORT  It has a later format, whose number is in `version`.
 */
ptrdiff_t zc_decoder_feed(struct zc_decoder *decoder, const uint8_t *bytes, size_t size);

/*
 * Ends the input, and then whatever is still open. `rest` is what zc_decoder_feed() left: a frame
 * that was cut short, which is no error.
 */
void zc_decoder_finish(struct zc_decoder *decoder, const uint8_t *rest, size_t size);

/*
 * Writes up to `capacity` frames of any stack handle, innermost first, and returns how many. Their
 * texts last until more is decoded. Symbols may follow their use, so an address can be a frame
 * without a function until the input has ended; and after that, if the program could not name it.
 */
size_t zc_decoder_frames(const struct zc_decoder *decoder, uint32_t stack,
                         struct zc_stack_frame *frames, size_t capacity);

#endif
