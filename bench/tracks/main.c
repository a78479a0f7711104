/*
 * Plays one job for each line of input:
 *
 *   CASE empty|varied COUNT
 *
 * It answers with the caller's CPU nanoseconds, the whole process's up to the end of a flush, the
 * events that were recorded and those that were dropped. In the varied shape, the place, the values
 * and the order in which 8 overlapping async spans end are random.
 */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zonecast/tracks.h>

#include "driver/ticks.h"
#include "driver/words.h"

enum {
    PLACES = 8,
    SCRIPT = 1 << 16
};

static const char *const names[PLACES] = {"a",      "requests",   "bytes sent", "queue length",
                                          "frames", "cache hits", "open files", "workers"};
static zc_counter counters[PLACES];
static uint32_t scripts[2][SCRIPT];

/* Eight copies of a statement, each with a site of its own. */
#define AT_ANY_PLACE(choice, statement)  \
    switch ((choice) % PLACES) {         \
        PLACE(0, "parse", statement);    \
        PLACE(1, "route", statement);    \
        PLACE(2, "query", statement);    \
        PLACE(3, "render", statement);   \
        PLACE(4, "compress", statement); \
        PLACE(5, "send", statement);     \
        PLACE(6, "log", statement);      \
        PLACE(7, "clean up", statement); \
    }
#define PLACE(number, name, statement) \
    case number: {                     \
        statement(name);               \
    } break

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are statements. */
/* `choice` picks the place, and `value` has up to 5 digits. */
#define DEFINE_CASE(function, before, step, after)                      \
    static void function(const uint32_t *script, uint64_t count)        \
    {                                                                   \
        before;                                                         \
        for (uint64_t i = 0; i < count; i++) {                          \
            const uint32_t choice = script[i % SCRIPT];                 \
            const int64_t value __attribute__((unused)) = choice >> 16; \
            step;                                                       \
        }                                                               \
        after;                                                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
#define DEFINE_LOOP(function, step) DEFINE_CASE(function, (void)0, step, (void)0)

#define ZONE(name) ZC_ZONE(name)
#define NEXT(name) open = ZC_ZONE_NEXT(open, name)
#define NUMBERS(name) \
    ZC_ZONE_IN("on", name, zc_arg_int64("size", value), zc_arg_uint32("shard", choice & 0xff))
#define MIXED(name)                                                  \
    ZC_ZONE_IN("on", name, zc_arg_double("load", (double)value / 7), \
               zc_arg_string("table", names[choice >> 3 & 7]))
#define SPAN(name) *slot = ZC_ASYNC_BEGIN(0, "on", name)
#define NUMBERED(name) *slot = ZC_ASYNC_BEGIN(i + 1, "on", name)
#define OFF(name) \
    ZC_ZONE_IN("off", name, zc_arg_int64("size", value), zc_arg_string("table", names[choice & 7]))

#define REPLACE_SPAN(statement)               \
    zc_async *slot = &spans[choice >> 3 & 7]; \
    ZC_ASYNC_END(*slot);                      \
    AT_ANY_PLACE(choice, statement)

static void end_all(const zc_async spans[8])
{
    for (int i = 0; i < 8; i++)
        ZC_ASYNC_END(spans[i]);
}

/* Adding these makes the same series as plotting the values does. */
static int32_t changes[SCRIPT];

static void prepare_changes(const uint32_t *script)
{
    int32_t totals[PLACES] = {0};
    for (size_t i = 0; i < 2 * (size_t)SCRIPT; i++) {
        uint32_t choice = script[i % SCRIPT];
        changes[i % SCRIPT] = (int32_t)(choice >> 16) - totals[choice % PLACES];
        totals[choice % PLACES] = (int32_t)(choice >> 16);
    }
    for (size_t i = 0; i < PLACES; i++)
        zc_counter_set(counters[i], totals[i]);
}

DEFINE_LOOP(zone, AT_ANY_PLACE(choice, ZONE))
DEFINE_LOOP(numbers, AT_ANY_PLACE(choice, NUMBERS))
DEFINE_LOOP(mixed, AT_ANY_PLACE(choice, MIXED))
DEFINE_CASE(next, zc_zone open = {0}, AT_ANY_PLACE(choice, NEXT), zc_zone_end(open))
DEFINE_CASE(async, zc_async spans[8] = {0}, REPLACE_SPAN(SPAN), end_all(spans))
DEFINE_CASE(numbered, zc_async spans[8] = {0}, REPLACE_SPAN(NUMBERED), end_all(spans))
DEFINE_LOOP(plot, zc_plot_int(names[choice % PLACES], value))
DEFINE_LOOP(set, zc_counter_set(counters[choice % PLACES], value))
DEFINE_LOOP(add, zc_counter_add(counters[choice % PLACES], changes[i % SCRIPT]))
DEFINE_LOOP(off, OFF("off"))

static void play(const char *name, const uint32_t *script, uint64_t count)
{
    static const struct {
        const char *name;
        void (*run)(const uint32_t *script, uint64_t count);
    } cases[] = {{"zone", zone}, {"numbers", numbers}, {"mixed", mixed},
                 {"next", next}, {"async", async},     {"numbered", numbered},
                 {"plot", plot}, {"set", set},         {"add", add},
                 {"off", off}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        if (strcmp(cases[i].name, name) == 0) {
            cases[i].run(script, count);
            return;
        }
    }
    errx(EXIT_FAILURE, "no case is named %s", name);
}

static struct zc_stats flushed_stats(void)
{
    struct zc_stats stats = {.size = sizeof stats};
    zc_flush();
    zc_get_stats(&stats);
    return stats;
}

int main(void)
{
    unsigned short seed[3] = {1, 2, 3};
    for (size_t i = 0; i < SCRIPT; i++) {
        scripts[0][i] = 1000U << 16;
        scripts[1][i] = (uint32_t)jrand48(seed);
    }
    for (size_t i = 0; i < PLACES; i++)
        counters[i] = zc_counter_new(&(struct zc_counter_spec){.name = names[i], .id = 1});
    zc_category_enable("off", false);
    zc_start(NULL);

    for (char line[128], *rest; (rest = fgets(line, sizeof line, stdin));) {
        const char *name = take_word(&rest);
        const uint32_t *script = scripts[strcmp(take_word(&rest), "varied") == 0];
        uint64_t count = take_number(&rest, 1, SIZE_MAX);
        prepare_changes(script);
        struct zc_stats before = flushed_stats();
        uint64_t total = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
        uint64_t caller = clock_ns(CLOCK_THREAD_CPUTIME_ID);
        play(name, script, count);
        caller = clock_ns(CLOCK_THREAD_CPUTIME_ID) - caller;
        struct zc_stats after = flushed_stats();
        total = clock_ns(CLOCK_PROCESS_CPUTIME_ID) - total;
        printf("%" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", caller, total,
               after.events - before.events, after.drops + after.repairs);
        fflush(stdout);
    }
    return EXIT_SUCCESS;
}
