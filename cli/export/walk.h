/* The walk from one input's events to rows and marks. Its parts share this. */
#ifndef ZC_CLI_EXPORT_WALK_H
#define ZC_CLI_EXPORT_WALK_H

#include "cli/capture.h"
#include "cli/export/board.h"
#include "cli/export/inputs.h"

enum {
    EDGES_KEPT = 32
};

/* Lanes of one name, which spans take as they need them so that none overlap. */
struct lanes {
    struct zc_row model;
    struct lane *first; /* The free ones, in the order in which they were given back. */
    struct lane *last;
};

struct lane {
    struct zc_row *row;
    struct lanes *lanes;
    struct lane *previous, *next;
    uint64_t free_from;
};

/* The zones of a thread or a fiber. */
struct track {
    struct zc_row *row;
    struct zc_buffer zones;    /* Of struct zone: the open ones. */
    struct zc_buffer values;   /* Theirs, packed. */
    struct zc_buffer links[2]; /* Theirs, as uint64_t: leaving, and reaching. */

    uint64_t edges[EDGES_KEPT]; /* A ring of the latest, in order, each time << 1 | is a begin. */
    uint64_t edge_count;
    uint64_t zone_edge;    /* The time of the latest that is a zone's. */
    uint64_t covered_from; /* The first slice since then, or 0. */

    struct lanes *lanes[3]; /* By enum lane_use. */
    uint32_t process;       /* These are for a thread. */
    struct zc_caption *fiber;
    uint64_t fiber_since;
};

enum lane_use {
    LANES_OF_SPANS,
    LANES_OF_LOCKS,
    LANES_OF_FIBERS
};

struct walk {
    struct board *board;
    struct input *input;
    struct zc_decoder *decoder;
    struct capture capture;
    struct zc_row *process;
    uint64_t salt;
    uint64_t unpaired_flows;
    uint64_t last_flow_end;

    /* The current ones, or null where they have to be looked up again. */
    struct track *thread;
    struct track *track;
    uint32_t thread_id;

    struct zc_map ids; /* See ids.h. */
    struct zc_map processes;
    struct zc_map threads; /* Of struct track, as are the fibers. */
    struct zc_map fibers;
    struct zc_map own_captions;
    struct zc_map lane_sets;
    struct zc_map lanes;
    struct zc_map stacks;
    struct zc_map counters;
    struct zc_map pools;
    struct zc_map frame_sets;
    struct zc_map locks;
    struct zc_map flows;
    struct zc_map gpus;
    struct zc_map cpus;
    struct zc_buffer spans;
    uint32_t free_span;
    uint64_t blob_offset;
    uint64_t time; /* The latest before this event. */
    uint64_t samples_lost;
    uint64_t samples_left_out;
    uint64_t drops;

    struct zc_caption *captions[ZC_LOCATIONS_MAX];
    struct term *terms[ZC_STRINGS_MAX];
};

/* Whether the input was a file of another format, which has no date. */
static inline bool walk_is_of_import(const struct walk *walk)
{
    return !walk->decoder->process.start_unix;
}

/* ---- names.c: what handles and ids stand for ------------------------------------------------ */

struct term *walk_new_term(struct walk *walk, uint32_t handle);
struct zc_caption *walk_new_caption(struct walk *walk, uint32_t location);

ZC_HOT struct term *walk_term(struct walk *walk, uint32_t handle)
{
    struct term *term = handle < ZC_STRINGS_MAX ? walk->terms[handle] : NULL;
    return zc_likely(term) ? term : walk_new_term(walk, handle);
}

ZC_HOT struct zc_caption *walk_caption(struct walk *walk, uint32_t location)
{
    struct zc_caption *caption = location < ZC_LOCATIONS_MAX ? walk->captions[location] : NULL;
    return zc_likely(caption) ? caption : walk_new_caption(walk, location);
}

/* A caption without a source, in a category of our own. */
struct zc_caption *walk_own_caption(struct walk *walk, enum word category, struct term *name);

/* A pid of 0 is the input's own. These find or make. */
struct zc_row *walk_process(struct walk *walk, uint32_t pid);
struct track *walk_thread(struct walk *walk, uint32_t id);
struct track *walk_fiber(struct walk *walk, uint32_t name);
void walk_rename(struct walk *walk, struct zc_row *row, uint32_t name);

/* Makes a lane. Where rows have no parents, its name starts with its thread's or fiber's. */
struct zc_row walk_lane_model(struct walk *walk, struct zc_row *parent, struct term *name);

struct stack {
    struct term *text;
    uint32_t told;
};

struct stack *walk_stack(struct walk *walk, uint32_t handle);

/* These add to the board's values. A stack or a colour of 0 adds nothing. */
void walk_add_arguments(struct walk *walk, const struct zc_event *event);
void walk_add_argument(struct walk *walk, const struct zc_argument *argument);
void walk_add_stack(struct walk *walk, uint32_t handle);
void walk_add_color(struct walk *walk, uint32_t color);
void walk_add_unfinished(struct walk *walk); /* If the event is an end that only a cut implies. */

/* ---- slices.c: the events of a track -------------------------------------------------------- */

void slices_begin(struct walk *walk, struct track *track, const struct zc_event *event);
void slices_end(struct walk *walk, struct track *track, const struct zc_event *event);
void slices_annotate(struct walk *walk, struct track *track, const struct zc_event *event);
void slices_complete(struct walk *walk, struct track *track, const struct zc_event *event);
void slices_flow(struct walk *walk, struct track *track, const struct zc_event *event);
void slices_free(struct track *track);

/* Comes before the values are added of a slice that is written whole on the track. */
void slices_make_way(struct walk *walk, struct track *track, uint64_t time);

/* ---- spans.c: what goes on lanes ------------------------------------------------------------ */

struct lanes *lanes_of(struct walk *walk, struct track *track, enum lane_use use);

/* Writes a complete mark, with the board's values, on a lane that is free for it. */
void lanes_write(struct walk *walk, struct lanes *lanes, struct zc_caption *caption, uint64_t begin,
                 uint64_t end);

void spans_async(struct walk *walk, struct track *thread, const struct zc_event *event);
void spans_frame(struct walk *walk, const struct zc_event *event);
void spans_section_end(struct walk *walk, const struct zc_event *event);
void spans_fiber(struct walk *walk, struct track *thread, const struct zc_event *event);
void spans_forget_frames(struct walk *walk);

/* Writes an instant or a complete mark on the process's lane of that name. */
void spans_note(struct walk *walk, const char *lane, struct zc_mark mark);

/* ---- The other subjects. Each takes its own kinds of event. --------------------------------- */

void counters_take(struct walk *walk, const struct zc_event *event);
void counters_memory(struct walk *walk, const struct zc_event *event);
void counters_free(struct walk *walk);

void holds_take(struct walk *walk, const struct zc_event *event);
void holds_cut(struct walk *walk, uint64_t time); /* Ends the waits, and forgets the locks. */

void gpus_take(struct walk *walk, const struct zc_event *event);
void gpus_cut(struct walk *walk); /* Stops waiting for timestamps. */
void gpus_free(struct walk *walk);

void kernel_take(struct walk *walk, const struct zc_event *event);
void kernel_finish(struct walk *walk);

#endif
