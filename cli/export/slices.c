/*
 * A zone's name and values come after its begin, so the begin is held back: until its end where
 * readers sort, and otherwise until something happens inside it. What comes later goes on the end.
 */
#include "cli/export/ids.h"
#include "cli/export/walk.h"

enum {
    /* What one zone holds on to. More than this becomes instants inside it. */
    VALUES_MAX = 256,
    VALUE_BYTES_MAX = 256 << 10,
    LINKS_MAX = 256,

    /* Names of packed values that no string has. */
    OWN_NAMES = 0xffff00
};

enum side {
    LEAVING,
    REACHING
};

struct zone {
    struct zc_caption *caption;
    uint64_t begin;
    size_t values_start; /* Offsets in the track's buffers. */
    size_t links_start[2];
    uint32_t value_count;
    uint32_t values_written;
    uint32_t stack;
    uint32_t name_end; /* If the begin took a name: the count of packed values up to there. */
    bool is_written;
};

ZC_HOT struct zone *innermost(const struct track *track)
{
    return track->zones.size ? (struct zone *)(track->zones.data + track->zones.size) - 1 : NULL;
}

ZC_HOT uint8_t *room_in(struct zc_buffer *buffer, size_t size)
{
    return zc_likely(buffer->capacity - buffer->size >= size)
               ? buffer->data + buffer->size
               : allocated(zc_buffer_reserve(buffer, size));
}

ZC_HOT void note_edge(struct track *track, uint64_t time, bool is_begin)
{
    track->edges[track->edge_count++ % EDGES_KEPT] = time << 1 | is_begin;
    track->zone_edge = time;
    track->covered_from = 0;
}

static void add_own(struct walk *walk, const struct zc_argument *argument)
{
    struct board *board = walk->board;
    enum word word = (enum word)((argument->name - OWN_NAMES) % WORDS);
    if (word == WORD_COLOR)
        walk_add_color(walk, (uint32_t)argument->value);
    else if (zc_argument_has_text(argument->type))
        board_add_text(board, board->words[word], argument->type, argument->text);
    else
        board_add(board, board->words[word], argument->type, argument->value);
}

/* Puts the zone's values on the board. Returns its name, if it has one and has not been written. */
static struct zc_text add_values(struct walk *walk, const struct track *track, struct zone *zone)
{
    struct zc_text name = {0};
    walk_add_stack(walk, zone->stack);
    if (!zone->value_count)
        return name;
    struct zc_text packed = {(const char *)track->values.data + zone->values_start,
                             track->values.size - zone->values_start};
    uint32_t count = 0;
    for (struct zc_argument argument; zc_argument_unpack(&packed, &argument);) {
        count++;
        if (argument.name < OWN_NAMES) {
            walk_add_argument(walk, &argument);
        } else if (argument.name != OWN_NAMES + WORD_NAME ||
                   (zone->is_written && count > zone->name_end)) {
            add_own(walk, &argument);
        } else if (!zone->is_written) {
            name = argument.text;
            zone->name_end = count;
        }
    }
    return name.data ? board_mend(walk->board, name) : name;
}

ZC_HOT struct zc_links links_of(const struct track *track, const struct zone *zone, enum side side)
{
    const struct zc_buffer *links = &track->links[side];
    size_t start = zone->links_start[side];
    if (links->size == start)
        return (struct zc_links){0};
    return (struct zc_links){(const uint64_t *)(links->data + start),
                             (links->size - start) / sizeof(uint64_t)};
}

ZC_HOT void write_begin(struct walk *walk, struct track *track, struct zone *zone)
{
    struct zc_mark mark = {ZC_PHASE_BEGIN, .row = track->row, .time = zone->begin,
                           .caption = zone->caption, .leaving = links_of(track, zone, LEAVING)};
    if (zone->value_count | zone->stack)
        mark.name = add_values(walk, track, zone);
    zone->is_written = true;
    zone->values_written = (uint32_t)walk->board->value_count;
    board_write(walk->board, &mark);
}

ZC_HOT void enter(struct walk *walk, struct track *track)
{
    struct zone *zone = innermost(track);
    if (zone && !zone->is_written && !walk->board->writer->has_tracks)
        write_begin(walk, track, zone);
}

void slices_make_way(struct walk *walk, struct track *track, uint64_t time)
{
    enter(walk, track);
    if (!track->covered_from || time < track->covered_from)
        track->covered_from = time;
}

void slices_begin(struct walk *walk, struct track *track, const struct zc_event *event)
{
    enter(walk, track);
    *(struct zone *)room_in(&track->zones, sizeof(struct zone)) =
        (struct zone){.caption = walk_caption(walk, event->id),
                      .begin = event->time,
                      .values_start = track->values.size,
                      .links_start = {track->links[LEAVING].size, track->links[REACHING].size},
                      .stack = event->aux};
    track->zones.size += sizeof(struct zone);
    note_edge(track, event->time, true);
}

void slices_end(struct walk *walk, struct track *track, const struct zc_event *event)
{
    struct zone *zone = innermost(track);
    if (zc_unlikely(!zone))
        return;
    size_t skipped = 0;
    if (!zone->is_written) {
        write_begin(walk, track, zone);
    } else if (zone->value_count) {
        add_values(walk, track, zone);
        skipped = zone->values_written;
    }
    if (zc_unlikely(walk->decoder->unwinding))
        walk_add_unfinished(walk);
    board_write_from(walk->board,
                     &(struct zc_mark){ZC_PHASE_END, .row = track->row, .time = event->time,
                                       .caption = zone->caption,
                                       .reaching = links_of(track, zone, REACHING)},
                     skipped);
    track->values.size = zone->values_start;
    track->links[LEAVING].size = zone->links_start[LEAVING];
    track->links[REACHING].size = zone->links_start[REACHING];
    track->zones.size -= sizeof *zone;
    note_edge(track, event->time, false);
}

static struct zc_argument argument_of(const struct zc_event *event)
{
    struct zc_text text = {event->size ? event->text : "", event->size};
    switch (event->kind) {
    case ZC_EV_ZONE_TEXT:
        return (struct zc_argument){ZC_ARGUMENT_STRING, OWN_NAMES + WORD_TEXT, .text = text};
    case ZC_EV_ZONE_NAME:
        return (struct zc_argument){ZC_ARGUMENT_STRING, OWN_NAMES + WORD_NAME, .text = text};
    case ZC_EV_ZONE_COLOR:
        return (struct zc_argument){ZC_ARGUMENT_UINT32, OWN_NAMES + WORD_COLOR,
                                    .value = event->aux};
    default:
        return (struct zc_argument){ZC_ARGUMENT_UINT64, OWN_NAMES + WORD_VALUE,
                                    .value = event->value};
    }
}

static void write_surplus(struct walk *walk, struct track *track, const struct zc_event *event)
{
    uint64_t time = walk->decoder->state.track->time + walk->input->shift + 1;
    struct zc_argument argument = argument_of(event);
    slices_make_way(walk, track, time);
    if (event->kind == ZC_EV_ZONE_ARGUMENTS)
        walk_add_arguments(walk, event);
    else
        add_own(walk, &argument);
    struct zc_caption *caption =
        walk_own_caption(walk, WORD_ZONECAST, walk->board->words[WORD_MORE]);
    board_write(walk->board, &(struct zc_mark){ZC_PHASE_INSTANT, .row = track->row, .time = time,
                                               .caption = caption});
}

void slices_annotate(struct walk *walk, struct track *track, const struct zc_event *event)
{
    struct zone *zone = innermost(track);
    if (zc_unlikely(!zone))
        return;
    if (zc_unlikely(zone->value_count >= VALUES_MAX ||
                    track->values.size - zone->values_start >= VALUE_BYTES_MAX)) {
        write_surplus(walk, track, event);
        return;
    }

    uint8_t *at = room_in(&track->values, event->size + zc_argument_size(ZC_ARGUMENT_UINT64));
    struct zc_argument argument;
    if (event->kind == ZC_EV_ZONE_ARGUMENTS) {
        for (struct zc_text packed = {event->text, event->size};
             zc_argument_unpack(&packed, &argument); zone->value_count++)
            at = zc_argument_pack(at, &argument);
    } else {
        argument = argument_of(event);
        at = zc_argument_pack(at, &argument);
        zone->value_count++;
    }
    track->values.size = (size_t)(at - track->values.data);
}

void slices_free(struct track *track)
{
    zc_buffer_free(&track->zones);
    zc_buffer_free(&track->values);
    zc_buffer_free(&track->links[LEAVING]);
    zc_buffer_free(&track->links[REACHING]);
}

/* ---- Complete spans ------------------------------------------------------------------------- */

static void insert_edge(struct track *track, uint64_t place, uint64_t edge)
{
    for (uint64_t i = track->edge_count++; i > place; i--)
        track->edges[i % EDGES_KEPT] = track->edges[(i - 1) % EDGES_KEPT];
    track->edges[place % EDGES_KEPT] = edge;
}

/*
 * Adds a span to the track's edges if it is known to nest with them. Readers go by the order in
 * the file where times are equal, so it may share none with an edge, but for an end before it.
 */
static bool nest(struct track *track, uint64_t begin, uint64_t end)
{
    uint64_t oldest = track->edge_count - zc_min(track->edge_count, EDGES_KEPT - 2);
    uint64_t after = track->edge_count;
    uint64_t first = after;
    size_t open = 0;
    for (; first > oldest; first--) {
        uint64_t edge = track->edges[(first - 1) % EDGES_KEPT];
        if (edge <= begin << 1)
            break;
        if (edge >> 1 > end)
            after--;
        else if (edge >> 1 == begin || (edge & 1 && !open))
            return false;
        else
            open += edge & 1 ? SIZE_MAX : 1;
    }
    if (open || (first && first == oldest))
        return false;
    insert_edge(track, after, end << 1);
    insert_edge(track, first, begin << 1 | 1);
    return true;
}

void slices_complete(struct walk *walk, struct track *track, const struct zc_event *event)
{
    struct zc_caption *caption = walk_caption(walk, event->id);
    uint64_t begin = event->time - zc_min(event->value, event->time);

    bool nests = nest(track, begin, event->time);
    if (nests)
        slices_make_way(walk, track, begin);
    walk_add_arguments(walk, event);
    if (nests)
        board_write(walk->board,
                    &(struct zc_mark){ZC_PHASE_COMPLETE, .row = track->row, .time = begin,
                                      .extra = event->time, .caption = caption});
    else
        lanes_write(walk, lanes_of(walk, track, LANES_OF_SPANS), caption, begin, event->time);
}

/* ---- Flows ---------------------------------------------------------------------------------- */

struct flow {
    struct zc_caption *caption;
    uint64_t id;   /* For a writer of tracks, that of its latest link. */
    uint64_t time; /* At which its latest event was written. */
    bool is_open;
    bool is_spent; /* An earlier flow of its number never ended, and still has that id. */
};

/* Each hop is a link of its own, from a begin to an end, so readers meet them in that order. */
static void link_zones(struct walk *walk, struct track *track, const struct zc_event *event,
                       struct flow *flow, enum zc_phase phase)
{
    uint64_t ids[2] = {[LEAVING] = ++walk->board->links, [REACHING] = flow->id};
    bool has[2] = {
        [LEAVING] = phase != ZC_PHASE_FLOW_END, [REACHING] = phase != ZC_PHASE_FLOW_BEGIN};
    const struct zone *zone = innermost(track);
    flow->id = ids[LEAVING];
    flow->time = zc_max(flow->time + 1, event->time);
    if (zone &&
        links_of(track, zone, LEAVING).count + links_of(track, zone, REACHING).count < LINKS_MAX) {
        for (int side = LEAVING; side <= REACHING; side++) {
            zc_put64(room_in(&track->links[side], sizeof *ids), ids[side]);
            track->links[side].size += has[side] ? sizeof *ids : 0;
        }
        return;
    }
    walk_add_arguments(walk, event);
    board_write(walk->board,
                &(struct zc_mark){ZC_PHASE_INSTANT, .row = track->row, .time = flow->time,
                                  .caption = walk_caption(walk, event->id),
                                  .leaving = {&ids[LEAVING], has[LEAVING]},
                                  .reaching = {&ids[REACHING], has[REACHING]}});
}

static void write_flow(struct walk *walk, struct track *track, const struct zc_event *event,
                       struct flow *flow, enum zc_phase phase)
{
    struct zc_mark mark = {ZC_PHASE_INSTANT, .row = track->row,
                           .time = zc_max(event->time, flow->time), .caption = flow->caption};
    enter(walk, track);
    if (!innermost(track)) {
        walk_add_arguments(walk, event);
        board_write(walk->board, &mark);
    } else if (track->covered_from) {
        /* Perfetto ties a flow to the track's latest slice, even to one that is over. */
        uint64_t clear = track->covered_from - 1;
        if (clear >= zc_max(flow->time, track->zone_edge))
            mark.time = zc_min(mark.time, clear);
    }

    /* In the order of time, an earlier flow of this number might still be open. */
    if (phase == ZC_PHASE_FLOW_BEGIN &&
        (mark.time < walk->last_flow_end || !walk->board->writer->reuses_flow_ids))
        flow->id = scatter(++walk->board->links);
    if (phase == ZC_PHASE_FLOW_END)
        walk->last_flow_end = zc_max(walk->last_flow_end, mark.time);
    mark.phase = phase;
    mark.extra = flow->id;
    flow->time = mark.time;
    walk_add_arguments(walk, event);
    board_write(walk->board, &mark);
}

void slices_flow(struct walk *walk, struct track *track, const struct zc_event *event)
{
    struct flow *flow = allocated(zc_map_get(&walk->flows, event->value, sizeof *flow));
    enum zc_phase phase = (enum zc_phase)(ZC_PHASE_FLOW_BEGIN + event->kind - ZC_EV_FLOW_BEGIN);
    if (phase == ZC_PHASE_FLOW_STEP && !flow->is_open)
        phase = ZC_PHASE_FLOW_BEGIN;
    if (phase == ZC_PHASE_FLOW_BEGIN) {
        flow->is_spent |= flow->is_open;
        flow->id = flow->is_spent ? scatter(++walk->board->links) : event->value ^ walk->salt;
        flow->caption = walk_caption(walk, event->id);
        flow->is_open = true;
    }

    if (!flow->is_open)
        walk->unpaired_flows++;
    else if (walk->board->writer->has_tracks)
        link_zones(walk, track, event, flow, phase);
    else
        write_flow(walk, track, event, flow, phase);
    flow->is_open = phase != ZC_PHASE_FLOW_END;
    if (!flow->is_open && !flow->is_spent)
        zc_map_remove(&walk->flows, event->value);
}
