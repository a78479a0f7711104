#include "protocol/repair.h"

#include "protocol/rules/rules.h"

void zc_repair_imply(struct zc_state *state, struct zc_event event)
{
    if (zc_repair(state, &event))
        state->implied.take(state->implied.context, &event);
}

static void imply(struct zc_state *state, enum zc_kind kind, uint32_t id, uint64_t time)
{
    zc_repair_imply(state, (struct zc_event){.kind = kind, .id = id, .time = time});
}

bool zc_fault(struct zc_state *state, enum zc_fault what, uint32_t id, uint64_t time)
{
    if (!state->quiet) {
        state->repairs++;
        ZC_IMPLY(state, .kind = ZC_EV_REPAIR, .id = id, .aux = what, .time = time);
    }
    return false;
}

bool zc_fault_if_complete(struct zc_state *state, enum zc_fault what, uint32_t id, uint64_t time)
{
    return !state->incomplete && !state->drops && zc_fault(state, what, id, time);
}

bool zc_drop(struct zc_state *state)
{
    state->drops++;
    return false;
}

static bool is_new_fault(struct zc_state *state, const struct zc_event *event)
{
    /* One mistake with a zone tends to show as several, so a location is named only once. */
    uint32_t subject = event->aux <= ZC_FAULT_TOO_DEEP ? ZC_FAULT_STRAY_END : event->aux;
    uint64_t key = (uint64_t)subject << 32 | event->id;
    if (event->aux >= ZC_FAULTS || zc_map_find(&state->faults, key))
        return false;
    struct zc_event *named = zc_map_add(&state->faults, key, sizeof *named);
    if (named)
        *named = (struct zc_event){.kind = ZC_EV_REPAIR, .id = event->id, .aux = event->aux};
    return named != NULL;
}

/* ---- Zones ---------------------------------------------------------------------------------- */

static bool begin_zone(struct zc_state *state, struct zc_event *event)
{
    struct zc_stack *stack = &state->track->stack;
    if (!event->id)
        return zc_drop(state);

    /* Making it a sibling keeps every zone, where refusing it would keep none from here on. */
    if (stack->top == stack->limit && !zc_stack_grow(stack)) {
        zc_fault(state, ZC_FAULT_TOO_DEEP, event->id, event->time);
        imply(state, ZC_EV_ZONE_END, 0, event->time);
    }
    *++stack->top = event->id;
    zc_track_advance(state->track, event);
    return true;
}

static void end_forgotten_zone(struct zc_state *state, uint64_t time)
{
    zc_fault(state, ZC_FAULT_NEVER_ENDED, *state->track->stack.top, time);
    imply(state, ZC_EV_ZONE_END, 0, time);
}

/* A forked child, or a program that has been restarted, is inside zones that its log lacks. */
static bool began_unseen(const struct zc_state *state)
{
    return state->incomplete && !*state->track->stack.top;
}

static bool end_zone(struct zc_state *state, struct zc_event *event)
{
    struct zc_stack *stack = &state->track->stack;
    const uint32_t *zone = stack->top;
    while (event->id && zone != stack->base && *zone != event->id)
        zone--;
    if (zone == stack->base)
        return !began_unseen(state) && zc_fault(state, ZC_FAULT_STRAY_END, event->id, event->time);

    while (stack->top != zone)
        end_forgotten_zone(state, event->time);
    event->id = *stack->top--;
    zc_track_advance(state->track, event);
    return true;
}

/* ---- Threads and fibers --------------------------------------------------------------------- */

static bool select_thread(struct zc_state *state, uint32_t id)
{
    if (state->thread && state->thread->id == id)
        return false;
    struct zc_thread *thread = id ? zc_state_thread(state, id) : NULL;
    state->thread = thread;
    state->track = NULL;
    if (thread)
        state->track = thread->fiber ? &thread->fiber->track : &thread->track;
    return thread != NULL;
}

static bool enter_fiber(struct zc_state *state, struct zc_event *event)
{
    struct zc_fiber *fiber = zc_state_fiber(state, event->id);
    if (!fiber)
        return zc_drop(state);

    /* A scheduler may report a switch after another thread has picked up the fiber that it left. */
    uint32_t self = state->thread->id;
    if (fiber->running && fiber->thread != self) {
        imply(state, ZC_EV_THREAD, fiber->thread, 0);
        imply(state, ZC_EV_FIBER_LEAVE, 0, event->time);
        state->thread->displaced = true;
        imply(state, ZC_EV_THREAD, self, 0);
    }
    zc_switch_track(state, fiber, event);
    return true;
}

static bool leave_no_fiber(struct zc_state *state, const struct zc_event *event)
{
    if (!state->thread->displaced)
        return !state->drops && zc_fault(state, ZC_FAULT_STRAY_LEAVE, 0, event->time);
    state->thread->displaced = false;
    return false;
}

static bool exit_thread(struct zc_state *state, const struct zc_event *event)
{
    if (state->thread->fiber)
        imply(state, ZC_EV_FIBER_LEAVE, 0, event->time);
    while (*state->track->stack.top)
        end_forgotten_zone(state, event->time);
    zc_state_forget_thread(state, state->thread);
    return true;
}

static bool repair_thread_event(struct zc_state *state, struct zc_event *event)
{
    if (!state->thread)
        return zc_drop(state);
    switch (event->kind) {
    case ZC_EV_ZONE_BEGIN:
        return begin_zone(state, event);
    case ZC_EV_ZONE_END:
        return end_zone(state, event);
    case ZC_EV_FIBER_ENTER:
        return enter_fiber(state, event);
    case ZC_EV_FIBER_LEAVE:
        return leave_no_fiber(state, event);
    case ZC_EV_THREAD_EXIT:
        return exit_thread(state, event);
    case ZC_EV_THREAD_NAME:
        state->thread->name = event->id;
        state->thread->process = event->aux;
        return true;
    case ZC_EV_INSTANT:
    case ZC_EV_FLOW_BEGIN ... ZC_EV_FLOW_END:
        state->track->time = event->time = zc_max(event->time, state->track->time);
        return true;
    case ZC_EV_COMPLETE:
        return (event->id && event->value < event->time) || zc_drop(state);
    default: /* An annotation that zc_repair() found not to be for the innermost zone. */
        return !began_unseen(state) && zc_fault(state, ZC_FAULT_STRAY_ANNOTATION, event->id,
                                                zc_max(event->time, state->track->time));
    }
}

/* ---- Frames and plots ----------------------------------------------------------------------- */

static bool start_frame(struct zc_state *state, struct zc_frame_set *set,
                        const struct zc_event *event)
{
    if (set->phase == ZC_FRAMES_OPEN) {
        zc_fault(state, ZC_FAULT_FRAME_RESTARTED, event->id, event->time);
        imply(state, ZC_EV_FRAME_END, event->id, event->time);
    }
    set->phase = event->aux ? ZC_FRAMES_OPEN_UNRECORDED : ZC_FRAMES_OPEN;
    return set->phase == ZC_FRAMES_OPEN;
}

static bool end_frame(struct zc_state *state, struct zc_frame_set *set,
                      const struct zc_event *event)
{
    enum zc_frame_phase phase = set->phase;
    if (phase != ZC_FRAMES_OPEN && phase != ZC_FRAMES_OPEN_UNRECORDED)
        return zc_fault(state, ZC_FAULT_STRAY_FRAME_END, event->id, event->time);
    set->phase = ZC_FRAMES_BETWEEN;
    return phase == ZC_FRAMES_OPEN;
}

static bool repair_frame(struct zc_state *state, struct zc_event *event)
{
    struct zc_frame_set *set = zc_map_get(&state->frame_sets, event->id, sizeof *set);
    if (!set)
        return zc_drop(state);
    bool is_mark = event->kind == ZC_EV_FRAME_MARK;
    bool takes_marks = !event->id || set->phase == ZC_FRAMES_CONTINUOUS;
    if (is_mark != takes_marks && (takes_marks || set->phase != ZC_FRAMES_UNUSED))
        return zc_fault(state, ZC_FAULT_FRAMES_MIXED, event->id, event->time);

    if (is_mark) {
        zc_mark_frame(set, event);
        return true;
    }
    set->time = event->time = zc_max(event->time, set->time);
    return event->kind == ZC_EV_FRAME_START ? start_frame(state, set, event)
                                            : end_frame(state, set, event);
}

static bool configure_plot(struct zc_state *state, const struct zc_event *event)
{
    struct zc_plot *plot = zc_map_get(&state->plots, event->id, sizeof *plot);
    if (!plot)
        return zc_drop(state);
    plot->style = event->value;
    plot->color = event->aux;
    plot->configured = true;
    return true;
}

bool zc_repair_rest(struct zc_state *state, struct zc_event *event)
{
    switch (event->kind) {
    case ZC_EV_THREAD:
        return select_thread(state, event->id);
    case ZC_EV_ZONE_END:
    case ZC_EV_ZONE_BEGIN:
    case ZC_EV_ZONE_TEXT:
    case ZC_EV_ZONE_NAME:
    case ZC_EV_ZONE_COLOR:
    case ZC_EV_ZONE_VALUE:
    case ZC_EV_MESSAGE:
    case ZC_EV_CRASH:
    case ZC_EV_THREAD_NAME:
    case ZC_EV_THREAD_EXIT:
    case ZC_EV_FIBER_ENTER:
    case ZC_EV_FIBER_LEAVE:
    case ZC_EV_ZONE_ARGUMENTS:
    case ZC_EV_INSTANT:
    case ZC_EV_FLOW_BEGIN ... ZC_EV_COMPLETE:
        return repair_thread_event(state, event);
    case ZC_EV_ASYNC_BEGIN ... ZC_EV_ASYNC_END:
        return zc_spans_repair(state, event);
    case ZC_EV_BLOB:
        return zc_blobs_repair(state, event);
    case ZC_EV_FRAME_MARK:
    case ZC_EV_FRAME_START:
    case ZC_EV_FRAME_END:
        return repair_frame(state, event);
    case ZC_EV_PLOT_INT:
    case ZC_EV_PLOT_FLOAT:
    case ZC_EV_PLOT_DOUBLE:
    case ZC_EV_COUNTER_INT:
    case ZC_EV_COUNTER_DOUBLE:
        return zc_drop(state);
    case ZC_EV_PLOT_CONFIG:
        return configure_plot(state, event);
    case ZC_EV_ALLOC ... ZC_EV_DISCARD:
        return zc_memory_repair(state, event);
    case ZC_EV_LOCK_WAIT ... ZC_EV_LOCK_DESTROY:
        return zc_locks_repair(state, event);
    case ZC_EV_GPU_BEGIN ... ZC_EV_GPU_SYNC:
        return zc_gpus_repair(state, event);
    case ZC_EV_SECTION_BEGIN:
    case ZC_EV_SECTION_END:
        return zc_sections_repair(state, event);
    case ZC_EV_APP_INFO:
    case ZC_EV_SECTION_CATEGORY ... ZC_EV_SAMPLING:
        return zc_lasting_repair(state, event);
    case ZC_EV_REPAIR:
        return is_new_fault(state, event);
    case ZC_EV_REPAIRS:
        state->repairs = zc_max(state->repairs, event->value);
        return true;
    case ZC_EV_DROPS:
        state->drops = zc_max(state->drops, event->value);
        return true;
    case ZC_EV_IMAGE_DATA:
    case ZC_EV_IMAGE:
    case ZC_EV_CPU_LOAD:
    case ZC_EV_OBJECT ... ZC_EV_HARDWARE_SAMPLE:
    case ZC_EV_CHECKPOINT:
    case ZC_EV_GAP:
        return true;
    default:
        return false;
    }
}

/* ---- Unwinding ------------------------------------------------------------------------------ */

static void unwind_track(struct zc_state *state, uint64_t time)
{
    const struct zc_thread *thread = state->thread;
    const struct zc_track *track = state->track;
    if (!thread || !track)
        return;
    while (*track->stack.top)
        imply(state, ZC_EV_ZONE_END, 0, time);
    if (thread->fiber)
        imply(state, ZC_EV_FIBER_LEAVE, 0, time);
}

static void unwind_all_but_spans(struct zc_state *state, uint64_t time)
{
    ZC_MAP_FOR_EACH (slot, &state->threads) {
        const struct zc_thread *thread = slot->object;
        while (thread->fiber || *thread->track.stack.top) {
            imply(state, ZC_EV_THREAD, thread->id, 0);
            unwind_track(state, time);
        }
    }
    ZC_MAP_FOR_EACH (slot, &state->fibers) {
        const struct zc_fiber *fiber = slot->object;
        if (!*fiber->track.stack.top)
            continue;
        imply(state, ZC_EV_THREAD, fiber->thread, 0);
        zc_repair_imply(state, (struct zc_event){.kind = ZC_EV_FIBER_ENTER,
                                                 .id = fiber->name,
                                                 .aux = fiber->group,
                                                 .time = time});
        unwind_track(state, time);
    }
    ZC_MAP_FOR_EACH (slot, &state->frame_sets) {
        if (((const struct zc_frame_set *)slot->object)->phase == ZC_FRAMES_OPEN)
            imply(state, ZC_EV_FRAME_END, (uint32_t)slot->key, time);
    }
    zc_locks_unwind(state, time);
    zc_sections_unwind(state, time);
}

void zc_repair_unwind(struct zc_state *state, uint64_t time)
{
    unwind_all_but_spans(state, time);
    zc_spans_unwind(state, time);
}

void zc_repair_forget(struct zc_state *state)
{
    state->incomplete = true;
    state->blob = (struct zc_blob){0};
    unwind_all_but_spans(state, 0);
    zc_spans_doubt(state);
    zc_gpus_unwind(state);
    zc_memory_discard_all(state);
}
