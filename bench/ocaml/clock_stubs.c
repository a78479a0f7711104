/* The clocks and the floor of workload.ml. */
#include <caml/mlvalues.h>

#include "driver/ticks.h"

value bench_now(value clock)
{
    static const clockid_t clocks[] = {CLOCK_THREAD_CPUTIME_ID, CLOCK_PROCESS_CPUTIME_ID,
                                       CLOCK_MONOTONIC};
    return Val_long(clock_ns(clocks[Int_val(clock)]));
}

value bench_floor(value count)
{
    static volatile uint64_t begin, end;
    for (intnat i = Long_val(count); i > 0; i--) {
        begin = ticks();
        end = ticks();
    }
    (void)begin, (void)end;
    return Val_unit;
}
