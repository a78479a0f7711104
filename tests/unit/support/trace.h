/* Events written down briefly, and lists of them. */
#ifndef TESTS_SUPPORT_TRACE_H
#define TESTS_SUPPORT_TRACE_H

#include "protocol/event.h"
#include "tests/unit/support/containers.h"

#define EVENT(name, ...) ((struct zc_event){.kind = ZC_EV_##name, __VA_ARGS__})
#define THREAD(thread) EVENT(THREAD, .id = (thread))
#define BEGIN(location, at) EVENT(ZONE_BEGIN, .id = (location), .time = (at))
#define END(location, at) EVENT(ZONE_END, .id = (location), .time = (at))
#define ENTER(fiber, at) EVENT(FIBER_ENTER, .id = (fiber), .time = (at))
#define LEAVE(at) EVENT(FIBER_LEAVE, .time = (at))
#define TEXT(literal) .text = (literal), .size = sizeof(literal) - 1

/* Two arguments: an array of these events, and its length. */
#define EVENTS(...)                         \
    (const struct zc_event[]){__VA_ARGS__}, \
        sizeof((const struct zc_event[]){__VA_ARGS__}) / sizeof(struct zc_event)

/* It owns the texts. All zeros is empty. */
struct trace {
    struct zc_event *events;
    size_t count;
    size_t capacity;
};

void trace_add(struct trace *trace, const struct zc_event *event);
struct zc_sink trace_sink(struct trace *trace);
void trace_free(struct trace *trace);

size_t trace_count(const struct trace *trace, enum zc_kind kind);

/*
 * Whether the trace has these events from index `from` on. An expected time of 0 matches any, as
 * an event without a time is read with the previous one's. It prints the first difference.
 */
bool trace_has(const struct trace *trace, size_t from, const struct zc_event *events, size_t count);

/* The same, for the whole trace. */
bool trace_is(const struct trace *trace, const struct zc_event *events, size_t count);

#endif
