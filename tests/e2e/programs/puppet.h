/*
 * The puppet is a profiled program that does what a test tells it to. Each line of its input is a
 * command and its arguments, separated by tabs. It answers each with one line, and exits at the end
 * of its input.
 */
#ifndef PUPPET_H
#define PUPPET_H

#include <stddef.h>
#include <stdint.h>

#include <zonecast/zonecast.h>

struct command {
    const char *name;
    void (*run)(char **args); /* A null pointer follows the last argument. */
};

/* Each table ends with a null name. */
extern const struct command api_commands[];
extern const struct command event_commands[];
extern const struct command extra_commands[];
extern const struct command gpu_commands[];
extern const struct command life_commands[];
extern const struct command load_commands[];
extern const struct command lock_commands[];
extern const struct command memory_commands[];
extern const struct command mistake_commands[];
extern const struct command mutex_commands[];
extern const struct command stress_commands[];

/* In host/. */
extern const struct command crash_commands[];
extern const struct command process_commands[];
extern const struct command race_commands[];
extern const struct command signal_commands[];
extern const struct command thread_commands[];

/* Runs the command words[0]. It is a failure if that changes errno. */
void run_command(char **words);

/* An argument, in C's notation. A negative one wraps. */
uint64_t number(const char *word);

/* A pointer that is only reported, never followed. */
const void *address(uint64_t value);

/* Adds a number to the answer. */
void reply(int64_t value);

/* Runs `body` on `count` new threads, which get their index, and waits for them. */
void run_threads(int count, void (*body)(int index, void *context), void *context);

_Noreturn void die(const char *why, const char *detail);

#endif
