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
#include "words.h"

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
    uint32_t median = job.samples[job.count / 2], tail = job.samples[job.count * 999 / 1000];
    printf("%.0f %.0f\n", median * tick_ns, tail * tick_ns);
    free(job.samples);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        errx(EXIT_FAILURE, "usage: %s THREADS", argv[0]);
    script_generate();
    crew_start((unsigned)take_number(&argv[1], 1, 4096));

    for (char line[128], *rest; (rest = fgets(line, sizeof line, stdin));) {
        bool timed = strcmp(take_word(&rest), "time") == 0;
        bool floor = strcmp(take_word(&rest), "floor") == 0;
        struct job job = {0};
        job.bench_case = find_case(floor ? floor_cases : client_cases, take_word(&rest));
        job.varied = strcmp(take_word(&rest), "varied") == 0;
        job.count = take_number(&rest, 1, SIZE_MAX);
        if (timed)
            time_each(job);
        else
            run(&job);
        fflush(stdout);
    }
    return EXIT_SUCCESS;
}
