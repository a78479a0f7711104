#include "protocol/state.h"

#include "protocol/memory.h"
#include "protocol/rules/rules.h"

enum {
    FIRST_STACK_SLOTS = 16
};

static size_t stack_slots(const struct zc_stack *stack)
{
    return stack->base ? (size_t)(stack->limit - stack->base) + 1 : 0;
}

static void free_stack(struct zc_stack *stack)
{
    zc_free(stack->base, stack_slots(stack) * sizeof *stack->base);
}

bool zc_stack_grow(struct zc_stack *stack)
{
    size_t slots = zc_max(2 * stack_slots(stack), FIRST_STACK_SLOTS);
    uint32_t *base = slots <= ZC_DEPTH_MAX + 1 ? zc_alloc(slots * sizeof *base) : NULL;
    if (!base)
        return false;
    size_t depth = 0;
    if (stack->base) {
        depth = zc_stack_depth(stack);
        memcpy(base, stack->base, (depth + 1) * sizeof *base);
        free_stack(stack);
    }
    *stack = (struct zc_stack){.top = base + depth, .limit = base + slots - 1, .base = base};
    return true;
}

/* Finds or creates an object whose first member is a track. */
static void *get_track(struct zc_map *map, uint32_t key, size_t size)
{
    struct zc_track *track = zc_map_get(map, key, size);
    if (track && !track->stack.base && !zc_stack_grow(&track->stack)) {
        zc_map_remove(map, key);
        return NULL;
    }
    return track;
}

static void free_tracks(struct zc_map *map)
{
    ZC_MAP_FOR_EACH (slot, map)
        free_stack(&((struct zc_track *)slot->object)->stack);
    zc_map_free(map);
}

struct zc_thread *zc_state_thread(struct zc_state *state, uint32_t id)
{
    struct zc_thread *thread = get_track(&state->threads, id, sizeof *thread);
    if (thread)
        thread->id = id;
    return thread;
}

struct zc_fiber *zc_state_fiber(struct zc_state *state, uint32_t name)
{
    struct zc_fiber *fiber = get_track(&state->fibers, name, sizeof *fiber);
    if (fiber)
        fiber->name = name;
    return fiber;
}

void zc_state_forget_thread(struct zc_state *state, struct zc_thread *thread)
{
    if (state->thread == thread) {
        state->thread = NULL;
        state->track = NULL;
    }
    free_stack(&thread->track.stack);
    zc_map_remove(&state->threads, thread->id);
}

void zc_state_clear(struct zc_state *state)
{
    free_tracks(&state->threads);
    free_tracks(&state->fibers);
    zc_map_free(&state->plots);
    zc_map_free(&state->frame_sets);
    zc_map_free(&state->counters);
    zc_map_free(&state->faults);
    zc_spans_clear(state);
    zc_memory_clear(state);
    zc_locks_clear(state);
    zc_gpus_clear(state);
    zc_map_free(&state->sections);
    zc_map_free(&state->lasting);
    zc_buffer_free(&state->lasting_order);
    *state = (struct zc_state){.implied = state->implied};
}
