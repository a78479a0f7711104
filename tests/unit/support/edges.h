/* Zone edges must reach a viewer exactly, whichever way they are compressed. */
#ifndef TESTS_SUPPORT_EDGES_H
#define TESTS_SUPPORT_EDGES_H

#include "protocol/names.h"
#include "tests/unit/support/choices.h"
#include "tests/unit/support/trace.h"

/*
 * Whether a viewer gets every edge of a repaired trace that leaves nothing open. It catches up
 * after each `piece` events, so that its answers come between them.
 */
bool viewer_gets_edges(struct zc_names *names, const struct trace *trace, uint32_t protocol,
                       size_t piece);

/* Such a trace: runs of edges whose shapes the choices set, with a little else between them. */
struct trace runs_of_edges(struct choices *choices);

#endif
