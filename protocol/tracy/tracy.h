/*
 * What the parts of the speaker for Tracy's viewers share.
 *
 *   welcome.c  says who we are.
 *   fit.c      reads the log, and keeps what it passes on within the viewer's limits.
 *   records.h  turns each event into records.
 *   edges.c    does both, faster, for runs of zone edges.
 *   subjects.h lists the files for locks, GPUs, images and the like.
 *   tracks.h   draws counters, async spans, flows and arguments.
 *   answers.c  answers queries.
 *   symbols.c  sends stacks, and answers queries about code and source files.
 */
#ifndef ZC_PROTOCOL_TRACY_TRACY_H
#define ZC_PROTOCOL_TRACY_TRACY_H

#include "protocol/checkpoint.h"
#include "protocol/speaker.h"
#include "protocol/tracy/lanes.h"
#include "protocol/tracy/scheduling.h"
#include "protocol/tracy/symbols.h"
#include "protocol/tracy/texts.h"
#include "protocol/tracy/wire.h"
#include "protocol/tracy/words.h"

enum {
    /* Higher locations go out in full with each zone, under a limit of their own. */
    ZC_TRACY_STATIC_LOCATIONS = 32765,

    /* The viewer has a 16-bit index for threads and fibers. Those past this share a track. */
    ZC_TRACY_TRACKS_MAX = 65000,

    /* Threads that we invent, above any id that the kernel gives. */
    ZC_TRACY_THREAD_LANES = 0x7fff0000,
    ZC_TRACY_THREAD_NOTICES = 0x7ffffffe,
    ZC_TRACY_THREAD_OVERFLOW = 0x7fffffff
};

/* The viewer has one table for all names, and a frame set may need a text of its own in it. */
static const uint64_t ZC_TRACY_FRAME_SET = 1ULL << 32;

struct zc_tracy {
    struct zc_speaker speaker;
    const struct zc_capture *capture;
    struct zc_dialect dialect;

    struct zc_follower follower;
    struct zc_state state;      /* What the viewer has open. */
    uint64_t origin;            /* The viewer's time zero. */
    uint64_t first_frame;       /* No default frame mark may be earlier. */
    struct zc_map thread_names; /* Each thread that the viewer has seen, to a uint32_t name. */
    struct zc_map frame_names;  /* Each named frame set, to a bool: whether the viewer has asked. */
    size_t frame_names_unasked;
    struct zc_texts texts;

    /* For subjects.h. */
    struct zc_map locks;
    uint32_t last_lock;
    struct zc_map gpus;
    struct zc_buffer image;
    uint64_t frame_marks;        /* Sent so far, of the default set. */
    uint64_t first_frame_number; /* What the viewer calls the frame before the first of those. */
    uint64_t frames_with_images[256];
    struct zc_map sections; /* Each open one, to its id or lane as uint32_t. */
    uint32_t last_section;
    struct zc_lanes section_lanes;
    struct zc_map told;
    bool has_parameters;
    uint64_t invitation_time;
    uint64_t load_time;
    struct zc_tracy_schedule schedule;

    /* For tracks.h. */
    struct zc_lanes async_lanes;
    struct zc_map complete_lanes; /* By thread. */
    uint32_t lane_count;          /* Of all sets. */
    bool has_run_out_of_lanes;
    struct zc_captions captions;
    uint64_t checkpoint_time; /* It gave the totals then, so no later point may be earlier. */

    /* What the viewer adds the next delta of these kinds to. */
    uint64_t serial_clock;
    uint64_t gpu_clock;

    /* The viewer's current thread, and the time that its next thread-clock delta is added to. */
    uint32_t thread;
    uint64_t clock;
    struct zc_wire wire;
    struct zc_tracy_symbols symbols;

    /* Where in the stream each location last had an edge of each of four shapes: see edges.c. */
    uint64_t edges_seen[4 * (ZC_TRACY_STATIC_LOCATIONS + 1)];
    uint8_t counter_scales[ZC_STRINGS_MAX]; /* See tracks.h. */
};

/* Appends the welcome. `time` ends the start-up; a `late` viewer has missed `frames` marks. */
void zc_tracy_welcome(const struct zc_tracy *tracy, bool late, uint64_t frames, uint64_t time);

bool zc_tracy_answer(struct zc_speaker *speaker, struct zc_query query);

/* Answers a ZC_QUERY_PARAMETER. */
void zc_tracy_edit_parameter(struct zc_tracy *tracy, uint64_t key);

/*
 * zc_map_get() that fails the session if out of memory. The rest of the block is still read, so a
 * failed session adds nothing: an end would be given a blank object in place of its beginning's.
 */
ZC_HOT void *zc_tracy_get(struct zc_tracy *tracy, struct zc_map *map, uint64_t key, size_t size)
{
    void *object = zc_map_find(map, key);
    if (zc_unlikely(!object) && !tracy->wire.out->failed)
        object = zc_map_add(map, key, size);
    if (zc_unlikely(!object))
        tracy->wire.out->failed = true;
    return object;
}

ZC_HOT bool zc_tracy_has_room_for_track(const struct zc_tracy *tracy)
{
    return tracy->thread_names.count + tracy->state.fibers.count < ZC_TRACY_TRACKS_MAX;
}

/* Starts a record, and returns where its fields go. */
ZC_HOT uint8_t *zc_tracy_record(const struct zc_tracy *tracy, uint8_t *at, enum zc_record record)
{
    return zc_put8(at, tracy->dialect.ids[record]);
}

/* Blue, green and red. One more byte must be writable. */
ZC_HOT uint8_t *zc_put_color(uint8_t *at, uint32_t color)
{
    return zc_put32(at, color) - 1;
}

#endif
