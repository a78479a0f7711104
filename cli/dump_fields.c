#include "cli/dump_fields.h"

#include <zonecast/zonecast.h>

void dump_write_name(const struct dump_line *line, const char *key, uint32_t name)
{
    zc_json_text(line->json, key, zc_names_string(line->capture->decoder->names, name));
}

static void write_color(const struct dump_line *line, uint32_t color)
{
    char text[] = "#rrggbb";
    for (int i = 0; i < 6; i++)
        text[6 - i] = "0123456789abcdef"[color >> 4 * i & 15];
    if (color)
        zc_json_string(line->json, "color", text);
}

void dump_write_word(const struct dump_line *line, const char *key, const char *const words[],
                     size_t count, uint64_t number)
{
    if (number < count)
        zc_json_string(line->json, key, words[number]);
    else
        zc_json_uint(line->json, key, number);
}

static void write_stack_frame(struct zc_json *json, const struct zc_stack_frame *frame)
{
    zc_json_open(json, NULL, '{');
    if (*frame->function)
        zc_json_string(json, "function", frame->function);
    if (*frame->file) {
        zc_json_string(json, "file", frame->file);
        zc_json_uint(json, "line", frame->line);
    }
    if (frame->inlined)
        zc_json_bool(json, "inlined", true);
    if (!zc_is_text_address(frame->address))
        zc_json_address(json, "address", zc_address_in(0, frame->address));
    if (*frame->module) {
        zc_json_string(json, "module", frame->module);
        zc_json_address(json, "offset", frame->offset);
    }
    zc_json_close(json, '}');
}

static void write_stack(const struct dump_line *line, uint32_t stack)
{
    static struct zc_stack_frame frames[ZC_CALLSTACK_MAX * ZC_FRAMES_MAX];
    if (!stack)
        return;
    size_t count = zc_decoder_frames(line->capture->decoder, stack, frames, ZC_COUNT(frames));
    zc_json_open(line->json, "stack", '[');
    for (size_t i = 0; i < count; i++)
        write_stack_frame(line->json, &frames[i]);
    zc_json_close(line->json, ']');
}

static void write_identity(const struct dump_line *line, const struct zc_thread *thread)
{
    if (thread->name)
        dump_write_name(line, "thread_name", thread->name);
    if (thread->process)
        zc_json_uint(line->json, "pid", thread->process);
}

static void write_location(const struct dump_line *line)
{
    const struct zc_location *location =
        zc_names_location(line->capture->decoder->names, line->event->id);
    capture_write_location(line->capture, line->json, line->event->id);
    write_color(line, location->color);
    if (location->category)
        dump_write_name(line, "category", location->category);
}

static void write_thread(const struct dump_line *line)
{
    zc_json_uint(line->json, "thread", line->thread->id);
    write_identity(line, line->thread);
    if (line->thread->fiber)
        dump_write_name(line, "fiber", line->thread->fiber->name);
}

static void write_zone(const struct dump_line *line)
{
    const struct zc_event *event = line->event;
    const struct zc_decoder *decoder = line->capture->decoder;
    size_t open = zc_stack_depth(&decoder->state.track->stack);
    zc_json_uint(line->json, "depth", open - (event->kind != ZC_EV_ZONE_END));
    if (event->kind != ZC_EV_ZONE_BEGIN)
        zc_json_text(line->json, "name", zc_names_label(decoder->names, event->id));

    if (event->kind == ZC_EV_ZONE_COLOR)
        write_color(line, event->aux);
    else if (event->kind == ZC_EV_ZONE_VALUE)
        zc_json_uint(line->json, "value", event->value);
}

static void write_message(const struct dump_line *line)
{
    static const char *const severities[] = {"trace", "debug", "info", "warning", "error", "fatal"};
    DUMP_WRITE_WORD(line, "severity", severities, line->event->id);
    write_color(line, line->event->aux);
    write_stack(line, (uint32_t)line->event->value);
}

void dump_write_crash(const struct dump_line *line)
{
    dump_write_name(line, "text", line->event->id);
    write_stack(line, line->event->aux);
}

static void write_fiber_group(const struct dump_line *line)
{
    zc_json_int(line->json, "group", (int32_t)line->event->aux);
}

static void write_point(const struct dump_line *line)
{
    write_plot_value(line->json, "value", line->event);
}

static void write_plot_config(const struct dump_line *line)
{
    static const char *const formats[] = {"number", "bytes", "percent", "watts"};
    DUMP_WRITE_WORD(line, "format", formats, line->event->value & 0xff);
    zc_json_bool(line->json, "step", line->event->value >> 8 & 0xff);
    zc_json_bool(line->json, "fill", line->event->value >> 16 & 0xff);
    write_color(line, line->event->aux);
}

static void write_frame(const struct dump_line *line)
{
    zc_json_text(line->json, "name", capture_frame_set(line->capture, line->event->id));
}

static void write_app_info(const struct dump_line *line)
{
    dump_write_name(line, "text", line->event->id);
}

static void write_memory(const struct dump_line *line)
{
    const struct zc_event *event = line->event;
    zc_json_text(line->json, "pool", capture_pool(line->capture, event->id));
    if (event->kind != ZC_EV_DISCARD)
        zc_json_address(line->json, "address", event->value);
    if (event->kind == ZC_EV_ALLOC)
        zc_json_uint(line->json, "size", zc_alloc_size(event));
    write_stack(line, event->kind == ZC_EV_ALLOC ? zc_alloc_stack(event) : event->aux);
}

static void write_lock(const struct dump_line *line)
{
    const struct zc_event *event = line->event;
    uint32_t name = label_in(&line->capture->labels.locks, event->value);
    zc_json_uint(line->json, "lock", event->value);
    zc_json_text(line->json, "name", capture_lock(line->capture, event->id, name));
    capture_write_source(line->capture, line->json, event->id);
    if (event->kind == ZC_EV_LOCK_MARK) {
        zc_json_open(line->json, "mark", '{');
        capture_write_source(line->capture, line->json, event->aux);
        zc_json_close(line->json, '}');
    } else if (event->kind < ZC_EV_LOCK_MARK) {
        zc_json_bool(line->json, "shared", event->kind >= ZC_EV_LOCK_WAIT_SHARED);
    }
}

static void write_gpu(const struct dump_line *line)
{
    const struct zc_event *event = line->event;
    capture_write_gpu(line->capture, line->json, zc_gpu_of(event));
    if (event->kind <= ZC_EV_GPU_TIME)
        zc_json_uint(line->json, "query",
                     (uint16_t)(event->kind == ZC_EV_GPU_TIME ? event->id : event->value));
    if (event->kind >= ZC_EV_GPU_TIME && event->kind != ZC_EV_GPU_NAME)
        zc_json_int(line->json, "ticks", (int64_t)event->value);
    if (event->kind == ZC_EV_GPU_CALIBRATE && event->size >= sizeof(int64_t))
        zc_json_int(line->json, "elapsed", (int64_t)zc_load64((const uint8_t *)event->text));
}

static void write_new_gpu(const struct dump_line *line)
{
    static const char *const apis[] = {"unknown",    "opengl",     "vulkan", "opencl",
                                       "direct3d12", "direct3d11", "metal",  "custom",
                                       "cuda",       "rocm",       "webgpu"};
    write_gpu(line);
    DUMP_WRITE_WORD(line, "api", apis, line->event->id >> 8 & 0xff);
    zc_json_float(line->json, "period", float_of(line->event->aux));
    zc_json_bool(line->json, "calibrated", line->event->id & ZC_GPU_CALIBRATED);
}

static void write_image_data(const struct dump_line *line)
{
    zc_json_uint(line->json, "offset", line->event->value);
    zc_json_hex(line->json, "data", (struct zc_text){line->event->text, line->event->size});
}

static void write_image(const struct dump_line *line)
{
    zc_json_uint(line->json, "width", line->event->aux & 0xffff);
    zc_json_uint(line->json, "height", line->event->aux >> 16);
    zc_json_uint(line->json, "frames_ago", (line->event->id & 0xff) + line->event->value);
    zc_json_bool(line->json, "bottom_up", line->event->id >> 8 & 1);
}

static void write_section(const struct dump_line *line)
{
    const struct section *section =
        zc_map_find(&line->capture->labels.sections, line->event->value);
    zc_json_uint(line->json, "section", line->event->value);
    if (section) {
        dump_write_name(line, "name", section->name);
        capture_write_category(line->capture, line->json, section->category);
    }
}

static void write_category(const struct dump_line *line)
{
    capture_write_category(line->capture, line->json, line->event->id);
}

static void write_parameter(const struct dump_line *line)
{
    static const char *const controls[] = {"integer", "checkbox", "button"};
    zc_json_uint(line->json, "index", line->event->id);
    dump_write_name(line, "name", line->event->aux);
    DUMP_WRITE_WORD(line, "kind", controls, line->event->value >> 32);
    zc_json_int(line->json, "value", (int32_t)line->event->value);
}

static void write_cpu(const struct dump_line *line)
{
    zc_json_uint(line->json, "cpu", line->event->id);
    zc_json_uint(line->json, "core", line->event->aux);
    zc_json_uint(line->json, "die", line->event->value >> 32);
    zc_json_uint(line->json, "package", (uint32_t)line->event->value);
}

static void write_cpu_load(const struct dump_line *line)
{
    zc_json_float(line->json, "percent", float_of((uint32_t)line->event->value));
}

static void write_sample(const struct dump_line *line)
{
    const struct zc_thread *thread =
        zc_map_find(&line->capture->decoder->state.threads, line->event->id);
    zc_json_uint(line->json, "thread", line->event->id);
    if (thread)
        write_identity(line, thread);
    write_stack(line, line->event->aux);
}

static void write_total(const struct dump_line *line)
{
    zc_json_uint(line->json, "total", line->event->value);
}

static void write_gap(const struct dump_line *line)
{
    zc_json_uint(line->json, "missed", line->event->value);
}

/* What a line has besides the fields that are its kind's own. */
enum {
    TIME = 1,
    THREAD = 2,
    NAME = 4,
    LOCATION = 8,
    TEXT = 16,
    DESCRIPTION = 32,
    STACK = 64,
    ARGUMENTS = 128,
    BEGIN = LOCATION | STACK,
    PLACED = TIME | THREAD | LOCATION | ARGUMENTS
};

static const struct {
    const char *name;
    unsigned fields;
    void (*write_own)(const struct dump_line *line);
} kinds[ZC_EV_KINDS] = {
    [ZC_EV_ZONE_BEGIN] = {"zone_begin", TIME | THREAD | BEGIN, write_zone},
    [ZC_EV_ZONE_END] = {"zone_end", TIME | THREAD, write_zone},
    [ZC_EV_ZONE_TEXT] = {"zone_text", THREAD | TEXT, write_zone},
    [ZC_EV_ZONE_NAME] = {"zone_name", THREAD | TEXT, write_zone},
    [ZC_EV_ZONE_COLOR] = {"zone_color", THREAD, write_zone},
    [ZC_EV_ZONE_VALUE] = {"zone_value", THREAD, write_zone},
    [ZC_EV_MESSAGE] = {"message", TIME | THREAD | TEXT, write_message},
    [ZC_EV_CRASH] = {"crash", TIME | THREAD, dump_write_crash},
    [ZC_EV_THREAD_NAME] = {"thread_name", THREAD, NULL},
    [ZC_EV_THREAD_EXIT] = {"thread_exit", TIME | THREAD, NULL},
    [ZC_EV_FIBER_ENTER] = {"fiber_enter", TIME | THREAD, write_fiber_group},
    [ZC_EV_FIBER_LEAVE] = {"fiber_leave", TIME | THREAD, NULL},
    [ZC_EV_ZONE_ARGUMENTS] = {"zone_arguments", THREAD | ARGUMENTS, write_zone},
    [ZC_EV_INSTANT] = {"instant", PLACED, dump_write_instant},
    [ZC_EV_PLOT_INT] = {"plot", TIME | NAME, write_point},
    [ZC_EV_PLOT_FLOAT] = {"plot", TIME | NAME, write_point},
    [ZC_EV_PLOT_DOUBLE] = {"plot", TIME | NAME, write_point},
    [ZC_EV_PLOT_CONFIG] = {"plot_config", NAME, write_plot_config},
    [ZC_EV_FRAME_MARK] = {"frame_mark", TIME, write_frame},
    [ZC_EV_FRAME_START] = {"frame_start", TIME, write_frame},
    [ZC_EV_FRAME_END] = {"frame_end", TIME, write_frame},
    [ZC_EV_APP_INFO] = {"app_info", 0, write_app_info},
    [ZC_EV_ALLOC] = {"alloc", TIME | THREAD, write_memory},
    [ZC_EV_FREE] = {"free", TIME | THREAD, write_memory},
    [ZC_EV_DISCARD] = {"discard", TIME | THREAD, write_memory},
    [ZC_EV_LOCK_WAIT] = {"lock_wait", TIME | THREAD, write_lock},
    [ZC_EV_LOCK_OBTAIN] = {"lock_obtain", TIME | THREAD, write_lock},
    [ZC_EV_LOCK_RELEASE] = {"lock_release", TIME | THREAD, write_lock},
    [ZC_EV_LOCK_WAIT_SHARED] = {"lock_wait", TIME | THREAD, write_lock},
    [ZC_EV_LOCK_OBTAIN_SHARED] = {"lock_obtain", TIME | THREAD, write_lock},
    [ZC_EV_LOCK_RELEASE_SHARED] = {"lock_release", TIME | THREAD, write_lock},
    [ZC_EV_LOCK_MARK] = {"lock_mark", TIME | THREAD, write_lock},
    [ZC_EV_LOCK_NAME] = {"lock_name", TIME, write_lock},
    [ZC_EV_LOCK_DESTROY] = {"lock_destroy", TIME, write_lock},
    [ZC_EV_GPU_BEGIN] = {"gpu_begin", TIME | THREAD | BEGIN, write_gpu},
    [ZC_EV_GPU_END] = {"gpu_end", TIME | THREAD, write_gpu},
    [ZC_EV_GPU_TIME] = {"gpu_time", TIME, write_gpu},
    [ZC_EV_GPU_NEW] = {"gpu_new", TIME, write_new_gpu},
    [ZC_EV_GPU_NAME] = {"gpu_name", TIME, write_gpu},
    [ZC_EV_GPU_CALIBRATE] = {"gpu_calibrate", TIME, write_gpu},
    [ZC_EV_GPU_SYNC] = {"gpu_sync", TIME, write_gpu},
    [ZC_EV_IMAGE_DATA] = {"image_data", 0, write_image_data},
    [ZC_EV_IMAGE] = {"image", TIME, write_image},
    [ZC_EV_SECTION_BEGIN] = {"section_begin", TIME, write_section},
    [ZC_EV_SECTION_END] = {"section_end", TIME, write_section},
    [ZC_EV_CPU_LOAD] = {"cpu_load", TIME, write_cpu_load},
    [ZC_EV_SECTION_CATEGORY] = {"section_category", 0, write_category},
    [ZC_EV_PARAMETER] = {"parameter", 0, write_parameter},
    [ZC_EV_CPU] = {"cpu", 0, write_cpu},
    [ZC_EV_PROCESS_NAME] = {"process_name", 0, dump_write_process_name},
    [ZC_EV_SAMPLING] = {"sampling", 0, dump_write_sampling},
    [ZC_EV_COUNTER_INT] = {"counter", TIME, dump_write_counter},
    [ZC_EV_COUNTER_DOUBLE] = {"counter", TIME, dump_write_counter},
    [ZC_EV_ASYNC_BEGIN] = {"async_begin", PLACED, dump_write_id},
    [ZC_EV_ASYNC_INSTANT] = {"async_instant", PLACED, dump_write_async_instant},
    [ZC_EV_ASYNC_END] = {"async_end", PLACED, dump_write_id},
    [ZC_EV_FLOW_BEGIN] = {"flow_begin", PLACED, dump_write_id},
    [ZC_EV_FLOW_STEP] = {"flow_step", PLACED, dump_write_id},
    [ZC_EV_FLOW_END] = {"flow_end", PLACED, dump_write_id},
    [ZC_EV_COMPLETE] = {"complete", PLACED, dump_write_complete},
    [ZC_EV_BLOB] = {"blob", TIME | NAME, dump_write_blob},
    [ZC_EV_OBJECT] = {"object", TIME | NAME | ARGUMENTS, dump_write_object},
    [ZC_EV_SAMPLE] = {"sample", TIME, write_sample},
    [ZC_EV_SAMPLES_LOST] = {"samples_lost", TIME, dump_write_samples_lost},
    [ZC_EV_SWITCH] = {"switch", TIME, dump_write_switch},
    [ZC_EV_WAKEUP] = {"wakeup", TIME, dump_write_wakeup},
    [ZC_EV_WAIT_STACK] = {"wait_stack", TIME, write_sample},
    [ZC_EV_HARDWARE_SAMPLE] = {"hardware_sample", TIME, dump_write_hardware_sample},
    [ZC_EV_REPAIR] = {"repair", TIME | DESCRIPTION, NULL},
    [ZC_EV_REPAIRS] = {"repairs", TIME, write_total},
    [ZC_EV_DROPS] = {"drops", TIME | DESCRIPTION, write_total},
    [ZC_EV_GAP] = {"gap", TIME | DESCRIPTION, write_gap},
};

const char *dump_kind_name(enum zc_kind kind)
{
    return kinds[kind].name;
}

void dump_write_fields(const struct dump_line *line)
{
    const struct zc_event *event = line->event;
    unsigned fields = kinds[event->kind].fields;
    if (fields & TIME)
        zc_json_int(line->json, "time", capture_time(line->capture, event->time));
    if (fields & THREAD)
        write_thread(line);
    if (fields & NAME)
        dump_write_name(line, "name", event->id);
    if (kinds[event->kind].write_own)
        kinds[event->kind].write_own(line);
    if (fields & LOCATION)
        write_location(line);
    if (fields & STACK)
        write_stack(line, event->aux);
    if (fields & ARGUMENTS)
        dump_write_arguments(line);
    if (fields & TEXT)
        zc_json_text(line->json, "text", (struct zc_text){event->text, event->size});
    if (fields & DESCRIPTION)
        capture_write_description(line->capture, line->json, "text", event);
}
