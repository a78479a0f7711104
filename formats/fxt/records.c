#include "formats/fxt/records.h"

#include "protocol/arguments.h"
#include "protocol/counter.h"

#include <zonecast/zonecast.h>

#define BITS(first, last) zc_fxt_bits(fields->header, first, last)

static void add(struct zc_fxt_fields *fields, const struct zc_fxt_thread *thread,
                struct zc_event event, struct zc_text text)
{
    event.text = text.data;
    event.size = (uint32_t)text.size;
    if (!fields->malformed)
        zc_fxt_add(fields->timeline, (struct zc_sorted){event, .thread = thread ? thread->id : 0});
}

static uint32_t location_of(struct zc_fxt_fields *fields, uint32_t category, uint32_t name)
{
    return zc_composer_location(fields->timeline->composer,
                                &(struct zc_location){.name = name, .category = category});
}

/* The value of the argument of that name, or 0. */
static uint64_t argument_called(const struct zc_fxt_fields *fields, struct zc_text packed,
                                const char *name)
{
    const struct zc_names *names = fields->timeline->composer->capture.names;
    for (struct zc_argument argument; zc_argument_unpack(&packed, &argument);) {
        if (strcmp(zc_names_string(names, argument.name).data, name) == 0)
            return argument.value;
    }
    return 0;
}

/* ---- Events --------------------------------------------------------------------------------- */

/* Each argument of a counter is a series: EVENT:ARGUMENT, unless that is a unit or "value". */
static struct zc_counter_info series_of(struct zc_composer *composer, struct zc_counter_info info,
                                        uint32_t argument)
{
    enum {
        PART_MAX = 1000
    };
    static const char *const units[] = {"value", "ns", "count", "bytes"};
    struct zc_text second = zc_names_string(composer->capture.names, argument);
    for (size_t unit = 0; unit < ZC_COUNT(units); unit++) {
        if (!second.size || strcmp(second.data, units[unit]) == 0) {
            info.unit = (uint8_t)unit;
            return info;
        }
    }
    char name[2 * PART_MAX + 1];
    size_t size = zc_text_copy(name, zc_names_string(composer->capture.names, info.name), PART_MAX);
    name[size++] = ':';
    size += zc_text_copy(name + size, second, PART_MAX);
    info.name = zc_composer_string(composer, (struct zc_text){name, size});
    return info;
}

static void add_counters(struct zc_fxt_fields *fields, struct zc_counter_info event, uint64_t time,
                         struct zc_text packed)
{
    struct zc_composer *composer = fields->timeline->composer;
    for (struct zc_argument argument; zc_argument_unpack(&packed, &argument);) {
        if (argument.type < ZC_ARGUMENT_INT32 || argument.type > ZC_ARGUMENT_DOUBLE)
            continue;
        struct zc_counter_info info = series_of(composer, event, argument.name);
        struct zc_event point = {
            .kind = argument.type == ZC_ARGUMENT_DOUBLE ? ZC_EV_COUNTER_DOUBLE : ZC_EV_COUNTER_INT,
            .id = zc_composer_string(composer, (struct zc_text){(const char *)&info, sizeof info}),
            .time = time,
            .value = argument.value,
        };
        if (argument.type == ZC_ARGUMENT_UINT64 && argument.value > INT64_MAX) {
            point.kind = ZC_EV_COUNTER_DOUBLE;
            memcpy(&point.value, &(double){(double)argument.value}, sizeof point.value);
        }
        add(fields, NULL, point, zc_text_of(NULL));
    }
}

static void add_duration(struct zc_fxt_fields *fields, struct zc_sorted entry)
{
    entry.event.kind = BITS(16, 19) == ZC_FXT_DURATION_BEGIN ? ZC_EV_ZONE_BEGIN : ZC_EV_ZONE_END;
    if (BITS(16, 19) == ZC_FXT_DURATION_COMPLETE) {
        entry.event.kind = ZC_EV_COMPLETE;
        entry.length = zc_fxt_time(fields) - entry.event.time;
    }
    if (!fields->malformed)
        zc_fxt_add(fields->timeline, entry);
}

/* Perfetto ignores logs, so our own exports follow each with an instant that says the same. */
static bool echoes_log(struct zc_fxt_fields *fields, struct zc_fxt_thread *thread, uint64_t time,
                       uint32_t category)
{
    const struct zc_names *names = fields->timeline->composer->capture.names;
    bool echoes = thread->count_at_log == fields->timeline->count && thread->count_at_log &&
                  thread->log_time == time &&
                  strcmp(zc_names_string(names, category).data, "message") == 0;
    thread->count_at_log = 0;
    return echoes;
}

static void read_event(struct zc_fxt_fields *fields)
{
    uint8_t packed[ZC_TEXT_MAX];
    uint32_t type = BITS(16, 19);
    if (type > ZC_FXT_FLOW_END)
        return;
    struct zc_event event = {.time = zc_fxt_time(fields)};
    struct zc_fxt_thread *thread = zc_fxt_thread_of(fields, BITS(24, 31));
    uint32_t category = zc_fxt_name(fields, BITS(32, 47));
    uint32_t name = zc_fxt_name(fields, BITS(48, 63));
    struct zc_text arguments = zc_fxt_arguments(fields, BITS(20, 23), packed);
    if (!thread || fields->malformed)
        return;

    if (type == ZC_FXT_COUNTER) {
        const struct zc_fxt_process *process = zc_fxt_process(fields->timeline, thread->pid);
        struct zc_counter_info info = {.id = zc_fxt_word(fields),
                                       .multiplier = 1,
                                       .name = name,
                                       .category = category,
                                       .parent = process ? process->pid : 0};
        add_counters(fields, info, event.time, arguments);
        return;
    }
    if (type == ZC_FXT_INSTANT && echoes_log(fields, thread, event.time, category))
        return;
    event.id = location_of(fields, category, name);
    if (type == ZC_FXT_INSTANT) {
        uint64_t scope = zc_fxt_has_more(fields) ? zc_fxt_word(fields) : ZC_EVENT_OF_THREAD;
        event.kind = ZC_EV_INSTANT;
        event.aux = scope <= ZC_EVENT_OF_ALL ? (uint32_t)scope : ZC_EVENT_OF_THREAD;
        add(fields, thread, event, arguments);
    } else if (type >= ZC_FXT_ASYNC_BEGIN) {
        event.kind = ZC_EV_ASYNC_BEGIN + type - ZC_FXT_ASYNC_BEGIN;
        event.value = zc_fxt_word(fields);
        add(fields, thread, event, arguments);
    } else {
        event.text = arguments.data;
        event.size = (uint32_t)arguments.size;
        add_duration(fields, (struct zc_sorted){event, .thread = thread->id, .label = name});
    }
}

static void read_log(struct zc_fxt_fields *fields)
{
    struct zc_event event = {ZC_EV_MESSAGE, .id = ZC_SEVERITY_INFO, .time = zc_fxt_time(fields)};
    struct zc_fxt_thread *thread = zc_fxt_thread_of(fields, BITS(32, 39));
    if (!thread)
        return;
    add(fields, thread, event, zc_fxt_bytes(fields, BITS(16, 30)));
    thread->count_at_log = fields->timeline->count;
    thread->log_time = event.time;
}

/* ---- Blobs and objects. Those without a time take the latest so far. ------------------------ */

static void read_blob(struct zc_fxt_fields *fields)
{
    struct zc_event event = {ZC_EV_BLOB, .id = zc_fxt_name(fields, BITS(16, 31)),
                             .aux = BITS(48, 55), .time = fields->timeline->last_time};
    add(fields, NULL, event, zc_fxt_bytes(fields, BITS(32, 46)));
}

struct zc_event zc_fxt_read_large(struct zc_fxt_fields *fields)
{
    const uint32_t raw_data = 1;
    uint8_t packed[ZC_TEXT_MAX];
    if (BITS(36, 39) != 0 || BITS(40, 43) > 1)
        return (struct zc_event){0};
    uint64_t format = zc_fxt_word(fields);
    uint32_t category = zc_fxt_name(fields, zc_fxt_bits(format, 0, 15));
    struct zc_event blob = {ZC_EV_BLOB, .id = zc_fxt_name(fields, zc_fxt_bits(format, 16, 31)),
                            .aux = raw_data, .time = fields->timeline->last_time};
    if (BITS(40, 43) == 0) {
        blob.time = zc_fxt_time(fields);
        const struct zc_fxt_thread *thread = zc_fxt_thread_of(fields, zc_fxt_bits(format, 36, 43));
        struct zc_text arguments = zc_fxt_arguments(fields, zc_fxt_bits(format, 32, 35), packed);

        /* Our blobs have no arguments, so an instant carries them. */
        if (thread && arguments.size)
            add(fields, thread,
                (struct zc_event){ZC_EV_INSTANT, .id = location_of(fields, category, blob.id),
                                  .time = blob.time},
                arguments);
    }
    blob.value = zc_fxt_word(fields);
    return fields->malformed ? (struct zc_event){0} : blob;
}

static void read_object(struct zc_fxt_fields *fields, bool of_kernel)
{
    uint8_t packed[ZC_TEXT_MAX];
    struct zc_event event = {ZC_EV_OBJECT, .aux = of_kernel ? BITS(16, 23) : 0,
                             .time = fields->timeline->last_time, .value = zc_fxt_word(fields)};
    if (!of_kernel && !BITS(16, 23))
        zc_fxt_word(fields);
    event.id = zc_fxt_name(fields, BITS(24, 39));
    struct zc_text arguments = zc_fxt_arguments(fields, BITS(40, 43), packed);
    if (fields->malformed)
        return;

    if (event.aux == ZC_FXT_OBJECT_PROCESS) {
        struct zc_fxt_process *process = zc_fxt_process(fields->timeline, event.value);
        if (process)
            process->name = event.id;
    } else if (event.aux == ZC_FXT_OBJECT_THREAD) {
        struct zc_fxt_thread *thread = zc_fxt_thread(
            fields->timeline, argument_called(fields, arguments, "process"), event.value);
        if (thread)
            thread->name = event.id;
    } else {
        add(fields, NULL, event, arguments);
    }
}

/* ---- The scheduler and the profiler --------------------------------------------------------- */

static uint64_t scheduled(struct zc_fxt_fields *fields, uint64_t pid, uint64_t tid)
{
    const struct zc_fxt_thread *thread =
        tid && !fields->malformed ? zc_fxt_thread(fields->timeline, pid, tid) : NULL;
    return thread ? thread->id : 0;
}

static uint32_t state_of(uint32_t state)
{
    static const uint8_t states[16] = {
        [ZC_FXT_NEW] = ZC_THREAD_NEW,
        [ZC_FXT_RUNNING] = ZC_THREAD_PREEMPTED,
        [ZC_FXT_SUSPENDED] = ZC_THREAD_SUSPENDED,
        [ZC_FXT_BLOCKED] = ZC_THREAD_BLOCKED,
        [ZC_FXT_DYING] = ZC_THREAD_DYING,
        [ZC_FXT_DEAD] = ZC_THREAD_DEAD,
    };
    return states[state];
}

static bool is_idle(const struct zc_fxt_fields *fields, struct zc_text arguments,
                    const char *weight)
{
    return (int64_t)argument_called(fields, arguments, weight) == INT32_MIN;
}

static void read_scheduler(struct zc_fxt_fields *fields)
{
    uint8_t packed[ZC_TEXT_MAX];
    uint32_t type = BITS(60, 63);
    if (type > ZC_FXT_WAKEUP)
        return;
    struct zc_event event = {ZC_EV_SWITCH, .id = BITS(20, 35), .time = zc_fxt_time(fields)};
    uint64_t first[2] = {0};
    uint64_t second[2] = {0};
    if (type == ZC_FXT_LEGACY_SWITCH) {
        event.id = BITS(16, 23);
        event.aux = state_of(BITS(24, 27));
        zc_fxt_koids(fields, BITS(28, 35), first);
        zc_fxt_koids(fields, BITS(36, 43), second);
    } else if (type == ZC_FXT_SWITCH) {
        event.aux = state_of(BITS(36, 39));
        first[1] = zc_fxt_word(fields);
        second[1] = zc_fxt_word(fields);
        struct zc_text arguments = zc_fxt_arguments(fields, BITS(16, 19), packed);
        first[1] *= !is_idle(fields, arguments, "outgoing_weight");
        second[1] *= !is_idle(fields, arguments, "incoming_weight");
    } else {
        event.kind = ZC_EV_WAKEUP;
        first[1] = zc_fxt_word(fields);
        second[1] =
            argument_called(fields, zc_fxt_arguments(fields, BITS(16, 19), packed), "waker");
    }
    event.value = scheduled(fields, first[0], first[1]);
    event.value |= scheduled(fields, second[0], second[1]) << 32;
    add(fields, NULL, event, zc_text_of(NULL));
}

static void read_module(struct zc_fxt_fields *fields, struct zc_module *module)
{
    module->path =
        zc_composer_string(fields->timeline->composer, zc_fxt_bytes(fields, BITS(44, 51)));
    struct zc_text build_id = zc_fxt_bytes(fields, BITS(52, 59));
    module->build_id_size = (uint32_t)zc_min(build_id.size, ZC_BUILD_ID_MAX);
    memcpy(module->build_id, build_id.data, module->build_id_size);
}

static void read_mapping(struct zc_fxt_fields *fields, struct zc_module *module,
                         uint32_t generation)
{
    uint64_t start = zc_address_in(generation, zc_fxt_word(fields));
    uint64_t end = start + zc_address_in(0, zc_fxt_word(fields));
    uint64_t relative = zc_fxt_word(fields);
    if (fields->malformed)
        return;
    module->start = module->end ? zc_min(module->start, start) : start;
    module->end = zc_max(module->end, end);
    module->bias = start - relative;
}

static void read_profiler(struct zc_fxt_fields *fields)
{
    uint32_t type = BITS(16, 19);
    if (type > ZC_FXT_BACKTRACE)
        return;
    uint64_t time = zc_fxt_time(fields);
    uint64_t koids[2];
    zc_fxt_koids(fields, BITS(20, 27), koids);
    struct zc_fxt_process *process =
        fields->malformed ? NULL : zc_fxt_process(fields->timeline, koids[0]);
    if (!process)
        return;

    if (type == ZC_FXT_BACKTRACE) {
        uint64_t addresses[UINT8_MAX];
        for (size_t i = 0; i < BITS(28, 35); i++)
            addresses[i] = zc_address_in(process->generation, zc_fxt_word(fields));
        struct zc_event sample = {
            ZC_EV_SAMPLE, .id = (uint32_t)scheduled(fields, koids[0], koids[1]),
            .aux = zc_composer_stack(fields->timeline->composer, addresses, BITS(28, 35)),
            .time = time};
        add(fields, NULL, sample, zc_text_of(NULL));
        return;
    }
    struct zc_module *module = zc_map_get(&process->modules, BITS(28, 43), sizeof *module);
    if (module && type == ZC_FXT_MODULE)
        read_module(fields, module);
    else if (module)
        read_mapping(fields, module, process->generation);
}

void zc_fxt_read_record(struct zc_fxt_fields *fields)
{
    switch (BITS(0, 3)) {
    case ZC_FXT_EVENT:
        read_event(fields);
        break;
    case ZC_FXT_BLOB:
        read_blob(fields);
        break;
    case ZC_FXT_USERSPACE_OBJECT:
    case ZC_FXT_KERNEL_OBJECT:
        read_object(fields, BITS(0, 3) == ZC_FXT_KERNEL_OBJECT);
        break;
    case ZC_FXT_SCHEDULER:
        read_scheduler(fields);
        break;
    case ZC_FXT_LOG:
        read_log(fields);
        break;
    case ZC_FXT_PROFILER:
        read_profiler(fields);
        break;
    default:
        break;
    }
}
