/*
 * An edge's record is an id, a delta (16 bits if the dialect is packed, else 64), and for a begin a
 * 64-bit location. A short edge uses at most two bytes of each.
 *
 * None of these loops branches on begin or end, which real programs make unpredictable.
 */
#include "protocol/tracy/edges.h"

enum {
    DIRECT_OPS_MIN = 256,
    DIRECT_OTHERS_ONE_IN = 32
};

/* What a loop needs, in a form that can stay in registers. */
struct run {
    struct zc_reader reader;
    struct zc_stack stack;
    uint32_t lag; /* How far the viewer's clock is behind the reader's. */
    uint8_t end_id;
    uint8_t begin_less_end_id;
};

void zc_tracy_choose_compression(struct zc_tracy *tracy, const struct zc_reader *block)
{
    /* Whatever is not an edge goes uncompressed in a direct block, so there must be little of it.
     */
    size_t ops = (size_t)(block->ops_end - block->op) / 2;
    bool direct = ops >= DIRECT_OPS_MIN && ops <= ZC_BLOCK_OPS &&
                  (size_t)(block->args_end - block->arg) <= 2 * ops &&
                  zc_reader_count_general(block) <= ops / DIRECT_OTHERS_ONE_IN;
    zc_wire_set_direct(&tracy->wire, direct);
}

ZC_HOT bool take_edge(struct run *run, struct zc_edge *edge)
{
    if (zc_unlikely(!zc_peek_edge(&run->reader, edge)))
        return false;
    uint32_t zone = edge->location | (*run->stack.top & ((uint32_t)edge->begin - 1));
    if (zc_unlikely(zone - 1 >= ZC_TRACY_STATIC_LOCATIONS) ||
        !zc_stack_apply(&run->stack, edge->begin, zone))
        return false;
    zc_skip_edge(&run->reader, edge);
    edge->delta += run->lag;
    run->lag = 0;
    return true;
}

ZC_HOT uint8_t id_of(const struct run *run, size_t begin)
{
    return (uint8_t)(run->end_id + run->begin_less_end_id * begin);
}

ZC_HOT size_t size_of(bool packed, size_t begin)
{
    return (packed ? 3 : 9) + 8 * begin;
}

ZC_HOT void write_records(struct zc_wire *wire, struct run *run, bool packed)
{
    uint8_t *at = wire->at;
    const uint8_t *limit = wire->limit;
    struct zc_edge edge;
    while (at < limit && take_edge(run, &edge)) {
        /* Both fields are written whole, and what does not belong is written over. */
        zc_put64(zc_put8(at, id_of(run, edge.begin)), edge.delta);
        zc_put64(at + size_of(packed, 0), edge.location);
        at += size_of(packed, edge.begin);
    }
    zc_wire_advance(wire, at);
}

/* Finishes a record that has no earlier one to match. Its runs of zeros can match themselves. */
static struct zc_sequence spell_out(struct zc_sequence sequence, bool packed, uint32_t location)
{
    if (!packed) {
        sequence.at = zc_put8(sequence.at, 0);
        sequence = zc_sequence_match(sequence, 5, 1);
    }
    if (location) {
        sequence.at = zc_put16(sequence.at, (uint16_t)location);
        if (!packed)
            return zc_sequence_match(sequence, 6, 8);
        sequence.at = zc_put8(sequence.at, 0);
        sequence = zc_sequence_match(sequence, 5, 1);
    }
    return sequence;
}

/*
 * All of a record after the low bytes of its delta, and the id of the next record, are the same as
 * the last time that this location was followed by that kind of edge. So an edge is one sequence:
 * the delta as literals, and a match. A packed end has nothing to match, and is only literals.
 */
ZC_HOT void write_sequences(struct zc_tracy *tracy, struct run *run, bool packed)
{
    struct zc_sequence sequence = zc_wire_begin_run(&tracy->wire);
    uint64_t position = tracy->wire.position;
    uint64_t unused;
    uint64_t *seen = &unused;
    uint8_t *token = NULL;
    size_t matched = 0;
    struct zc_edge edge;
    while (take_edge(run, &edge)) {
        *sequence.at = id_of(run, edge.begin);
        sequence.at = zc_put16(sequence.at + 1 - matched, (uint16_t)edge.delta);

        /* The low bit says that the delta's second byte is zero, and so can be part of a match. */
        seen = &tracy->edges_seen[edge.location][*run->reader.op & 1];
        uint64_t then = *seen;
        *seen = 2 * position + (!packed && edge.delta <= UINT8_MAX);
        size_t extra_zero = then & *seen & 1;
        uint64_t offset = position - then / 2;
        position += size_of(packed, edge.begin);

        matched = packed ? edge.begin : 1;
        size_t size = size_of(packed, edge.begin) - 2 + extra_zero;
        token = sequence.token;
        if (zc_unlikely(matched & (offset >= ZC_WIRE_WINDOW))) {
            sequence = spell_out(sequence, packed, edge.location);
            matched = 0;
            continue;
        }
        sequence.at -= extra_zero;
        if (zc_unlikely(matched & (zc_sequence_literals(sequence) > ZC_LZ4_LITERALS_IN_TOKEN)))
            sequence = zc_sequence_match(sequence, size, offset);
        else
            sequence = zc_sequence_match_if(sequence, matched, size, offset);
    }

    /* The last edge counted on another to follow. */
    *seen = 0;
    if (matched)
        --*token;
    zc_wire_end_run(&tracy->wire, sequence, position);
}

ZC_HOT void send_run(struct zc_tracy *tracy, struct zc_reader *reader, bool packed, bool direct)
{
    const uint8_t *ids = tracy->dialect.ids;
    uint8_t end_id = ids[packed ? ZC_T_ZONE_END_16 : ZC_T_ZONE_END];
    uint8_t begin_id = ids[packed ? ZC_T_ZONE_BEGIN_16 : ZC_T_ZONE_BEGIN];
    struct zc_track *track = tracy->state.track;
    struct run run = {*reader, track->stack, (uint32_t)(reader->time - tracy->clock), end_id,
                      (uint8_t)(begin_id - end_id)};
    if (direct)
        write_sequences(tracy, &run, packed);
    else
        write_records(&tracy->wire, &run, packed);

    if (run.reader.op != reader->op) {
        reader->op = run.reader.op;
        reader->arg = run.reader.arg;
        reader->time = track->time = tracy->clock = run.reader.time;
        track->stack.top = run.stack.top;
    }
}

void zc_tracy_send_edges(struct zc_tracy *tracy, struct zc_reader *reader)
{
    const struct zc_state *state = &tracy->state;
    if (!state->track || tracy->thread != state->thread->id || reader->time < state->track->time ||
        reader->time - tracy->clock > UINT16_MAX - ZC_EDGE_MAX_DELTA)
        return;

    /* Each of these becomes a loop of its own. */
    if (tracy->wire.direct && tracy->dialect.packed)
        send_run(tracy, reader, true, true);
    else if (tracy->wire.direct)
        send_run(tracy, reader, false, true);
    else if (tracy->dialect.packed)
        send_run(tracy, reader, true, false);
    else
        send_run(tracy, reader, false, false);
}
