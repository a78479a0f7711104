#include "cli/capture.h"

#include "protocol/describe.h"

#include <time.h>

uint64_t capture_duration(const struct capture *capture)
{
    return capture->first_time ? capture->decoder->time - capture->first_time : 0;
}

uint64_t capture_events(const struct capture *capture)
{
    return capture->decoder->follower.events - capture->decoder->missed;
}

struct zc_text capture_frame_set(const struct capture *capture, uint32_t name)
{
    return name ? zc_names_string(capture->decoder->names, name) : zc_text_of("Frame");
}

struct zc_text capture_pool(const struct capture *capture, uint32_t name)
{
    return name ? zc_names_string(capture->decoder->names, name) : zc_text_of("Default");
}

struct zc_text capture_lock(const struct capture *capture, uint32_t location, uint32_t name)
{
    const struct zc_names *names = capture->decoder->names;
    return name ? zc_names_string(names, name) : zc_names_label(names, location);
}

struct shown capture_show_faults(const struct capture *capture)
{
    const struct zc_decoder *decoder = capture->decoder;
    struct shown gaps = show_counted(capture->gaps, "gap");
    if (capture->gaps)
        gaps = show("%s (%s missed)", gaps.text, show_counted(decoder->missed, "event").text);
    return show("%s, %s, %s", gaps.text, show_counted(decoder->state.drops, "drop").text,
                show_counted(decoder->state.repairs, "repair").text);
}

struct shown capture_show_start(const struct capture *capture)
{
    time_t seconds = (time_t)(capture->decoder->process.start_unix / 1000000000);
    struct shown shown;
    if (!seconds)
        return show("at an unknown time");
    strftime(shown.text, sizeof shown.text, "%FT%TZ", gmtime(&seconds));
    return shown;
}

void capture_write_process(const struct capture *capture, struct zc_json *json)
{
    const struct zc_process *process = &capture->decoder->process;
    zc_json_string(json, "program", process->name);
    zc_json_uint(json, "pid", process->pid);
    if (process->start_unix)
        zc_json_string(json, "started", capture_show_start(capture).text);
    else
        zc_json_null(json, "started");
    zc_json_string(json, "host", process->host);
}

void capture_write_totals(const struct capture *capture, struct zc_json *json)
{
    const struct zc_decoder *decoder = capture->decoder;
    zc_json_uint(json, "duration", capture_duration(capture));
    zc_json_uint(json, "events", capture_events(capture));
    zc_json_uint(json, "gaps", capture->gaps);
    zc_json_uint(json, "missed", decoder->missed);
    zc_json_uint(json, "drops", decoder->state.drops);
    zc_json_uint(json, "repairs", decoder->state.repairs);
    zc_json_bool(json, "complete", decoder->complete);
    zc_json_uint(json, "damaged_bytes", decoder->damaged_bytes);
}

void capture_write_location(const struct capture *capture, struct zc_json *json, uint32_t location)
{
    zc_json_text(json, "name", zc_names_label(capture->decoder->names, location));
    capture_write_source(capture, json, location);
}

void capture_write_source(const struct capture *capture, struct zc_json *json, uint32_t location)
{
    const struct zc_names *names = capture->decoder->names;
    const struct zc_location *source = zc_names_location(names, location);
    zc_json_text(json, "function", zc_names_string(names, source->function));
    zc_json_text(json, "file", zc_names_string(names, source->file));
    zc_json_uint(json, "line", source->line);
}

static void write_label(const struct capture *capture, struct zc_json *json, const char *key,
                        uint32_t name)
{
    if (name)
        zc_json_text(json, key, zc_names_string(capture->decoder->names, name));
}

void capture_write_category(const struct capture *capture, struct zc_json *json, uint32_t category)
{
    zc_json_uint(json, "category", category);
    write_label(capture, json, "category_name", label_in(&capture->labels.categories, category));
}

void capture_write_gpu(const struct capture *capture, struct zc_json *json, uint8_t gpu)
{
    zc_json_uint(json, "gpu", gpu);
    write_label(capture, json, "gpu_name", label_in(&capture->labels.gpus, gpu));
}

void capture_write_description(const struct capture *capture, struct zc_json *json, const char *key,
                               const struct zc_event *event)
{
    char line[ZC_DESCRIPTION_MAX];
    zc_json_text(json, key, zc_describe(line, event, capture->decoder->names));
}

void write_plot_value(struct zc_json *json, const char *key, const struct zc_event *point)
{
    if (point->kind == ZC_EV_PLOT_INT)
        zc_json_int(json, key, (int64_t)point->value);
    else if (point->kind == ZC_EV_PLOT_FLOAT)
        zc_json_float(json, key, (float)zc_plot_value(point));
    else
        zc_json_double(json, key, zc_plot_value(point));
}
