/* Any events into a log, while viewers of every dialect come, fall behind and go. */
#ifndef TESTS_SUPPORT_SCENARIO_H
#define TESTS_SUPPORT_SCENARIO_H

#include "protocol/names.h"
#include "tests/unit/support/choices.h"

/*
 * Plays what the choices say, with the sample names. Aborts if a viewer is sent anything that it
 * would not accept, if a session does not end in order, or if memory leaks. Returns the number of
 * sessions that ended in order.
 */
size_t play_scenario(struct choices *choices, struct zc_names *names);

#endif
