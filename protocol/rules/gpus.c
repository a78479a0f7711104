/*
 * A GPU is made once and first, its zones nest, and each timestamp answers a query that waits for
 * one. Checkpoints hold the GPUs but not their zones, so a late reader gets no half of a zone.
 */
#include "protocol/rules/rules.h"

enum {
    QUERIES = 1 << 16
};

struct nesting {
    uint64_t time;
    uint32_t depth;
    uint64_t unrecorded; /* A bit for each of the innermost open zones, the innermost lowest. */
};

struct gpu {
    struct zc_event made; /* With the time and ticks of its latest reading of both clocks. */
    uint32_t name;
    uint64_t ticks;         /* The latest timestamp. */
    struct zc_map nestings; /* By thread; or under 0, if it has one stack. */
    uint64_t waiting[QUERIES / 64];
};

static bool is_waiting(const struct gpu *gpu, uint64_t query)
{
    return gpu->waiting[query % QUERIES / 64] >> query % 64 & 1;
}

static void flip_waiting(struct gpu *gpu, uint64_t query)
{
    gpu->waiting[query % QUERIES / 64] ^= 1ULL << query % 64;
}

static bool make(struct zc_state *state, const struct zc_event *event)
{
    uint8_t number = (uint8_t)event->id;
    if (zc_map_find(&state->gpus, number))
        return zc_fault_if_complete(state, ZC_FAULT_GPU_MADE_TWICE, number, event->time);
    struct gpu *gpu = zc_map_add(&state->gpus, number, sizeof *gpu);
    if (!gpu)
        return zc_drop(state);
    gpu->made = *event;
    gpu->made.size = 0;
    gpu->ticks = event->value;
    return true;
}

static bool take_edge(struct zc_state *state, struct gpu *gpu, struct zc_event *event)
{
    uint8_t number = (uint8_t)gpu->made.id;
    struct nesting *nesting = NULL;
    if (state->thread)
        nesting =
            zc_map_get(&gpu->nestings, gpu->made.id & ZC_GPU_ONE_STACK ? 0 : state->thread->id,
                       sizeof *nesting);
    if (!nesting || (event->kind == ZC_EV_GPU_BEGIN && !event->id))
        return zc_drop(state);
    bool begins = event->kind == ZC_EV_GPU_BEGIN;
    if (!begins && !nesting->depth)
        return zc_fault_if_complete(state, ZC_FAULT_GPU_STRAY_END, number, event->time);

    bool unrecorded = begins ? event->value >= ZC_GPU_UNRECORDED : nesting->unrecorded & 1;
    uint32_t query = (uint32_t)number << 16 | (uint16_t)event->value;
    if (!unrecorded && is_waiting(gpu, query)) {
        zc_fault_if_complete(state, ZC_FAULT_GPU_QUERY_REUSED, number, event->time);
        ZC_IMPLY(state, .kind = ZC_EV_GPU_TIME, .id = query, .time = event->time,
                 .value = gpu->ticks);
    }
    nesting->time = event->time = zc_max(event->time, nesting->time);
    nesting->depth += begins ? 1 : UINT32_MAX;
    nesting->unrecorded = begins ? nesting->unrecorded << 1 | unrecorded : nesting->unrecorded >> 1;
    if (!unrecorded)
        flip_waiting(gpu, query);
    return !unrecorded;
}

bool zc_gpus_repair(struct zc_state *state, struct zc_event *event)
{
    if (event->kind == ZC_EV_GPU_NEW)
        return make(state, event);
    uint8_t number = zc_gpu_of(event);
    struct gpu *gpu = zc_map_find(&state->gpus, number);
    if (!gpu)
        return zc_fault_if_complete(state, ZC_FAULT_GPU_UNKNOWN, number, event->time);

    switch (event->kind) {
    case ZC_EV_GPU_TIME:
        if (!is_waiting(gpu, event->id))
            return false;
        flip_waiting(gpu, event->id);
        gpu->ticks = event->value;
        return true;
    case ZC_EV_GPU_NAME:
        gpu->name = event->aux;
        return true;
    case ZC_EV_GPU_CALIBRATE:
    case ZC_EV_GPU_SYNC:
        gpu->made.time = event->time;
        gpu->made.value = event->value;
        return true;
    default:
        return take_edge(state, gpu, event);
    }
}

void zc_gpus_checkpoint(const struct zc_state *state, struct zc_sink sink)
{
    ZC_MAP_FOR_EACH (slot, &state->gpus) {
        const struct gpu *gpu = slot->object;
        sink.take(sink.context, &gpu->made);
        if (gpu->name)
            ZC_SEND(sink, .kind = ZC_EV_GPU_NAME, .id = (uint32_t)slot->key, .aux = gpu->name);
    }
}

/* These ends get no timestamp. They take the numbers that programs are the least likely to. */
static void unwind_gpu(struct zc_state *state, const struct gpu *gpu, uint64_t number)
{
    uint16_t query = UINT16_MAX;
    ZC_MAP_FOR_EACH (slot, &gpu->nestings) {
        const struct nesting *nesting = slot->object;
        if (nesting->depth && (slot->key || !state->thread))
            ZC_IMPLY(state, .kind = ZC_EV_THREAD, .id = slot->key ? (uint32_t)slot->key : 1);
        for (uint32_t open = nesting->depth; open; open--)
            ZC_IMPLY(state, .kind = ZC_EV_GPU_END, .time = nesting->time,
                     .value = number << 16 | query--);
    }
}

void zc_gpus_unwind(struct zc_state *state)
{
    ZC_MAP_FOR_EACH (slot, &state->gpus)
        unwind_gpu(state, slot->object, slot->key);
}

void zc_gpus_clear(struct zc_state *state)
{
    ZC_MAP_FOR_EACH (slot, &state->gpus)
        zc_map_free(&((struct gpu *)slot->object)->nestings);
    zc_map_free(&state->gpus);
}
