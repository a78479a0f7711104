/* LTTng-UST includes this several times. A zone carries only an address, which is its cheapest. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER bench
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "interfaces/lttng_events.h"

#if !defined(BENCH_LTTNG_EVENTS_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define BENCH_LTTNG_EVENTS_H

#include <lttng/tracepoint.h>

/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT(bench, begin, LTTNG_UST_TP_ARGS(const char *, name),
    LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(uintptr_t, name, (uintptr_t)name)))
LTTNG_UST_TRACEPOINT_EVENT(bench, end, LTTNG_UST_TP_ARGS(), LTTNG_UST_TP_FIELDS())
LTTNG_UST_TRACEPOINT_EVENT(bench, text, LTTNG_UST_TP_ARGS(const char *, text, size_t, size),
    LTTNG_UST_TP_FIELDS(lttng_ust_field_sequence_text(char, text, text, uint16_t, size)))
LTTNG_UST_TRACEPOINT_EVENT(bench, plot, LTTNG_UST_TP_ARGS(const char *, name, double, value),
    LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(uintptr_t, name, (uintptr_t)name)
                        lttng_ust_field_float(double, value, value)))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
