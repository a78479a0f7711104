#include "cli/export/ids.h"
#include "cli/export/walk.h"

/* ---- Lanes ---------------------------------------------------------------------------------- */

static struct lanes *named_lanes(struct walk *walk, struct zc_row *parent, struct term *name)
{
    uint64_t key = (uint64_t)parent->number << 32 | name->term.number;
    struct lanes *lanes = allocated(zc_map_get(&walk->lane_sets, key, sizeof *lanes));
    if (!lanes->model.name)
        lanes->model = walk_lane_model(walk, parent, name);
    return lanes;
}

struct lanes *lanes_of(struct walk *walk, struct track *track, enum lane_use use)
{
    static const char *const names[] = {
        [LANES_OF_SPANS] = "Spans", [LANES_OF_LOCKS] = "Locks", [LANES_OF_FIBERS] = "Fibers"};
    if (!track->lanes[use])
        track->lanes[use] =
            named_lanes(walk, track->row, board_term(walk->board, zc_text_of(names[use])));
    return track->lanes[use];
}

/* Spans come only roughly in order, so if the lane used last will not do, the oldest may. */
static struct lane *take_lane(struct walk *walk, struct lanes *lanes, uint64_t time)
{
    struct lane *lane = lanes->last && lanes->last->free_from > time ? lanes->first : lanes->last;
    if (lane && lane->free_from <= time) {
        *(lane->previous ? &lane->previous->next : &lanes->first) = lane->next;
        *(lane->next ? &lane->next->previous : &lanes->last) = lane->previous;
        return lane;
    }
    lane = allocated(zc_map_add(&walk->lanes, walk->lanes.count, sizeof *lane));
    *lane = (struct lane){.row = board_row(walk->board, lanes->model), .lanes = lanes};
    return lane;
}

static void give_back(struct lane *lane, uint64_t time)
{
    struct lanes *lanes = lane->lanes;
    lane->free_from = time;
    lane->previous = lanes->last;
    lane->next = NULL;
    *(lanes->last ? &lanes->last->next : &lanes->first) = lane;
    lanes->last = lane;
}

void lanes_write(struct walk *walk, struct lanes *lanes, struct zc_caption *caption, uint64_t begin,
                 uint64_t end)
{
    struct lane *lane = take_lane(walk, lanes, begin);
    end = zc_max(begin, end);
    board_write(walk->board, &(struct zc_mark){ZC_PHASE_COMPLETE, .row = lane->row, .time = begin,
                                               .extra = end, .caption = caption});
    give_back(lane, end);
}

static void write_note(struct walk *walk, struct lanes *lanes, struct zc_mark *mark)
{
    struct lane *lane = take_lane(walk, lanes, mark->time);
    mark->row = lane->row;
    board_write(walk->board, mark);
    give_back(lane, zc_max(mark->time, mark->extra));
}

void spans_note(struct walk *walk, const char *lane, struct zc_mark mark)
{
    write_note(walk, named_lanes(walk, walk->process, board_term(walk->board, zc_text_of(lane))),
               &mark);
}

/* ---- Async spans ---------------------------------------------------------------------------- */

/* An open one. Repair's own record of it holds its index, from 1, as the mark. */
struct span {
    struct lane *lane; /* For a writer of tracks. The next two are for the others. */
    struct zc_row *thread;
    uint64_t id; /* Or in a free one, the next free one's mark. */
};

static struct span *span_at(const struct walk *walk, uint32_t mark)
{
    return (struct span *)walk->spans.data + (mark - 1);
}

static uint32_t open_span(struct walk *walk, struct track *thread, const struct zc_event *event)
{
    uint32_t mark = walk->free_span;
    if (mark) {
        walk->free_span = (uint32_t)span_at(walk, mark)->id;
    } else {
        allocated(zc_buffer_reserve(&walk->spans, sizeof(struct span)));
        walk->spans.size += sizeof(struct span);
        mark = (uint32_t)(walk->spans.size / sizeof(struct span));
    }

    /* Readers put all the spans of an id on one track, where they would have to nest. */
    struct span *span = span_at(walk, mark);
    *span = (struct span){.thread = thread->row};
    struct term *name = (struct term *)walk_caption(walk, event->id)->name;
    if (walk->board->writer->has_tracks)
        span->lane = take_lane(walk, named_lanes(walk, thread->row->parent, name), event->time);
    else
        span->id = claim(&walk->board->spans, event->value ^ walk->salt, scatter(1) >> 1 | 1);
    return mark;
}

void spans_async(struct walk *walk, struct track *thread, const struct zc_event *event)
{
    static const enum zc_phase on_lane[] = {ZC_PHASE_BEGIN, ZC_PHASE_INSTANT, ZC_PHASE_END};
    struct zc_span *repairs = walk->decoder->state.span;
    unsigned step = event->kind - ZC_EV_ASYNC_BEGIN;
    if (event->kind == ZC_EV_ASYNC_BEGIN)
        repairs->mark = open_span(walk, thread, event);
    struct span *span = span_at(walk, repairs->mark);

    bool has_own_caption = event->kind == ZC_EV_ASYNC_INSTANT && event->aux;
    struct zc_mark mark = {.time = event->time,
                           .caption = walk_caption(walk, has_own_caption ? event->aux : event->id)};
    if (span->lane) {
        mark.phase = on_lane[step];
        mark.row = span->lane->row;
    } else {
        mark.phase = (enum zc_phase)(ZC_PHASE_ASYNC_BEGIN + step);
        mark.row = thread->row->pid == span->thread->pid ? thread->row : span->thread;
        mark.extra = span->id;
    }
    walk_add_arguments(walk, event);
    walk_add_unfinished(walk);
    board_write(walk->board, &mark);
    if (event->kind != ZC_EV_ASYNC_END)
        return;

    if (span->lane)
        give_back(span->lane, event->time);
    else
        zc_set_try_remove(&walk->board->spans, span->id);
    span->id = walk->free_span;
    walk->free_span = repairs->mark;
}

/* ---- Frames, sections and fibers ------------------------------------------------------------ */

struct frame_set {
    struct lanes *lanes;
    struct zc_caption *caption;
    uint64_t since; /* When the current frame began, or 0 if that is not known. */
};

void spans_frame(struct walk *walk, const struct zc_event *event)
{
    struct frame_set *set = allocated(zc_map_get(&walk->frame_sets, event->id, sizeof *set));
    if (!set->caption) {
        struct term *name = board_term(walk->board, capture_frame_set(&walk->capture, event->id));
        set->lanes = named_lanes(walk, walk->process, name);
        set->caption = walk_own_caption(walk, WORD_FRAME, name);
    }
    if (event->kind == ZC_EV_FRAME_END ||
        (event->kind == ZC_EV_FRAME_MARK && set->since && !event->aux)) {
        walk_add_unfinished(walk);
        lanes_write(walk, set->lanes, set->caption, set->since, event->time);
    } else if (event->kind == ZC_EV_FRAME_MARK) {
        write_note(
            walk, set->lanes,
            &(struct zc_mark){ZC_PHASE_INSTANT, .time = event->time, .caption = set->caption});
    }
    set->since = event->time;
}

void spans_forget_frames(struct walk *walk)
{
    ZC_MAP_FOR_EACH (slot, &walk->frame_sets)
        ((struct frame_set *)slot->object)->since = 0;
}

void spans_section_end(struct walk *walk, const struct zc_event *event)
{
    const struct labels *labels = &walk->capture.labels;
    const struct section *section = zc_map_find(&labels->sections, event->value);
    if (!section)
        return;
    uint32_t category = label_in(&labels->categories, section->category);
    struct term *lane = walk_term(walk, category ? category : ZC_STRING_SECTIONS);
    walk_add_unfinished(walk);
    lanes_write(walk, named_lanes(walk, walk->process, lane),
                walk_own_caption(walk, WORD_SECTION, walk_term(walk, section->name)),
                section->begin, event->time);
}

void spans_fiber(struct walk *walk, struct track *thread, const struct zc_event *event)
{
    /* A checkpoint enters the fibers that are not running too, only to reopen their zones. */
    bool is_real = !walk->decoder->follower.restoring || walk->decoder->unwinding;
    if (thread->fiber && is_real && event->time > thread->fiber_since)
        lanes_write(walk, lanes_of(walk, thread, LANES_OF_FIBERS), thread->fiber,
                    thread->fiber_since, event->time);
    thread->fiber = event->kind == ZC_EV_FIBER_ENTER
                        ? walk_own_caption(walk, WORD_FIBER, walk_term(walk, event->id))
                        : NULL;
    thread->fiber_since = event->time;
}
