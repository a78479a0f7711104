/*
 * A program to be sampled. Its arguments are commands, run in turn: NAME or NAME=NUMBER. Where the
 * number is a time, it is milliseconds of the thread's CPU time, which no load on the machine
 * moves.
 */
#ifndef SAMPLED_H
#define SAMPLED_H

#include <stdint.h>
#include <time.h>

#include <zonecast/sampling.h>

struct step {
    const char *name;
    void (*run)(int number);
};

/* Each table ends with a null name. */
extern const struct step host_steps[];
extern const struct step profile_steps[];
extern const struct step stack_steps[];

#define CHECK(condition) ((condition) ? (void)0 : fail(#condition))
_Noreturn void fail(const char *what);

/* It stays a function of its own, with its own name. */
#ifdef __clang__
#define APART __attribute__((noinline, disable_tail_calls))
#else
#define APART __attribute__((noipa, optimize("no-optimize-sibling-calls")))
#endif

uint64_t cpu_microseconds(void);
void burn(int milliseconds);

/* Spends three quarters of the time in heavy(), and the rest in light(). */
void split(int milliseconds);

#endif
