#include "cli/export/merge.h"

#include "cli/export/ids.h"
#include "protocol/arguments.h"

#include <stdlib.h>

enum {
    WRITE_SIZE = 128 << 10
};

/* What a field of an event holds. */
enum role {
    AS_IT_IS,
    STRING,
    LOCATION,
    STACK,
    THREAD,
    PROCESS,
    COUNTER,
    ADDRESS,
    TWO_THREADS,
    GPU,    /* In its lowest byte. */
    QUERY,  /* The GPU is in its third. */
    SERIAL, /* The number of a lock, a section, a span or a flow. */
    PLOT,
    FIBER,
    FRAME_SET,
    POOL,
    CPU,
    CATEGORY,
    PARAMETER
};

static const struct roles {
    uint8_t id, aux, value;
    bool has_arguments;
    bool is_first_only; /* It is about the machine, or the default frames. */
} kinds[ZC_EV_KINDS] = {
    [ZC_EV_ZONE_END] = {.id = LOCATION},
    [ZC_EV_ZONE_BEGIN] = {LOCATION, .aux = STACK},
    [ZC_EV_ZONE_TEXT... ZC_EV_ZONE_VALUE] = {.id = LOCATION},
    [ZC_EV_MESSAGE] = {.value = STACK},
    [ZC_EV_CRASH] = {STRING, .aux = STACK},
    [ZC_EV_THREAD_NAME] = {STRING, .aux = PROCESS},
    [ZC_EV_FIBER_ENTER] = {.id = FIBER},
    [ZC_EV_ZONE_ARGUMENTS... ZC_EV_INSTANT] = {LOCATION, .has_arguments = true},
    [ZC_EV_PLOT_INT... ZC_EV_PLOT_CONFIG] = {.id = PLOT},
    [ZC_EV_FRAME_MARK... ZC_EV_FRAME_END] = {.id = FRAME_SET},
    [ZC_EV_APP_INFO] = {.id = STRING},
    [ZC_EV_ALLOC] = {.id = POOL},
    [ZC_EV_FREE... ZC_EV_DISCARD] = {POOL, .aux = STACK},
    [ZC_EV_LOCK_WAIT... ZC_EV_LOCK_RELEASE_SHARED] = {LOCATION, .value = SERIAL},
    [ZC_EV_LOCK_MARK] = {LOCATION, LOCATION, .value = SERIAL},
    [ZC_EV_LOCK_NAME] = {LOCATION, STRING, .value = SERIAL},
    [ZC_EV_LOCK_DESTROY] = {LOCATION, .value = SERIAL},
    [ZC_EV_GPU_BEGIN] = {LOCATION, STACK, .value = QUERY},
    [ZC_EV_GPU_END] = {.value = QUERY},
    [ZC_EV_GPU_TIME] = {.id = QUERY},
    [ZC_EV_GPU_NEW] = {.id = GPU},
    [ZC_EV_GPU_NAME] = {GPU, .aux = STRING},
    [ZC_EV_GPU_CALIBRATE... ZC_EV_GPU_SYNC] = {.id = GPU},
    [ZC_EV_SECTION_BEGIN] = {STRING, CATEGORY, .value = SERIAL},
    [ZC_EV_SECTION_END] = {.value = SERIAL},
    [ZC_EV_CPU_LOAD] = {.is_first_only = true},
    [ZC_EV_SECTION_CATEGORY] = {CATEGORY, .aux = STRING},
    [ZC_EV_PARAMETER] = {PARAMETER, .aux = STRING},
    [ZC_EV_CPU] = {CPU, .is_first_only = true},
    [ZC_EV_PROCESS_NAME] = {PROCESS, .aux = STRING},
    [ZC_EV_COUNTER_INT... ZC_EV_COUNTER_DOUBLE] = {.id = COUNTER},
    [ZC_EV_ASYNC_BEGIN... ZC_EV_FLOW_END] = {LOCATION, LOCATION, SERIAL, .has_arguments = true},
    [ZC_EV_COMPLETE] = {LOCATION, .has_arguments = true},
    [ZC_EV_BLOB] = {.id = STRING},
    [ZC_EV_OBJECT] = {STRING, .has_arguments = true},
    [ZC_EV_SAMPLE] = {THREAD, .aux = STACK},
    [ZC_EV_SWITCH... ZC_EV_WAKEUP] = {CPU, .value = TWO_THREADS},
    [ZC_EV_WAIT_STACK] = {THREAD, .aux = STACK},
    [ZC_EV_HARDWARE_SAMPLE] = {.value = ADDRESS},
};

static enum role subject_of(enum zc_fault fault)
{
    switch (fault) {
    case ZC_FAULT_STRAY_FRAME_END ... ZC_FAULT_FRAMES_MIXED:
        return FRAME_SET;
    case ZC_FAULT_STRAY_FREE ... ZC_FAULT_ALLOCATED_TWICE:
        return POOL;
    case ZC_FAULT_GPU_UNKNOWN ... ZC_FAULT_GPU_QUERY_REUSED:
        return AS_IT_IS;
    default:
        return LOCATION;
    }
}

/* Makes one of an input's threads current, and says which process it is of. */
static void select_thread(struct part *part, uint32_t id)
{
    struct zc_composer *composer = part->merge->composer;
    const struct zc_thread *own = zc_map_find(&part->input->decoder->state.threads, id);
    uint32_t process = translate_process(part, own ? own->process : 0);
    zc_composer_add(composer, (struct zc_event){ZC_EV_THREAD, .id = translate_thread(part, id)});
    const struct zc_thread *thread = composer->capture.log->state.thread;
    if (thread && process && !thread->process)
        zc_composer_add(composer, (struct zc_event){ZC_EV_THREAD_NAME, .aux = process});
}

/* The kernel's events may name a thread that has none of its own. */
static uint32_t introduce_thread(struct part *part, uint32_t id)
{
    uint32_t thread = translate_thread(part, id);
    if (id && part->pid &&
        !zc_map_find(&part->merge->composer->capture.log->state.threads, thread)) {
        select_thread(part, id);
        select_thread(part, part->thread);
    }
    return thread;
}

static uint64_t translate_rare(struct part *part, enum role role, uint64_t field)
{
    uint32_t low = (uint32_t)field;
    unsigned gpu_shift = role == QUERY ? 16 : 0;
    switch (role) {
    case STRING:
        return translate_string(part, low);
    case STACK:
        return translate_stack(part, low);
    case THREAD:
        return introduce_thread(part, low);
    case PROCESS:
        return translate_process(part, low);
    case COUNTER:
        return translate_counter(part, low);
    case ADDRESS:
        return translate_address(part, field);
    case TWO_THREADS:
        return introduce_thread(part, low) |
               (uint64_t)introduce_thread(part, (uint32_t)(field >> 32)) << 32;
    case GPU:
    case QUERY:
        return (field & ~(0xffULL << gpu_shift)) |
               translate_number(part, SPACE_GPUS, low >> gpu_shift & 0xff) << gpu_shift;
    case SERIAL:
        return field ^ salt_of(part->input->index);
    case PLOT ... POOL:
        return translate_name(part, (enum space)(SPACE_PLOTS + role - PLOT), low);
    default:
        return translate_number(part, (enum space)(SPACE_CPUS + role - CPU), low);
    }
}

ZC_HOT uint64_t translate(struct part *part, enum role role, uint64_t field)
{
    if (role == AS_IT_IS || (role == STACK && !field))
        return field;
    return role == LOCATION ? translate_location(part, (uint32_t)field)
                            : translate_rare(part, role, field);
}

static void translate_text(struct part *part, struct zc_event *event)
{
    static uint8_t text[ZC_TEXT_MAX];
    uint8_t *end = text;
    if (event->kind == ZC_EV_ALLOC) {
        struct zc_alloc_extra extra = zc_alloc_extra(event);
        extra.stack = translate_stack(part, extra.stack);
        end = zc_put(text, &extra, sizeof extra);
    } else {
        struct zc_text packed = {event->text, event->size};
        for (struct zc_argument argument; zc_argument_unpack(&packed, &argument);) {
            argument.name = translate_string(part, argument.name);
            end = zc_argument_pack(end, &argument);
        }
    }
    event->text = (const char *)text;
    event->size = (uint32_t)(end - text);
}

/* Mends what no role covers. Returns whether the event is to be added. */
static bool settle(struct part *part, struct zc_event *event)
{
    struct merge *merge = part->merge;
    struct zc_log *log = merge->composer->capture.log;
    size_t total = event->kind == ZC_EV_DROPS;
    switch (event->kind) {
    case ZC_EV_THREAD:
        select_thread(part, part->thread = event->id);
        return false;
    case ZC_EV_THREAD_EXIT:
        part->thread = 0;
        return true;
    case ZC_EV_IMAGE_DATA:
    case ZC_EV_IMAGE:
        /* An image is of a default frame, and only one input's marks are those. */
        return translate_name(part, SPACE_FRAME_SETS, 0) == 0;
    case ZC_EV_SAMPLING:
        return !part->pid || !zc_state_lasting(&log->state, ZC_EV_SAMPLING, 0);
    case ZC_EV_REPAIR:
        event->id = (uint32_t)translate(part, subject_of((enum zc_fault)event->aux), event->id);
        return true;
    case ZC_EV_REPAIRS:
    case ZC_EV_DROPS:
        merge->totals[total] += event->value - zc_min(event->value, part->totals[total]);
        part->totals[total] = zc_max(part->totals[total], event->value);
        event->value = merge->totals[total];
        return true;
    case ZC_EV_GAP:
        log->events += event->value;
        if (!event->id && merge->job->input_count > 1) {
            /* What it cut off has had its end, and the other inputs must lose nothing by it. */
            event->id = 1;
            part->has_had_gap = true;
            zc_map_free(&part->marked);
        }
        return true;
    case ZC_EV_FRAME_MARK:
        if (part->has_had_gap && !zc_map_find(&part->marked, event->id)) {
            allocated(zc_map_add(&part->marked, event->id, 0));
            event->aux = 1;
        }
        return true;
    default:
        return !kinds[event->kind].is_first_only || !part->pid;
    }
}

static void write_out(struct merge *merge)
{
    struct zc_buffer *out = &merge->composer->out;
    if (out->failed)
        die("out of memory");
    merge->out.write(merge->out.context, out->data, out->size);
    out->size = 0;
}

static void take(void *context, const struct zc_event *original)
{
    struct part *part = context;
    struct merge *merge = part->merge;
    const struct zc_decoder *decoder = part->input->decoder;
    if (zc_unlikely(merge->current != part)) {
        merge->current = part;
        select_thread(part, part->thread);
    }

    /* What is open at the very end stays so, and readers still know that it was cut. */
    if (zc_unlikely(decoder->unwinding) && decoder->complete && merge->parts_left == 1)
        return;
    struct zc_event event = *original;
    if (event.kind >= ZC_EV_THREAD && !settle(part, &event))
        return;

    struct roles roles = kinds[event.kind];
    event.id = (uint32_t)translate(part, roles.id, event.id);
    event.aux = (uint32_t)translate(part, roles.aux, event.aux);
    event.value = translate(part, roles.value, event.value);
    if (event.size && (roles.has_arguments || event.kind == ZC_EV_ALLOC))
        translate_text(part, &event);
    zc_composer_add(merge->composer, event);
    if (zc_unlikely(merge->composer->out.size >= WRITE_SIZE))
        write_out(merge);
}

static void start(void *context, struct input *const *inputs, size_t count)
{
    struct merge *merge = context;
    merge->out = destination_open(merge->job->out, merge->job->force, OUTPUT_BINARY);
    merge->composer = allocated(zc_composer_new());
    merge->parts_left = count;

    struct zc_process *whole = &merge->composer->capture.process;
    *whole = inputs[0]->decoder->process;
    uint64_t own_start = whole->start += inputs[0]->shift;
    for (size_t i = 1; i < count; i++)
        whole->start = zc_min(whole->start, inputs[i]->decoder->process.start + inputs[i]->shift);
    whole->start_unix -= zc_min(whole->start_unix, own_start - whole->start);

    for (size_t i = 0; i < count; i++) {
        const struct zc_process *process = &inputs[i]->decoder->process;
        struct part *part = allocated(calloc(1, sizeof *part));
        part->merge = merge;
        part->input = inputs[i];
        part->names = inputs[i]->decoder->names;
        inputs[i]->sink = (struct zc_sink){take, part};
        if (!i) {
            exported_id(&merge->ids, &part->ids, process->pid);
            continue;
        }
        allocated(zc_map_get(&merge->ids, 0, 0));
        uint32_t pid = part->pid = exported_id(&merge->ids, &part->ids, process->pid);
        uint32_t name = zc_composer_string(merge->composer, zc_text_of(process->name));
        zc_composer_add(merge->composer,
                        (struct zc_event){ZC_EV_PROCESS_NAME, .id = pid, .aux = name});
    }
}

static void finish(void *context)
{
    struct part *part = context;
    struct merge *merge = part->merge;
    translate_symbols(part);
    merge->end = zc_max(merge->end, input_now(part->input));
    merge->parts_left--;
    merge->current = NULL;
    for (size_t i = 0; i < SPACES; i++)
        zc_map_free(&part->own[i]);
    zc_map_free(&part->ids);
    zc_map_free(&part->stacks);
    zc_map_free(&part->marked);
    free(part);
}

int export_zcast(const struct export_job *job)
{
    struct merge merge = {.job = job};
    int status = inputs_read(job, &(struct consumer){start, finish, &merge, false});
    zc_composer_end(merge.composer, merge.end);
    write_out(&merge);
    destination_close();
    zc_composer_free(merge.composer);
    for (size_t i = 0; i < SPACES; i++)
        zc_map_free(&merge.taken[i]);
    zc_map_free(&merge.ids);
    return status;
}
