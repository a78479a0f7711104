/*
 * Makes a recording out of events from anywhere. It interns their names, repairs them, and appends
 * the recording's bytes to `out`, which the caller empties as it goes. Its memory does not grow
 * with the number of events.
 */
#ifndef ZC_PROTOCOL_COMPOSER_H
#define ZC_PROTOCOL_COMPOSER_H

#include "protocol/speaker.h"
#include "protocol/stack.h"

struct zc_composer {
    /* `process` may be changed until the first event. `log->state` is repair's. */
    struct zc_capture capture;
    struct zc_buffer
        out; /* Whole frames. If `failed`, memory ran out and they are not all there. */

    struct zc_speaker *speaker;
    struct zc_cursor cursor;
    struct zc_map strings; /* Handles as uint32_t, by hash. */
    struct zc_map locations;
    struct zc_composer_share {
        size_t count;
        size_t bytes;
    } used[2];
    uint64_t time; /* The latest seen. */
};

/* Returns null if out of memory. */
struct zc_composer *zc_composer_new(void);
void zc_composer_free(struct zc_composer *composer);

/* Equal contents get one handle. Without room they give ZC_STRING_ or ZC_LOCATION_OVERFLOW. */
uint32_t zc_composer_string(struct zc_composer *composer, struct zc_text text);
uint32_t zc_composer_location(struct zc_composer *composer, const struct zc_location *location);

/* A stack of addresses, innermost first; or 0 without room. */
uint32_t zc_composer_stack(struct zc_composer *composer, const uint64_t *addresses, size_t count);

/* The address, for a stack, of a frame that is known only by name. */
uint64_t zc_composer_frame(struct zc_composer *composer, const struct zc_code_frame *frame);

/* Takes any event, and also ZC_EV_MODULE, ZC_EV_FRAMES, ZC_EV_CODE and ZC_EV_SOURCE. */
void zc_composer_add(struct zc_composer *composer, struct zc_event event);

void zc_composer_say_sealed(struct zc_composer *composer);

/* The same for a frequent event of a constant kind, which then stays in registers. */
ZC_HOT void zc_composer_add_inline(struct zc_composer *composer, struct zc_event event)
{
    struct zc_log *log = composer->capture.log;
    uint64_t block = log->writer.header.number;
    log->now = composer->time = zc_max(composer->time, event.time);
    zc_log_add(log, event);
    if (zc_unlikely(log->writer.header.number != block))
        zc_composer_say_sealed(composer);
}

/* Puts all that has been added into `out`. This happens by itself every few thousand events. */
void zc_composer_flush(struct zc_composer *composer);

/* Flushes, and marks the recording as complete: at `time`, or at its last event. */
void zc_composer_end(struct zc_composer *composer, uint64_t time);

#endif
