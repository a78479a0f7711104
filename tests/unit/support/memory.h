/* The functions of protocol/memory.h, made to fail on request and to check each free's size. */
#ifndef TESTS_SUPPORT_MEMORY_H
#define TESTS_SUPPORT_MEMORY_H

#include <stddef.h>

/* The next `grants` allocations succeed, then `refusals` fail, and then all succeed again. */
struct shortage {
    size_t grants;
    size_t refusals;
};

/* Returns what was left of the previous shortage. */
struct shortage memory_plan(struct shortage shortage);

void memory_exhaust(void);
void memory_restore(void);

size_t memory_in_use(void);

#endif
