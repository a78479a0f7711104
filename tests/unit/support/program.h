/* A program that may do anything, in any order, with few enough names that its events collide. */
#ifndef TESTS_SUPPORT_PROGRAM_H
#define TESTS_SUPPORT_PROGRAM_H

#include "protocol/event.h"
#include "tests/unit/support/choices.h"

/* Returns its next event, which uses the sample names. `now` moves on, and the event may lag it. */
struct zc_event any_event(struct choices *choices, uint64_t *now);

/*
 * The same for a program that is little but short zones, which has a way of its own to the wire.
 * The bits of `manner` set how many locations it has, how deep it goes, and how long zones are.
 */
struct zc_event busy_event(struct choices *choices, uint64_t *now, uint8_t manner);

/* Whether a Tracy viewer gets events of this kind as zones or messages of another. */
bool is_drawn_as_another(enum zc_kind kind);

/* Parts of any_event(). This event has no time yet. */
struct zc_event any_resource_event(struct choices *choices);
uint32_t any_stack(struct choices *choices);

#endif
