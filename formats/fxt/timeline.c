#include "formats/fxt/timeline.h"

#include <errno.h>

enum {
    INVENTED_IDS = 0x30000000, /* From here up, ids are ours. */
    BATCH = 8192
};

static const uint64_t ENDLESS = 1ULL << 63;

struct open_zone {
    uint64_t end;
    uint64_t location;
};

static void *checked(struct zc_fxt_timeline *timeline, void *memory)
{
    if (!memory)
        timeline->sorter.error = ENOMEM;
    return memory;
}

/* ---- Processes and threads ------------------------------------------------------------------ */

struct zc_fxt_process *zc_fxt_process(struct zc_fxt_timeline *timeline, uint64_t pid)
{
    struct zc_fxt_process *process = zc_map_find(&timeline->processes, pid);
    if (process)
        return process;
    uint32_t index = (uint32_t)timeline->processes.count;
    process = checked(timeline, zc_map_add(&timeline->processes, pid, sizeof *process));
    if (!process)
        return NULL;
    uint32_t *own = &timeline->composer->capture.process.pid;
    process->generation = index % ZC_GENERATION_NONE;
    if (pid)
        *(*own ? &process->pid : own) = pid < INVENTED_IDS ? (uint32_t)pid : INVENTED_IDS + index;
    return process;
}

struct zc_fxt_thread *zc_fxt_thread(struct zc_fxt_timeline *timeline, uint64_t pid, uint64_t tid)
{
    uint32_t id = (uint32_t)tid;
    struct zc_fxt_thread *thread = zc_map_find(&timeline->threads, id);
    bool is_other = thread && pid && thread->pid && thread->pid != pid;
    if (!tid || tid >= INVENTED_IDS || is_other) {
        uint64_t key = tid < INVENTED_IDS ? pid << 32 | tid : tid;
        uint32_t *invented = checked(timeline, zc_map_get(&timeline->ids, key, sizeof *invented));
        if (!invented)
            return NULL;
        id = *invented = *invented ? *invented : INVENTED_IDS + (uint32_t)timeline->ids.count;
    }
    thread = checked(timeline, zc_map_get(&timeline->threads, id, sizeof *thread));
    if (!thread || (pid && !thread->pid && !zc_fxt_process(timeline, pid)))
        return NULL;
    thread->id = id;
    thread->pid = thread->pid ? thread->pid : pid;
    return thread;
}

/* ---- Adding --------------------------------------------------------------------------------- */

/* The file gives these no time, so they have the latest before them, or else the first of all. */
static bool is_timeless(enum zc_kind kind)
{
    return kind == ZC_EV_BLOB || kind == ZC_EV_OBJECT || kind == ZC_EV_DROPS;
}

static void number(struct zc_fxt_timeline *timeline, struct zc_sorted *entry)
{
    uint64_t time = entry->event.time;
    entry->number = timeline->count++;
    if (time || !is_timeless(entry->event.kind)) {
        timeline->first_time = timeline->has_times ? zc_min(timeline->first_time, time) : time;
        timeline->has_times = true;
    }
    timeline->last_time = zc_max(timeline->last_time, time + entry->length);
}

static void add_stray_end(struct zc_fxt_timeline *timeline, struct zc_sorted entry)
{
    entry.event = (struct zc_event){.kind = ZC_EV_REPAIR,
                                    .id = entry.event.id,
                                    .aux = ZC_FAULT_STRAY_END,
                                    .time = entry.event.time};
    timeline->composer->capture.log->state.repairs++;
    zc_sorter_add(&timeline->sorter, &entry);
}

void zc_fxt_add(struct zc_fxt_timeline *timeline, struct zc_sorted entry)
{
    bool is_backwards = (int64_t)entry.length < 0;
    entry.length *= !is_backwards;
    number(timeline, &entry);
    if (is_backwards)
        add_stray_end(timeline, entry);
    else if (entry.event.kind <= ZC_EV_ZONE_BEGIN)
        zc_sorter_add(&timeline->edges, &entry);
    else
        zc_sorter_add(&timeline->sorter, &entry);
}

/* ---- Pairing begins with ends --------------------------------------------------------------- */

static void begin_duration(struct zc_fxt_timeline *timeline, struct zc_buffer *begun,
                           const struct zc_sorted *entry)
{
    uint8_t *room = zc_buffer_reserve(begun, entry->event.size + sizeof *entry);
    if (checked(timeline, room)) {
        zc_put(zc_put(room, entry->event.text, entry->event.size), entry, sizeof *entry);
        begun->size += entry->event.size + sizeof *entry;
    }
}

/* Ends the innermost open duration, which gets the arguments of both edges. */
static void end_duration(struct zc_fxt_timeline *timeline, struct zc_buffer *begun,
                         const struct zc_event *end)
{
    struct zc_sorted entry;
    begun->size -= sizeof entry;
    memcpy(&entry, begun->data + begun->size, sizeof entry);
    size_t start = begun->size - entry.event.size;
    if (end && end->size && entry.event.size + end->size <= ZC_TEXT_MAX &&
        zc_buffer_append(begun, end->text, end->size))
        entry.event.size += end->size;
    entry.event.kind = ZC_EV_COMPLETE;
    entry.event.text = (const char *)begun->data + start;
    entry.length = end ? end->time - entry.event.time : ENDLESS;
    zc_sorter_add(&timeline->sorter, &entry);
    begun->size = start;
}

static void pair_edges(struct zc_fxt_timeline *timeline)
{
    for (const struct zc_sorted *edge; (edge = zc_sorter_next(&timeline->edges));) {
        struct zc_fxt_thread *thread = zc_map_find(&timeline->threads, edge->thread);
        if (edge->event.kind == ZC_EV_ZONE_BEGIN)
            begin_duration(timeline, &thread->begun, edge);
        else if (thread->begun.size)
            end_duration(timeline, &thread->begun, &edge->event);
        else
            add_stray_end(timeline, *edge);
    }
    ZC_MAP_FOR_EACH (slot, &timeline->threads) {
        struct zc_fxt_thread *thread = slot->object;
        while (thread->begun.size)
            end_duration(timeline, &thread->begun, NULL);
    }
    zc_sorter_free(&timeline->edges);
}

/* ---- Composing ------------------------------------------------------------------------------ */

#define COMPOSE(timeline, ...) zc_composer_add((timeline)->composer, (struct zc_event){__VA_ARGS__})

static void introduce_process(struct zc_fxt_timeline *timeline, uint64_t koid,
                              const struct zc_fxt_process *process)
{
    struct zc_capture *capture = &timeline->composer->capture;
    char *own = capture->process.name;
    if (process->name && process->pid)
        COMPOSE(timeline, .kind = ZC_EV_PROCESS_NAME, .id = process->pid, .aux = process->name);
    else if (process->name && koid)
        own[zc_text_copy(own, zc_names_string(capture->names, process->name),
                         sizeof capture->process.name - 1)] = '\0';
    ZC_MAP_FOR_EACH (slot, &process->modules)
        COMPOSE(timeline, .kind = ZC_EV_MODULE, .text = slot->object,
                .size = sizeof(struct zc_module));
}

static void introduce(struct zc_fxt_timeline *timeline)
{
    timeline->composer->capture.process.start = timeline->first_time;

    /* The capture's own goes first, since the first block fixes its name. */
    for (int others = 0; others < 2; others++) {
        ZC_MAP_FOR_EACH (slot, &timeline->processes) {
            const struct zc_fxt_process *process = slot->object;
            if ((process->pid != 0) == others)
                introduce_process(timeline, slot->key, process);
        }
    }
    ZC_MAP_FOR_EACH (slot, &timeline->threads) {
        const struct zc_fxt_thread *thread = slot->object;
        const struct zc_fxt_process *process = zc_map_find(&timeline->processes, thread->pid);
        uint32_t pid = process ? process->pid : 0;
        if (thread->name || pid) {
            COMPOSE(timeline, .kind = ZC_EV_THREAD, .id = thread->id);
            COMPOSE(timeline, .kind = ZC_EV_THREAD_NAME, .id = thread->name, .aux = pid);
        }
    }
}

static const struct open_zone *innermost(const struct zc_fxt_thread *thread)
{
    const struct zc_buffer *ends = &thread->ends;
    return ends->size ? (const struct open_zone *)(ends->data + ends->size) - 1 : NULL;
}

/* Selects the thread, and ends its zones that end before `time`. */
static void advance(struct zc_fxt_timeline *timeline, struct zc_fxt_thread *thread, uint64_t time)
{
    COMPOSE(timeline, .kind = ZC_EV_THREAD, .id = thread->id);
    for (const struct open_zone *zone; (zone = innermost(thread)) && zone->end < time;) {
        COMPOSE(timeline, .kind = ZC_EV_ZONE_END, .id = (uint32_t)zone->location,
                .time = zone->end);
        thread->ends.size -= sizeof *zone;
    }
}

static void compose_duration(struct zc_fxt_timeline *timeline, struct zc_fxt_thread *thread,
                             const struct zc_sorted *entry)
{
    struct zc_event event = entry->event;
    struct open_zone zone = {entry->length == ENDLESS ? ENDLESS : event.time + entry->length,
                             event.id};
    advance(timeline, thread, event.time + 1);
    if (innermost(thread) && innermost(thread)->end < zone.end) {
        event.time = zc_min(zone.end, timeline->last_time);
        event.value = event.time - entry->event.time;
        zc_composer_add(timeline->composer, event);
        return;
    }
    if (!zc_buffer_append(&thread->ends, &zone, sizeof zone))
        timeline->sorter.error = ENOMEM;
    COMPOSE(timeline, .kind = ZC_EV_ZONE_BEGIN, .id = event.id, .time = event.time);
    if (event.id == ZC_LOCATION_OVERFLOW) {
        struct zc_text name = zc_names_string(timeline->composer->capture.names, entry->label);
        COMPOSE(timeline, .kind = ZC_EV_ZONE_NAME, .text = name.data, .size = (uint32_t)name.size);
    }
    if (event.size)
        COMPOSE(timeline, .kind = ZC_EV_ZONE_ARGUMENTS, .text = event.text, .size = event.size);
}

static void compose(struct zc_fxt_timeline *timeline, const struct zc_sorted *entry)
{
    struct zc_fxt_thread *thread = zc_map_find(&timeline->threads, entry->thread);
    struct zc_event event = entry->event;
    if (event.kind == ZC_EV_COMPLETE) {
        compose_duration(timeline, thread, entry);
        return;
    }
    event.time = zc_max(event.time, timeline->first_time);
    if (thread)
        advance(timeline, thread, event.time);
    zc_composer_add(timeline->composer, event);
}

bool zc_fxt_compose(struct zc_fxt_timeline *timeline)
{
    if (!timeline->composing) {
        pair_edges(timeline);
        introduce(timeline);
    }
    timeline->composing = true;

    size_t count = 0;
    for (const struct zc_sorted *entry;
         count < BATCH && (entry = zc_sorter_next(&timeline->sorter)); count++)
        compose(timeline, entry);
    if (count == BATCH)
        return true;
    ZC_MAP_FOR_EACH (slot, &timeline->threads) {
        if (innermost(slot->object))
            advance(timeline, slot->object, ENDLESS);
    }
    return false;
}

void zc_fxt_timeline_free(struct zc_fxt_timeline *timeline)
{
    ZC_MAP_FOR_EACH (slot, &timeline->processes)
        zc_map_free(&((struct zc_fxt_process *)slot->object)->modules);
    ZC_MAP_FOR_EACH (slot, &timeline->threads) {
        zc_buffer_free(&((struct zc_fxt_thread *)slot->object)->begun);
        zc_buffer_free(&((struct zc_fxt_thread *)slot->object)->ends);
    }
    zc_map_free(&timeline->processes);
    zc_map_free(&timeline->threads);
    zc_map_free(&timeline->ids);
    zc_sorter_free(&timeline->edges);
    zc_sorter_free(&timeline->sorter);
}
