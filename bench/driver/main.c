/*
 * Usage: PROGRAM THREADS
 *
 * Plays one job for each line of input, and answers with a line of nanoseconds.
 *
 *   run|time client|floor CASE empty|varied COUNT
 *
 * `run` answers with the threads' CPU time, the time that passed, and what the process's CPU clock
 * read at the start. `time` times each operation, and answers with the median and the p99.9.
 */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "crew.h"
#include "ticks.h"

static const struct bench_case *find_case(const struct bench_case *cases, const char *name)
{
    for (; cases->name; cases++) {
        if (strcmp(cases->name, name) == 0)
            return cases;
    }
    errx(EXIT_FAILURE, "no case is named %s", name);
}

static void run(const struct job *job)
{
    uint64_t process_start = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    uint64_t start = clock_ns(CLOCK_MONOTONIC);
    uint64_t caller = crew_run(job);
    uint64_t elapsed = clock_ns(CLOCK_MONOTONIC) - start;
    printf("%" PRIu64 " %" PRIu64 " %" PRIu64 "\n", caller, elapsed, process_start);
}

static int compare_samples(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static void time_each(struct job job)
{
    job.samples = calloc(job.count, sizeof *job.samples);
    if (!job.samples)
        err(EXIT_FAILURE, "samples");

    uint64_t start_ns = clock_ns(CLOCK_MONOTONIC), start_ticks = ticks();
    crew_run(&job);
    double elapsed_ns = (double)(clock_ns(CLOCK_MONOTONIC) - start_ns);
    double tick_ns = elapsed_ns / (double)(ticks() - start_ticks);

    qsort(job.samples, job.count, sizeof *job.samples, compare_samples);
    printf("%.0f %.0f\n", job.samples[job.count / 2] * tick_ns,
           job.samples[job.count * 999 / 1000] * tick_ns);
    free(job.samples);
}

int main(int argc, char **argv)
{
    if (argc != 2 || atoi(argv[1]) < 1)
        errx(EXIT_FAILURE, "usage: %s THREADS", argv[0]);
    script_generate();
    crew_start((unsigned)atoi(argv[1]));

    char verb[8], side[8], name[32], shape[8];
    size_t count;
    while (scanf("%7s %7s %31s %7s %zu", verb, side, name, shape, &count) == 5 && count) {
        const struct job job = {
            .bench_case = find_case(strcmp(side, "floor") == 0 ? floor_cases : client_cases, name),
            .varied = strcmp(shape, "varied") == 0,
            .count = count,
        };
        if (strcmp(verb, "time") == 0)
            time_each(job);
        else
            run(&job);
        fflush(stdout);
    }
    return EXIT_SUCCESS;
}
