/* Samples, as Perfetto's own profiler writes them, and scheduling, as if it came from ftrace. */
#include "formats/export/perfetto.h"

#include "formats/export/mend.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    USER_MODE = 2,
    ORDINARY_PRIORITY = 120,
    PART_MAX = 4096
};

/* Finds the iid of what has this hash. If it is new, the caller must intern it. */
static bool is_new(struct zc_perfetto *perfetto, uint64_t hash, uint64_t *iid)
{
    /* Without memory it is new every time, which only makes the file larger. */
    uint64_t *known = zc_map_get(&perfetto->interned, hash, sizeof *known);
    if (known && *known) {
        *iid = *known;
        return false;
    }
    *iid = ++perfetto->last_iid;
    if (known)
        *known = *iid;
    return true;
}

static uint64_t text_iid(struct zc_perfetto *perfetto, size_t field, struct zc_text text)
{
    uint64_t iid;
    char mended[ZC_MENDED_GROWTH * PART_MAX];
    text.size = zc_min(text.size, PART_MAX);
    if (is_new(perfetto, XXH3_64bits_withSeed(text.data, text.size, field), &iid))
        zc_perfetto_intern_text(perfetto, field, iid,
                                field == offsetof(Pf__Interned, build_id) ? text
                                                                          : zc_mend(text, mended));
    return iid;
}

/* Older readers lose a stack that has a frame without a mapping. */
static uint64_t mapping_iid(struct zc_perfetto *perfetto, const struct zc_module *module,
                            const char *path)
{
    static const struct zc_module unknown;
    module = module ? module : &unknown;
    uint64_t path_id =
        text_iid(perfetto, offsetof(Pf__Interned, mapping_path), zc_text_of(path + (*path == '/')));
    uint64_t iid;
    if (!is_new(perfetto, XXH3_64bits_withSeed(module, sizeof *module, path_id), &iid))
        return iid;

    Pf__Mapping mapping = PF__MAPPING__INIT;
    struct zc_text build_id = {(const char *)module->build_id,
                               zc_min(module->build_id_size, ZC_BUILD_ID_MAX)};
    ZC_SET(mapping, iid, iid);
    ZC_SET(mapping, path_id, path_id);
    ZC_SET(mapping, start, zc_address_in(0, module->start));
    ZC_SET(mapping, end, zc_address_in(0, module->end));
    if (build_id.size)
        ZC_SET(mapping, build_id, text_iid(perfetto, offsetof(Pf__Interned, build_id), build_id));
    Pf__Interned interned = PF__INTERNED__INIT;
    interned.mapping = &mapping;
    zc_perfetto_intern(perfetto, &interned);
    return iid;
}

static uint64_t frame_iid(struct zc_perfetto *perfetto, const struct zc_names *names,
                          const struct zc_stack_frame *frame)
{
    const struct zc_module *module = zc_names_module_at(names, frame->address);
    uint64_t address = zc_is_text_address(frame->address) ? 0 : zc_address_in(0, frame->address);
    Pf__Frame message = PF__FRAME__INIT;
    ZC_SET(message, mapping_id, mapping_iid(perfetto, module, frame->module));
    ZC_SET(message, rel_pc, module ? frame->offset : address);
    ZC_SET(message, function_name_id,
           text_iid(perfetto, offsetof(Pf__Interned, function_name), zc_text_of(frame->function)));
    if (*frame->file) {
        ZC_SET(message, source_path_iid,
               text_iid(perfetto, offsetof(Pf__Interned, source_path), zc_text_of(frame->file)));
        ZC_SET(message, line, frame->line);
    }

    uint64_t key[] = {message.mapping_id, message.rel_pc, message.function_name_id,
                      message.source_path_iid, message.line};
    message.has_iid = true;
    if (is_new(perfetto, XXH3_64bits(key, sizeof key), &message.iid)) {
        Pf__Interned interned = PF__INTERNED__INIT;
        interned.frame = &message;
        zc_perfetto_intern(perfetto, &interned);
    }
    return message.iid;
}

static void tell_stack(struct zc_perfetto *perfetto, const struct zc_sample *sample)
{
    const struct zc_decoder *decoder = sample->decoder;
    size_t depth =
        zc_decoder_frames(decoder, sample->stack, perfetto->frames, ZC_PERFETTO_DEPTH_MAX);
    if (!depth)
        perfetto->frames[depth++] =
            (struct zc_stack_frame){.function = "(no stack)", .file = "", .module = ""};
    for (size_t i = 0; i < depth; i++)
        perfetto->frame_ids[depth - 1 - i] =
            frame_iid(perfetto, decoder->names, &perfetto->frames[i]);

    Pf__Callstack stack = PF__CALLSTACK__INIT;
    *sample->told = ++perfetto->stacks;
    ZC_SET(stack, iid, *sample->told);
    stack.frame_ids = perfetto->frame_ids;
    stack.n_frame_ids = depth;
    Pf__Interned interned = PF__INTERNED__INIT;
    interned.callstack = &stack;
    zc_perfetto_intern(perfetto, &interned);
}

void zc_perfetto_sample(struct zc_timeline_writer *writer, const struct zc_sample *sample)
{
    struct zc_perfetto *perfetto = (struct zc_perfetto *)writer;
    if (!*sample->told)
        tell_stack(perfetto, sample);
    Pf__PerfSample message = PF__PERF_SAMPLE__INIT;
    ZC_SET(message, cpu, 0);
    ZC_SET(message, pid, sample->thread->pid);
    ZC_SET(message, tid, sample->thread->tid);
    ZC_SET(message, callstack_iid, *sample->told);
    ZC_SET(message, cpu_mode, USER_MODE);
    if (!perfetto->packer_only) {
        zc_perfetto_put_sample(perfetto, sample->time, &message);
        return;
    }
    Pf__Packet packet = PF__PACKET__INIT;
    packet.perf_sample = &message;
    ZC_SET(packet, timestamp, sample->time);
    ZC_SET(packet, sequence_flags, ZC_PERFETTO_NEEDS_STATE);
    zc_perfetto_pack(perfetto, &packet);
}

static int32_t tid_of(const struct zc_row *thread)
{
    return thread ? (int32_t)thread->tid : 0;
}

static ProtobufCBinaryData name_of(const struct zc_row *thread)
{
    return zc_perfetto_bytes(thread && thread->name ? thread->name->text : zc_text_of(NULL));
}

void zc_perfetto_handover(struct zc_timeline_writer *writer, const struct zc_handover *handover)
{
    /* Linux's task states, as a reader takes them when it is not told the kernel's version. */
    static const int64_t states[] = {
        [ZC_THREAD_PREEMPTED] = 0, [ZC_THREAD_BLOCKED] = 1, [ZC_THREAD_UNINTERRUPTIBLE] = 2,
        [ZC_THREAD_SUSPENDED] = 4, [ZC_THREAD_NEW] = 0,     [ZC_THREAD_DYING] = 32,
        [ZC_THREAD_DEAD] = 16};
    struct zc_perfetto *perfetto = (struct zc_perfetto *)writer;
    Pf__SchedEvent event = PF__SCHED_EVENT__INIT;
    Pf__SchedSwitch change = PF__SCHED_SWITCH__INIT;
    Pf__SchedWaking waking = PF__SCHED_WAKING__INIT;
    ZC_SET(event, timestamp, handover->time);
    ZC_SET(event, pid, (uint32_t)tid_of(handover->from));
    if (handover->is_wakeup) {
        event.sched_waking = &waking;
        ZC_SET(waking, comm, name_of(handover->to));
        ZC_SET(waking, pid, tid_of(handover->to));
        ZC_SET(waking, prio, ORDINARY_PRIORITY);
        ZC_SET(waking, target_cpu, (int32_t)handover->cpu);
    } else {
        event.sched_switch = &change;
        ZC_SET(change, prev_comm, name_of(handover->from));
        ZC_SET(change, prev_pid, tid_of(handover->from));
        ZC_SET(change, prev_prio, ORDINARY_PRIORITY);
        ZC_SET(change, prev_state, states[handover->state]);
        ZC_SET(change, next_comm, name_of(handover->to));
        ZC_SET(change, next_pid, tid_of(handover->to));
        ZC_SET(change, next_prio, ORDINARY_PRIORITY);
    }

    Pf__SchedBundle bundle = PF__SCHED_BUNDLE__INIT;
    bundle.event = &event;
    ZC_SET(bundle, cpu, handover->cpu);
    if (!perfetto->packer_only) {
        zc_perfetto_put_scheduling(perfetto, &bundle);
        return;
    }
    Pf__Packet packet = PF__PACKET__INIT;
    packet.ftrace_events = &bundle;
    zc_perfetto_pack(perfetto, &packet);
}
