/* A resolver that answers when it is told to, with whatever the choices say. */
#ifndef TESTS_SUPPORT_RESOLVER_H
#define TESTS_SUPPORT_RESOLVER_H

#include "tests/unit/support/capture.h"
#include "tests/unit/support/choices.h"

/* The one module. The sample stack lies in it. */
enum {
    MODULE_START = 0x400000,
    MODULE_END = 0x500000
};

/* What names_with_code() has beyond the sample names. */
enum {
    NAME_TEXT_FRAME = NAME_FREE,
    NAME_MIXED_STACK, /* That frame, one in the module, one outside, and a text that is no frame. */
    NAME_TAGGED_STACK,
    NAME_MODULE
};

#define RESOLVED_FILE "/project/source/resolved.c"

struct zc_names *names_with_code(void);

/* There is one at a time. It aborts if it is asked for a file or for code that it never named. */
const struct zc_resolver *resolver_start(void);
void resolver_refuse(bool refuses);

/* Answers some of the errand that it holds. Returns false if there is none. */
bool resolver_answer(struct choices *choices);

#endif
