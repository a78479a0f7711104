/* The fields of counters, async spans, flows, arguments and blobs, and of the kernel's events. */
#include "cli/dump_fields.h"
#include "protocol/arguments.h"
#include "protocol/counter.h"

static void write_argument(const struct dump_line *line, const struct zc_argument *argument)
{
    static const char *const types[] = {"null",   "int32",   "uint32", "int64", "uint64", "double",
                                        "string", "pointer", "koid",   "bool",  "blob"};
    struct zc_json *json = line->json;
    dump_write_name(line, "name", argument->name);
    DUMP_WRITE_WORD(line, "type", types, argument->type);
    switch (argument->type) {
    case ZC_ARGUMENT_NULL:
        zc_json_null(json, "value");
        break;
    case ZC_ARGUMENT_INT32:
    case ZC_ARGUMENT_INT64:
        zc_json_int(json, "value", (int64_t)argument->value);
        break;
    case ZC_ARGUMENT_DOUBLE:
        zc_json_double(json, "value", zc_double_of(argument->value));
        break;
    case ZC_ARGUMENT_STRING:
        zc_json_text(json, "value", argument->text);
        break;
    case ZC_ARGUMENT_POINTER:
        zc_json_address(json, "value", argument->value);
        break;
    case ZC_ARGUMENT_BOOL:
        zc_json_bool(json, "value", argument->value);
        break;
    case ZC_ARGUMENT_BLOB:
        zc_json_hex(json, "value", argument->text);
        break;
    default:
        zc_json_uint(json, "value", argument->value);
    }
}

void dump_write_arguments(const struct dump_line *line)
{
    struct zc_text packed = {line->event->text, line->event->size};
    if (!packed.size)
        return;
    zc_json_open(line->json, "arguments", '[');
    for (struct zc_argument argument; zc_argument_unpack(&packed, &argument);) {
        zc_json_open(line->json, NULL, '{');
        write_argument(line, &argument);
        zc_json_close(line->json, '}');
    }
    zc_json_close(line->json, ']');
}

void dump_write_instant(const struct dump_line *line)
{
    static const char *const scopes[] = {"thread", "process", "global"};
    DUMP_WRITE_WORD(line, "scope", scopes, line->event->aux);
}

void dump_write_id(const struct dump_line *line)
{
    zc_json_uint(line->json, "id", line->event->value);
}

void dump_write_async_instant(const struct dump_line *line)
{
    dump_write_id(line);
    if (!line->event->aux)
        return;
    zc_json_open(line->json, "instant", '{');
    capture_write_location(line->capture, line->json, line->event->aux);
    zc_json_close(line->json, '}');
}

void dump_write_complete(const struct dump_line *line)
{
    zc_json_uint(line->json, "duration", line->event->value);
}

static void write_owner(const struct dump_line *line, const struct zc_counter_info *info)
{
    static const char *const owners[] = {"process", "thread", "global", "track"};
    DUMP_WRITE_WORD(line, "parent", owners, info->owner);
    if (info->owner == ZC_OWNER_TRACK)
        dump_write_name(line, "parent_name",
                        zc_counter_info(line->capture->decoder->names, info->parent).name);
    else if (info->parent)
        zc_json_uint(line->json, info->owner == ZC_OWNER_THREAD ? "thread" : "pid", info->parent);
}

void dump_write_counter(const struct dump_line *line)
{
    static const char *const units[] = {"", "ns", "count", "bytes"};
    static const char *const types[] = {"", "thread_time", "instruction_count"};
    const struct zc_event *event = line->event;
    struct zc_counter_info info = zc_counter_info(line->capture->decoder->names, event->id);
    dump_write_name(line, "name", info.name);
    if (event->kind == ZC_EV_COUNTER_INT)
        zc_json_int(line->json, "value", (int64_t)event->value);
    else
        zc_json_double(line->json, "value", zc_double_of(event->value));
    zc_json_uint(line->json, "id", info.id);
    write_owner(line, &info);
    if (info.unit)
        DUMP_WRITE_WORD(line, "unit", units, info.unit);
    if (info.unit_name)
        dump_write_name(line, "unit_name", info.unit_name);
    if (info.multiplier != 1)
        zc_json_int(line->json, "multiplier", info.multiplier);
    if (info.category)
        dump_write_name(line, "category", info.category);
    if (info.type)
        DUMP_WRITE_WORD(line, "type", types, info.type);
    if (info.flags & ZC_COUNTER_IS_INCREMENTAL)
        zc_json_bool(line->json, "incremental", true);
}

void dump_write_blob(const struct dump_line *line)
{
    zc_json_uint(line->json, "type", line->event->aux);
    zc_json_hex(line->json, "data", (struct zc_text){line->event->text, line->event->size});
    zc_json_uint(line->json, "remaining", line->event->value);
}

void dump_write_object(const struct dump_line *line)
{
    if (line->event->aux) {
        zc_json_uint(line->json, "kernel_type", line->event->aux);
        zc_json_uint(line->json, "koid", line->event->value);
    } else {
        zc_json_address(line->json, "address", line->event->value);
    }
}

void dump_write_process_name(const struct dump_line *line)
{
    zc_json_uint(line->json, "pid", line->event->id);
    dump_write_name(line, "name", line->event->aux);
}

void dump_write_sampling(const struct dump_line *line)
{
    zc_json_uint(line->json, "period", line->event->value);
}

void dump_write_samples_lost(const struct dump_line *line)
{
    zc_json_uint(line->json, "count", line->event->value);
}

void dump_write_switch(const struct dump_line *line)
{
    static const char *const states[] = {
        "preempted", "blocked", "uninterruptible", "suspended", "new", "dying", "dead"};
    zc_json_uint(line->json, "cpu", line->event->id);
    zc_json_uint(line->json, "from", (uint32_t)line->event->value);
    zc_json_uint(line->json, "to", line->event->value >> 32);
    DUMP_WRITE_WORD(line, "state", states, line->event->aux);
}

void dump_write_wakeup(const struct dump_line *line)
{
    zc_json_uint(line->json, "cpu", line->event->id);
    zc_json_uint(line->json, "thread", (uint32_t)line->event->value);
    zc_json_uint(line->json, "waker", line->event->value >> 32);
}

void dump_write_hardware_sample(const struct dump_line *line)
{
    static const char *const events[] = {"cycle",      "instruction", "cache_reference",
                                         "cache_miss", "branch",      "branch_miss"};
    DUMP_WRITE_WORD(line, "of", events, line->event->id);
    zc_json_address(line->json, "address", line->event->value);
}
