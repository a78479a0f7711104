/* For tests of repair: a state, and what comes out of it. */
#ifndef TESTS_UNIT_REPAIRING_H
#define TESTS_UNIT_REPAIRING_H

#include "protocol/repair.h"
#include "tests/unit/support/capture.h"
#include "tests/unit/support/trace.h"

#include <criterion/criterion.h>

#define NOTICE(fault, about) EVENT(REPAIR, .aux = ZC_FAULT_##fault, .id = (about))

static struct trace out;
static struct zc_state state;

static inline void set_up(void)
{
    state.implied = trace_sink(&out);
}

static inline void tear_down(void)
{
    zc_state_clear(&state);
    trace_free(&out);
}

static inline void add(const struct zc_event *events, size_t count)
{
    for (size_t i = 0; i < count; i++)
        zc_repair_imply(&state, events[i]);
}

/* Adds events, and forgets what has come out so far. */
static inline void given(const struct zc_event *events, size_t count)
{
    add(events, count);
    trace_free(&out);
}

#endif
