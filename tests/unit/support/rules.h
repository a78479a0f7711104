/* The rules of protocol/repair.h, as a checker that knows nothing of how repair keeps them. */
#ifndef TESTS_SUPPORT_RULES_H
#define TESTS_SUPPORT_RULES_H

#include "protocol/event.h"
#include "tests/unit/support/containers.h"

/* All zeros is before the first event. */
struct rules {
    uint32_t thread;
    struct table threads;
    struct table fibers;
    struct table plots;
    struct table frame_sets;
    struct table pools;
    struct table locks;
    struct table gpus;
    struct table sections;
    struct table counters;
    struct table spans;
    size_t open;  /* Zones, fiber runs, frames, holds, sections and async spans. */
    bool has_gap; /* So an address may be freed whose allocation was missed. */
};

/* Takes the next event and returns null; or returns the rule that it breaks, and ignores it. */
const char *rules_take(struct rules *rules, const struct zc_event *event);

/* A sink that aborts at the first broken rule. */
struct zc_sink rules_sink(struct rules *rules);

void rules_free(struct rules *rules);

/* The parts of those in resource_rules.c. */
const char *rules_take_resource(struct rules *rules, const struct zc_event *event);
void rules_free_resources(struct rules *rules);

#endif
