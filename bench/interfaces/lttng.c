/* The probes that have a natural form as LTTng-UST tracepoints. */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "interfaces/lttng_events.h"

#include <err.h>

static inline int begin_zone(const char *name)
{
    if (!lttng_ust_tracepoint_enabled(bench, begin))
        errx(1, "LTTng is not recording");
    lttng_ust_do_tracepoint(bench, begin, name);
    return 0;
}

static inline void end_zone(const int *zone)
{
    (void)zone;
    lttng_ust_tracepoint(bench, end);
}

#define PROBE_ZONE(zone, name) \
    const int zone __attribute__((cleanup(end_zone), unused)) = begin_zone(name)
#define probe_message(bytes, size) lttng_ust_tracepoint(bench, text, bytes, size)
#define probe_zone_text(zone, bytes, size) probe_message(bytes, size)
#define probe_plot(name, value) lttng_ust_tracepoint(bench, plot, name, value)

#include "cases/message.h"
#include "cases/plot.h"
#include "cases/text.h"
#include "cases/zone.h"

const struct bench_case client_cases[] = {CASE(zone), CASE(text), CASE(message), CASE(plot),
                                          END_OF_CASES};
