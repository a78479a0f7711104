/* Chrome's JSON trace format, with one event on each line. */
#include "formats/export/timeline.h"

#include "formats/json.h"
#include "protocol/memory.h"

#include <math.h>

struct chrome {
    struct zc_timeline_writer writer;
    struct zc_json json;
};

static struct zc_json *open_event(struct zc_timeline_writer *writer, char phase,
                                  const struct zc_row *row)
{
    struct zc_json *json = &((struct chrome *)writer)->json;
    zc_json_break(json);
    zc_json_open(json, NULL, '{');
    zc_json_text(json, "ph", (struct zc_text){&phase, 1});
    zc_json_uint(json, "pid", row->pid);
    zc_json_uint(json, "tid", row->tid);
    return json;
}

static void write_metadata(struct zc_timeline_writer *writer, const struct zc_row *row,
                           const char *name, const char *key, struct zc_text text)
{
    struct zc_json *json = open_event(writer, 'M', row);
    zc_json_string(json, "name", name);
    zc_json_open(json, "args", '{');
    zc_json_text(json, key, text);
    zc_json_close(json, '}');
    zc_json_close(json, '}');
}

static void describe(struct zc_timeline_writer *writer, struct zc_row *row)
{
    if (row->flat_name && row->kind <= ZC_ROW_LANE)
        write_metadata(writer, row, row->kind == ZC_ROW_PROCESS ? "process_name" : "thread_name",
                       "name", row->flat_name->text);
}

static void label(struct zc_timeline_writer *writer, struct zc_row *process, struct zc_term *text)
{
    write_metadata(writer, process, "process_labels", "labels", text->text);
}

/* Perfetto drops an event that has a subnormal number. */
static double readable(double number)
{
    return fpclassify(number) == FP_SUBNORMAL ? 0 : number;
}

static void write_values(struct zc_json *json, const char *key, const struct zc_value *values,
                         size_t count)
{
    zc_json_open(json, key, '{');
    for (const struct zc_value *value = values; value < values + count; value++) {
        zc_json_key(json, value->name->text);
        switch (value->type) {
        case ZC_ARGUMENT_NULL:
            zc_json_null(json, NULL);
            break;
        case ZC_ARGUMENT_INT32:
        case ZC_ARGUMENT_INT64:
            zc_json_int(json, NULL, (int64_t)value->bits);
            break;
        case ZC_ARGUMENT_DOUBLE:
            zc_json_double(json, NULL, readable(zc_double_of(value->bits)));
            break;
        case ZC_ARGUMENT_STRING:
            zc_json_text(json, NULL, value->text);
            break;
        case ZC_ARGUMENT_POINTER:
            zc_json_address(json, NULL, value->bits);
            break;
        case ZC_ARGUMENT_BOOL:
            zc_json_bool(json, NULL, value->bits);
            break;
        default:
            zc_json_uint(json, NULL, value->bits);
        }
    }
    zc_json_close(json, '}');
}

/* Perfetto multiplies a time by 1000 and truncates. Where that would lose 1 ns, 0.25 are added. */
static void write_time(struct zc_json *json, const char *key, uint64_t nanoseconds)
{
    uint64_t fraction = nanoseconds % 1000;
    bool is_safe = (uint64_t)((double)nanoseconds / 1000 * 1000) == nanoseconds &&
                   (uint64_t)((double)fraction / 1000 * 1000) == fraction;
    if (is_safe)
        zc_json_decimal(json, key, nanoseconds / 1000, fraction, 3);
    else
        zc_json_decimal(json, key, nanoseconds / 1000, fraction * 100 + 25, 5);
}

static void write_counter(struct zc_json *json, const struct zc_mark *mark)
{
    const struct zc_row *row = mark->row;
    struct zc_value value = zc_scaled_value(mark);
    zc_json_text(json, "name", row->flat_name->text);
    if (row->category)
        zc_json_text(json, "cat", row->category->text);
    if (row->series_id)
        zc_json_address(json, "id", row->series_id);
    write_values(json, "args", &value, 1);
}

static void write_details(struct zc_json *json, const struct zc_mark *mark)
{
    enum zc_phase phase = mark->phase;
    bool has_id = phase >= ZC_PHASE_ASYNC_BEGIN && phase != ZC_PHASE_MESSAGE;
    if (phase != ZC_PHASE_END) {
        zc_json_text(json, "name", mark->name.data ? mark->name : mark->caption->name->text);
        if (mark->caption->category)
            zc_json_text(json, "cat", mark->caption->category->text);
        else if (has_id)
            zc_json_string(json, "cat", "default");
    }

    if (has_id)
        zc_json_address(json, "id", mark->extra);
    if (phase == ZC_PHASE_FLOW_END)
        zc_json_string(json, "bp", "e");
    else if (phase == ZC_PHASE_COMPLETE)
        write_time(json, "dur", mark->extra - mark->time);
    else if (phase == ZC_PHASE_INSTANT || phase == ZC_PHASE_MESSAGE)
        zc_json_text(json, "s",
                     (struct zc_text){&"tpg"[phase == ZC_PHASE_INSTANT ? mark->extra : 0], 1});

    if (phase == ZC_PHASE_OBJECT) {
        zc_json_open(json, "args", '{');
        write_values(json, "snapshot", mark->values, mark->value_count);
        zc_json_close(json, '}');
    } else if (mark->value_count) {
        write_values(json, "args", mark->values, mark->value_count);
    }
}

static void write_mark(struct zc_timeline_writer *writer, const struct zc_mark *mark)
{
    static const char letters[] = "iCBEXbnestfiO";
    struct zc_json *json = open_event(writer, letters[mark->phase], mark->row);
    write_time(json, "ts", mark->time);
    if (mark->phase == ZC_PHASE_COUNTER)
        write_counter(json, mark);
    else
        write_details(json, mark);
    zc_json_close(json, '}');
}

static void close_writer(struct zc_timeline_writer *writer)
{
    struct chrome *chrome = (struct chrome *)writer;
    zc_json_close(&chrome->json, ']');
    zc_json_close(&chrome->json, '}');
    zc_json_flush(&chrome->json);
    zc_free(chrome, sizeof *chrome);
}

struct zc_timeline_writer *zc_chrome_open(struct zc_outlet out)
{
    struct chrome *chrome = zc_alloc(sizeof *chrome);
    if (!chrome)
        return NULL;
    chrome->writer = (struct zc_timeline_writer){
        .describe = describe, .label = label, .mark = write_mark, .close = close_writer};
    chrome->json.out = out;
    zc_json_open(&chrome->json, NULL, '{');
    zc_json_string(&chrome->json, "displayTimeUnit", "ns");
    zc_json_open(&chrome->json, "traceEvents", '[');
    return &chrome->writer;
}
