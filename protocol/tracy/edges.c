/*
 * An edge's record is an id, a delta (16 bits if the dialect is packed, else 64), and for a begin a
 * 64-bit location. A short edge uses at most two bytes of each.
 *
 * No loop here branches on begin or end, which real programs make unpredictable. Each is short of
 * registers, which is why each has a function to itself.
 */
#include "protocol/tracy/edges.h"

#define LOOP static __attribute__((noinline))

enum {
    DIRECT_OPS_MIN = 256,
    DIRECT_OTHERS_ONE_IN = 32
};

void zc_tracy_choose_compression(struct zc_tracy *tracy, const struct zc_reader *block)
{
    /* In a direct block all but edges goes uncompressed, so there must be little of that. */
    size_t ops = (size_t)(block->ops_end - block->op) / 2;
    bool direct = ops >= DIRECT_OPS_MIN && ops <= ZC_BLOCK_OPS &&
                  (size_t)(block->args_end - block->arg) <= 2 * ops &&
                  zc_names_location_count(tracy->capture->names) <= ZC_TRACY_STATIC_LOCATIONS + 1 &&
                  zc_reader_count_general(block) <= ops / DIRECT_OTHERS_ONE_IN;
    zc_wire_set_direct(&tracy->wire, direct);
}

struct ids {
    size_t end;
    size_t begin_less_end;
};

ZC_HOT struct ids ids_of(const struct zc_tracy *tracy, bool packed)
{
    size_t end = tracy->dialect.ids[packed ? ZC_T_ZONE_END_16 : ZC_T_ZONE_END];
    return (struct ids){end,
                        tracy->dialect.ids[packed ? ZC_T_ZONE_BEGIN_16 : ZC_T_ZONE_BEGIN] - end};
}

ZC_HOT uint8_t id_of(struct ids ids, size_t begin)
{
    return (uint8_t)(ids.end + (ids.begin_less_end & (0 - begin)));
}

ZC_HOT size_t size_of(bool packed, size_t begin)
{
    return (packed ? 3 : 9) + 8 * begin;
}

/* Where a stretch of edges leaves the depth of a stack, and how low it has been on the way. */
struct course {
    ptrdiff_t depth;
    ptrdiff_t lowest;
    uint64_t time;
    const uint8_t *end;
};

LOOP struct course follow_fours(const uint8_t *op, const uint8_t *ops_end)
{
    /* By which of four edges are begins, the first being bit 0. */
    static const int8_t change[16] = {-4, -2, -2, 0, -2, 0, 0, 2, -2, 0, 0, 2, 0, 2, 2, 4};
    static const int8_t dip[16] = {-4, -2, -2, 0, -2, 0, -1, 0, -3, -1, -1, 0, -2, 0, -1, 0};
    const uint64_t each = 0x0001000100010001;
    struct course course = {0};
    for (uint64_t four; ops_end - op >= 8 && !((four = zc_load64(op)) & ZC_OP_GENERAL * each);
         op += 8) {
        size_t begins = (four & each) * 0x0001000200040008 >> 48;
        ptrdiff_t low = course.depth + dip[begins];
        course.lowest = low < course.lowest ? low : course.lowest;
        course.depth += change[begins];
        course.time += (four >> 1 & ZC_EDGE_MAX_DELTA * each) * each >> 48;
    }
    course.end = op;
    return course;
}

/* Whether those locations are all static ones. It may refuse for up to three words after them. */
LOOP bool are_static(const uint8_t *locations, size_t count)
{
    const uint64_t each = 0x0001000100010001;
    uint64_t high = 0;
    for (size_t i = 0; i < count; i += 4) {
        uint64_t four = zc_load64(locations + 2 * i);
        high |= four | (four + (INT16_MAX - ZC_TRACY_STATIC_LOCATIONS) * each);
    }
    return !(high & 0x8000 * each);
}

/* take_edges() for most of a long run at once: only the zones that stay open are put on the stack.
 */
static void skim_edges(struct zc_track *track, struct zc_reader *reader)
{
    struct course course = follow_fours(reader->op, reader->ops_end);
    struct zc_stack *stack = &track->stack;
    size_t begins = (size_t)((course.end - reader->op) / 2 + course.depth) / 2;
    if (stack->top - stack->base < -course.lowest || stack->limit - stack->top < course.depth ||
        reader->args_end - reader->arg < 2 * (ptrdiff_t)begins || !are_static(reader->arg, begins))
        return;

    reader->op = course.end;
    reader->arg += 2 * begins;
    reader->time += course.time;
    const uint8_t *op = reader->op;
    const uint8_t *arg = reader->arg;
    for (ptrdiff_t unknown = course.depth, depth = unknown; unknown > course.lowest;) {
        size_t begin = *(op -= 2) & 1;
        arg -= 2 * begin;
        if (begin && depth == unknown)
            stack->top[unknown--] = zc_load16(arg);
        depth += 1 - 2 * (ptrdiff_t)begin;
    }
    stack->top += course.depth;
}

/* Moves the reader and the track over the edges that have static locations and need no repair. */
LOOP void take_edges(struct zc_track *track, struct zc_reader *reader)
{
    const uint8_t *op = reader->op;
    const uint8_t *arg = reader->arg;
    uint64_t time = reader->time;
    struct zc_stack stack = track->stack;
    for (const uint8_t *end = reader->ops_end; op != end; op += 2) {
        size_t word = zc_load16(op);
        size_t begin = word & 1;
        uint32_t location = zc_load16(arg);
        if (word >= ZC_OP_GENERAL || (location & (0 - begin)) > ZC_TRACY_STATIC_LOCATIONS ||
            stack.top + begin == stack.base || !zc_stack_apply(&stack, begin, location))
            break;
        arg += 2 * begin;
        time += word >> 1;
    }
    reader->op = op;
    reader->arg = arg;
    reader->time = time;
    track->stack.top = stack.top;
}

/* ---- Direct blocks ----------------------------------------------------------------------------
 *
 * All of a record after the low bytes of its delta, and the id of the next record, are the same as
 * the last time that this location was followed by that kind of edge. So an edge is one sequence:
 * the delta as literals, and a match. A packed end has nothing to match, and is only literals.
 */

struct run {
    const uint8_t *op;
    const uint8_t *ops_end;
    const uint8_t *arg;
    uint64_t position;
    uint64_t *seen;

    /* The next record's id goes to `at`. If a match has covered it, that is the token's place. */
    struct zc_sequence sequence;
    struct ids ids;
};

struct step {
    size_t begin;
    size_t delta;
    size_t location;
    size_t wide; /* The delta has a second byte that no match can cover. */
    uint64_t *seen;
};

ZC_HOT struct step look(const struct run *run, bool packed)
{
    size_t word = zc_load16(run->op);
    size_t begin = word & 1;
    size_t location = zc_load16(run->arg) & (0 - begin);
    size_t wide = packed || word > 2 * UINT8_MAX + 1;
    size_t context = 2 * location + (run->op[2] & 1);
    return (struct step){begin, word >> 1, location, wide, &run->seen[2 * context + wide]};
}

ZC_HOT size_t match_size(const struct step *step, bool packed)
{
    return size_of(packed, step->begin) - 1 - step->wide;
}

ZC_HOT void move_on(struct run *run, const struct step *step, bool packed)
{
    *step->seen = run->position;
    run->position += size_of(packed, step->begin);
    run->op += 2;
    run->arg += 2 * step->begin;
}

/* Writes edges that have a match within reach, while no literals are pending. */
LOOP void match_plain(struct run *outer)
{
    struct run run = *outer;
    uint8_t *at = run.sequence.at;
    while (run.op != run.ops_end) {
        struct step step = look(&run, false);
        uint64_t offset = run.position - *step.seen;
        if (zc_unlikely(offset >= ZC_WIRE_WINDOW))
            break;
        zc_put16(zc_put8(at, zc_lz4_token(1 + step.wide, match_size(&step, false))),
                 (uint16_t)step.delta);
        at = zc_put16(at + 2 + step.wide, (uint16_t)offset);
        move_on(&run, &step, false);
    }
    outer->op = run.op;
    outer->arg = run.arg;
    outer->position = run.position;
    outer->sequence.token = outer->sequence.at = at;
}

/* The same for a packed dialect, while the token can count the literals. */
LOOP void match_packed(struct run *outer)
{
    struct run run = *outer;
    uint8_t *at = run.sequence.at;
    size_t before = (size_t)(at - run.sequence.token); /* From the token to `at`. */
    while (run.op != run.ops_end) {
        struct step step = look(&run, true);
        uint64_t offset = run.position - *step.seen;
        if (zc_unlikely(offset >= ZC_WIRE_WINDOW || before + 2 > ZC_LZ4_LITERALS_IN_TOKEN))
            break;

        /* An end writes a token and an offset too, for the next edge to write over. */
        zc_put16(zc_put16(zc_put8(at, id_of(run.ids, step.begin)), (uint16_t)step.delta),
                 (uint16_t)offset);
        *(at - before) = zc_lz4_token(before + 2, size_of(true, 1) - 2);
        at += 3 + 2 * step.begin;
        before = (before + 3) & (step.begin - 1);
        move_on(&run, &step, true);
    }
    outer->op = run.op;
    outer->arg = run.arg;
    outer->position = run.position;
    outer->sequence.token = at - before;
    outer->sequence.at = at;
}

/* Finishes a record without an earlier one: its runs of zeros can match themselves. */
ZC_HOT struct zc_sequence spell_out(struct zc_sequence sequence, const struct step *step,
                                    bool packed)
{
    if (!packed) {
        sequence.at = zc_put8(sequence.at, 0);
        sequence = zc_sequence_match(sequence, 5, 1);
    }
    if (!step->begin)
        return sequence;
    sequence.at = zc_put16(sequence.at, (uint16_t)step->location);
    if (!packed)
        return zc_sequence_match(sequence, 6, 8);
    sequence.at = zc_put8(sequence.at, 0);
    return zc_sequence_match(sequence, 5, 1);
}

/* Writes any one edge. The last of a run cannot count on what follows it. */
ZC_HOT void write_edge(struct run *run, bool packed, bool last)
{
    struct step step = look(run, packed);
    uint64_t offset = run->position - *step.seen;
    struct zc_sequence sequence = run->sequence;
    sequence.at = zc_put16(zc_put8(sequence.at, id_of(run->ids, step.begin)), (uint16_t)step.delta);
    if (offset >= ZC_WIRE_WINDOW || (packed && !step.begin)) {
        sequence = spell_out(sequence, &step, packed);
    } else {
        sequence.at -= !step.wide;
        sequence = zc_sequence_match(sequence, match_size(&step, packed) - last, offset);
        sequence.at -= !last;
    }
    run->sequence = sequence;

    uint64_t unused;
    step.seen = last ? &unused : step.seen;
    move_on(run, &step, packed);
}

ZC_HOT void send_direct(struct zc_tracy *tracy, struct zc_reader *reader, bool packed)
{
    struct run run = {.op = reader->op, .arg = reader->arg, .seen = tracy->edges_seen};
    skim_edges(tracy->state.track, reader);
    take_edges(tracy->state.track, reader);
    if (reader->op == run.op)
        return;

    run.ops_end = reader->op - 2;
    run.ids = ids_of(tracy, packed);
    run.sequence = zc_wire_begin_run(&tracy->wire);
    run.position = tracy->wire.position;
    for (;;) {
        if (packed)
            match_packed(&run);
        else if (run.sequence.at == run.sequence.token)
            match_plain(&run);
        if (run.op == run.ops_end)
            break;
        write_edge(&run, packed, false);
    }
    write_edge(&run, packed, true);
    zc_wire_end_run(&tracy->wire, run.sequence, run.position);
    tracy->state.track->time = tracy->clock = reader->time;
}

void zc_tracy_send_direct(struct zc_tracy *tracy, struct zc_reader *reader)
{
    const struct zc_state *state = &tracy->state;
    if (!state->track || tracy->thread != state->thread->id || reader->time != tracy->clock ||
        reader->time < state->track->time)
        return;
    if (tracy->dialect.packed)
        send_direct(tracy, reader, true);
    else
        send_direct(tracy, reader, false);
}
