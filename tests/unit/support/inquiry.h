/* A viewer that asks anything about code, files and parameters, of a resolver that takes its time.
 */
#ifndef TESTS_SUPPORT_INQUIRY_H
#define TESTS_SUPPORT_INQUIRY_H

#include "protocol/names.h"
#include "tests/unit/support/choices.h"

/*
 * Plays what the choices say, with names_with_code(). Aborts unless each query gets one answer that
 * the viewer accepts, and nothing leaks. Returns false if the session was cut short.
 */
bool play_inquiry(struct choices *choices, struct zc_names *names);

#endif
