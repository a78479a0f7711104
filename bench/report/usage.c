/*
 * Usage: usage OUTPUT COMMAND...
 *
 * Runs a command with its output in a file, and answers with its exit status, its CPU and elapsed
 * microseconds, and its peak RSS in KiB. A child of Python's would start with Python's peak.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static long now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000 + time.tv_nsec / 1000;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        errx(EXIT_FAILURE, "usage: %s OUTPUT COMMAND...", argv[0]);
    long start = now();
    pid_t child = fork();
    if (child == 0) {
        if (freopen(argv[1], "w", stdout))
            execvp(argv[2], argv + 2);
        err(EXIT_FAILURE, "%s", argv[2]);
    }
    int status;
    struct rusage used;
    if (child < 0 || wait4(child, &status, 0, &used) != child)
        err(EXIT_FAILURE, "%s", argv[2]);
    long cpu = (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000000 + used.ru_utime.tv_usec +
               used.ru_stime.tv_usec;
    printf("%d %ld %ld %ld\n", status, cpu, now() - start, used.ru_maxrss);
    return EXIT_SUCCESS;
}
