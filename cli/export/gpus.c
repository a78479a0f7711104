/* GPU zones. Their edges wait in order for their timestamps, which are put on the CPU's clock. */
#include "cli/export/walk.h"

#include <math.h>
#include <stdlib.h>

enum {
    /* With more than this behind it, an edge's timestamp is given up for lost. */
    WAITING_MAX = 1 << 17
};

struct edge {
    struct edge *next;
    struct queue *queue;
    struct zc_caption *caption; /* Null for an end. */
    uint64_t time;              /* 0 until it is known. */
    uint32_t stack;
    uint16_t query;
};

/* The zones that nest with each other. */
struct queue {
    struct zc_row *row;
    struct edge *first;
    struct edge *last;
    size_t count;
    struct zc_buffer open; /* Of struct zc_caption *, which is null for a zone that is left out. */
    uint64_t time;
};

struct gpu {
    uint64_t time; /* A moment on both clocks. */
    uint64_t ticks;
    double period;
    bool has_one_stack;
    struct zc_map queues; /* By thread. */
    struct edge *waiting[1 << 16];
};

static void write_edge(struct walk *walk, struct queue *queue, const struct edge *edge)
{
    struct zc_caption *caption = edge->time ? edge->caption : NULL;
    const size_t size = sizeof(struct zc_caption *);
    if (edge->caption) {
        memcpy(allocated(zc_buffer_reserve(&queue->open, size)), &caption, size);
        queue->open.size += size;
    } else if (queue->open.size) {
        queue->open.size -= size;
        memcpy(&caption, queue->open.data + queue->open.size, size);
    }
    if (!caption)
        return;
    queue->time = zc_max(queue->time, edge->time);
    walk_add_stack(walk, edge->stack);
    if (!edge->time)
        board_add(walk->board, walk->board->words[WORD_UNFINISHED], ZC_ARGUMENT_BOOL, true);
    board_write(walk->board,
                &(struct zc_mark){edge->caption ? ZC_PHASE_BEGIN : ZC_PHASE_END, .row = queue->row,
                                  .time = queue->time, .caption = caption});
}

/* Writes the edges that are ready, and any others until only `kept` wait. */
static void drain(struct walk *walk, struct gpu *gpu, struct queue *queue, size_t kept)
{
    for (struct edge *edge; (edge = queue->first) && (edge->time || queue->count > kept);) {
        write_edge(walk, queue, edge);
        if (gpu->waiting[edge->query] == edge)
            gpu->waiting[edge->query] = NULL;
        queue->first = edge->next;
        queue->count--;
        free(edge);
    }
}

static struct queue *queue_of(struct walk *walk, struct gpu *gpu, uint8_t number)
{
    uint32_t thread = gpu->has_one_stack ? 0 : walk->thread_id;
    struct queue *queue = allocated(zc_map_get(&gpu->queues, thread, sizeof *queue));
    if (!queue->row) {
        uint32_t label = label_in(&walk->capture.labels.gpus, number);
        struct term *name =
            label ? walk_term(walk, label) : board_print(walk->board, "GPU %u", (unsigned)number);
        queue->row = board_row(walk->board, walk_lane_model(walk, walk->process, name));
    }
    return queue;
}

static void take_edge(struct walk *walk, struct gpu *gpu, const struct zc_event *event)
{
    struct queue *queue = queue_of(walk, gpu, zc_gpu_of(event));
    struct edge *edge = allocated(malloc(sizeof *edge));
    *edge = (struct edge){.queue = queue, .query = (uint16_t)event->value};
    if (event->kind == ZC_EV_GPU_BEGIN) {
        edge->caption = walk_caption(walk, event->id);
        edge->stack = event->aux;
    }
    *(queue->first ? &queue->last->next : &queue->first) = edge;
    queue->last = gpu->waiting[edge->query] = edge;
    queue->count++;
    drain(walk, gpu, queue, WAITING_MAX);
}

static void take_time(struct walk *walk, struct gpu *gpu, const struct zc_event *event)
{
    struct edge *edge = gpu->waiting[(uint16_t)event->id];
    if (!edge)
        return;
    double elapsed = (double)(int64_t)(event->value - gpu->ticks) * gpu->period;
    int64_t time = fabs(elapsed) < 0x1p60 ? (int64_t)gpu->time + llround(elapsed) : 0;
    edge->time = time > 0 ? (uint64_t)time : zc_max(event->time, 1);
    gpu->waiting[edge->query] = NULL;
    drain(walk, gpu, edge->queue, WAITING_MAX);
}

void gpus_take(struct walk *walk, const struct zc_event *event)
{
    struct gpu *gpu = allocated(zc_map_get(&walk->gpus, zc_gpu_of(event), sizeof *gpu));
    if (event->kind <= ZC_EV_GPU_END) {
        take_edge(walk, gpu, event);
    } else if (event->kind == ZC_EV_GPU_TIME) {
        take_time(walk, gpu, event);
    } else if (event->kind != ZC_EV_GPU_NAME) {
        gpu->time = event->time;
        gpu->ticks = event->value;
    }
    if (event->kind == ZC_EV_GPU_NEW) {
        gpu->period = float_of(event->aux);
        gpu->has_one_stack = event->id & ZC_GPU_ONE_STACK;
    }
}

void gpus_cut(struct walk *walk)
{
    ZC_MAP_FOR_EACH (gpu, &walk->gpus) {
        ZC_MAP_FOR_EACH (slot, &((struct gpu *)gpu->object)->queues) {
            struct queue *queue = slot->object;
            drain(walk, gpu->object, queue, 0);
            while (queue->open.size)
                write_edge(walk, queue, &(struct edge){0});
            zc_buffer_free(&queue->open);
        }
    }
}

void gpus_free(struct walk *walk)
{
    ZC_MAP_FOR_EACH (gpu, &walk->gpus)
        zc_map_free(&((struct gpu *)gpu->object)->queues);
    zc_map_free(&walk->gpus);
}
