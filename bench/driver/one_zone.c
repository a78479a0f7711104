/* The smallest profiled program: it ends a zone, prints the time, and waits for end of input. */
#include <inttypes.h>
#include <stdio.h>

#include "ticks.h"

#include INTERFACE

int main(void)
{
    {
        PROBE_ZONE(zone, "first");
    }
    printf("%" PRIu64 "\n", clock_ns(CLOCK_MONOTONIC));
    fflush(stdout);
    while (getchar() != EOF)
        continue;
    return 0;
}
