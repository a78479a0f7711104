#include "protocol/checkpoint.h"

#include "protocol/rules/rules.h"

/* From this time, the track's open zones can begin 1 ns apart and precede what is next. */
static uint64_t reopening_time(const struct zc_track *track)
{
    return track->time - zc_min(zc_stack_depth(&track->stack), track->time);
}

static void write_zones(const struct zc_track *track, struct zc_sink sink)
{
    uint64_t time = reopening_time(track);
    for (const uint32_t *zone = track->stack.base + 1; zone <= track->stack.top; zone++)
        ZC_SEND(sink, .kind = ZC_EV_ZONE_BEGIN, .id = *zone, .time = ++time);
}

static void write_fiber(const struct zc_fiber *fiber, struct zc_sink sink)
{
    ZC_SEND(sink, .kind = ZC_EV_FIBER_ENTER, .id = fiber->name, .aux = fiber->group,
            .time = reopening_time(&fiber->track));
    write_zones(&fiber->track, sink);
}

static void write_tracks(const struct zc_state *state, struct zc_sink sink)
{
    ZC_MAP_FOR_EACH (slot, &state->fibers) {
        const struct zc_fiber *fiber = slot->object;
        if (fiber->running || !*fiber->track.stack.top)
            continue;
        ZC_SEND(sink, .kind = ZC_EV_THREAD, .id = fiber->thread);
        write_fiber(fiber, sink);
        ZC_SEND(sink, .kind = ZC_EV_FIBER_LEAVE, .time = fiber->track.time);
    }
    ZC_MAP_FOR_EACH (slot, &state->threads) {
        const struct zc_thread *thread = slot->object;
        ZC_SEND(sink, .kind = ZC_EV_THREAD, .id = thread->id);
        if (thread->name || thread->process)
            ZC_SEND(sink, .kind = ZC_EV_THREAD_NAME, .id = thread->name, .aux = thread->process);
        write_zones(&thread->track, sink);
        if (thread->fiber)
            write_fiber(thread->fiber, sink);
    }
}

static void write_series(const struct zc_state *state, struct zc_sink sink)
{
    ZC_MAP_FOR_EACH (slot, &state->plots) {
        const struct zc_plot *plot = slot->object;
        if (plot->configured)
            ZC_SEND(sink, .kind = ZC_EV_PLOT_CONFIG, .id = (uint32_t)slot->key, .aux = plot->color,
                    .value = plot->style);
    }
    ZC_MAP_FOR_EACH (slot, &state->frame_sets) {
        const struct zc_frame_set *set = slot->object;
        if (set->phase == ZC_FRAMES_OPEN)
            ZC_SEND(sink, .kind = ZC_EV_FRAME_START, .id = (uint32_t)slot->key, .time = set->time);
    }
}

/* A total still holds at the checkpoint, however long ago it was reached. */
static void write_totals(const struct zc_state *state, uint64_t time, struct zc_sink sink)
{
    ZC_MAP_FOR_EACH (slot, &state->counters) {
        const struct zc_total *total = slot->object;
        ZC_SEND(sink, .kind = total->kind, .id = (uint32_t)slot->key, .value = total->value,
                .time = zc_max(total->time, time));
    }
}

static void write_notices(const struct zc_state *state, uint64_t time, struct zc_sink sink)
{
    ZC_MAP_FOR_EACH (slot, &state->faults) {
        struct zc_event named = *(const struct zc_event *)slot->object;
        named.time = time;
        sink.take(sink.context, &named);
    }
    if (state->repairs)
        ZC_SEND(sink, .kind = ZC_EV_REPAIRS, .value = state->repairs, .time = time);
    if (state->drops)
        ZC_SEND(sink, .kind = ZC_EV_DROPS, .value = state->drops, .time = time);
}

void zc_checkpoint_write(const struct zc_state *state, uint64_t time, struct zc_sink sink)
{
    const struct zc_frame_set *frames = zc_map_find(&state->frame_sets, 0);
    ZC_SEND(sink, .kind = ZC_EV_CHECKPOINT, .time = time, .value = frames ? frames->marks : 0);
    write_notices(state, time, sink);
    write_series(state, sink);
    write_totals(state, time, sink);
    zc_blobs_checkpoint(state, sink);
    zc_lasting_checkpoint(state, sink);
    zc_sections_checkpoint(state, sink);
    write_tracks(state, sink);
    zc_spans_checkpoint(state, sink);
    zc_locks_checkpoint(state, sink);
    zc_gpus_checkpoint(state, sink);
    if (state->thread)
        ZC_SEND(sink, .kind = ZC_EV_THREAD, .id = state->thread->id);
}

static void restart(struct zc_follower *follower, struct zc_state *state,
                    const struct zc_block_header *header)
{
    if (follower->started || header->number)
        zc_repair_forget(state);
    if (header->events > follower->events)
        zc_repair_imply(state, (struct zc_event){.kind = ZC_EV_GAP,
                                                 .aux = !follower->started,
                                                 .time = header->time,
                                                 .value = header->events - follower->events});
    *follower = (struct zc_follower){header->number, header->events, true, true};
}

bool zc_follow(struct zc_follower *follower, struct zc_state *state,
               const struct zc_block_header *header)
{
    bool in_step = follower->started && header->number == follower->number;
    switch (header->type) {
    case ZC_BLOCK_CHECKPOINT:
        follower->restoring = false;
        if (!in_step)
            restart(follower, state, header);
        return !in_step;
    case ZC_BLOCK_CHECKPOINT_MORE:
        return in_step && follower->restoring;
    case ZC_BLOCK_EVENTS:
        if (!in_step)
            return false;
        *follower = (struct zc_follower){header->number + 1, header->events, true, false};
        zc_repair_settle(state);
        return true;
    default:
        return false;
    }
}
