#include "tests/unit/support/trace.h"

#include "tests/unit/support/require.h"

#include <inttypes.h>
#include <string.h>

void trace_add(struct trace *trace, const struct zc_event *event)
{
    if (trace->count == trace->capacity) {
        trace->capacity = 2 * trace->capacity + 16;
        trace->events = realloc(trace->events, trace->capacity * sizeof *event);
        REQUIRE(trace->events);
    }
    struct zc_event *copy = &trace->events[trace->count++];
    *copy = *event;
    copy->text = NULL;
    if (event->size) {
        char *text = malloc(event->size);
        REQUIRE(text);
        copy->text = memcpy(text, event->text, event->size);
    }
}

static void take(void *trace, const struct zc_event *event)
{
    trace_add(trace, event);
}

struct zc_sink trace_sink(struct trace *trace)
{
    return (struct zc_sink){take, trace};
}

void trace_free(struct trace *trace)
{
    for (size_t i = 0; i < trace->count; i++)
        free((char *)trace->events[i].text);
    free(trace->events);
    *trace = (struct trace){0};
}

size_t trace_count(const struct trace *trace, enum zc_kind kind)
{
    size_t count = 0;
    for (size_t i = 0; i < trace->count; i++)
        count += trace->events[i].kind == kind;
    return count;
}

static bool matches(const struct zc_event *got, const struct zc_event *expected)
{
    return got->kind == expected->kind && got->id == expected->id && got->aux == expected->aux &&
           got->value == expected->value && (!expected->time || got->time == expected->time) &&
           got->size == expected->size &&
           (!got->size || memcmp(got->text, expected->text, got->size) == 0);
}

static void print(const char *label, size_t index, const struct zc_event *event)
{
    fprintf(stderr, "%s [%zu]: kind %d, id %u, aux %u, time %" PRIu64 ", value %" PRIu64 ", %u B\n",
            label, index, event->kind, event->id, event->aux, event->time, event->value,
            event->size);
}

bool trace_has(const struct trace *trace, size_t from, const struct zc_event *events, size_t count)
{
    for (size_t i = from; i < from + count; i++) {
        if (i < trace->count && matches(&trace->events[i], &events[i - from]))
            continue;
        print("expected", i, &events[i - from]);
        if (i < trace->count)
            print("     got", i, &trace->events[i]);
        return false;
    }
    return true;
}

bool trace_is(const struct trace *trace, const struct zc_event *events, size_t count)
{
    if (!trace_has(trace, 0, events, count))
        return false;
    if (trace->count > count)
        print("unexpected", count, &trace->events[count]);
    return trace->count == count;
}
