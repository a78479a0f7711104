/* An assertion that works both in a Criterion test and in a fuzz target. */
#ifndef TESTS_SUPPORT_REQUIRE_H
#define TESTS_SUPPORT_REQUIRE_H

#include <stdio.h>
#include <stdlib.h>

static inline void require_no_problem(const char *problem, const char *file, int line)
{
    if (problem) {
        fprintf(stderr, "%s:%d: not true: %s\n", file, line, problem);
        abort();
    }
}

#define REQUIRE(condition) require_no_problem((condition) ? NULL : #condition, __FILE__, __LINE__)

/* `broken` is null, or the words of a rule that was broken. */
#define REQUIRE_KEPT(broken) require_no_problem(broken, __FILE__, __LINE__)

#endif
