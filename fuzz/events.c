/* Any events into the log, and from there to viewers. scenario.c says what the bytes mean. */
#include "fuzz/target.h"
#include "tests/unit/support/capture.h"
#include "tests/unit/support/scenario.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct zc_names *names;
    if (!names)
        names = sample_names();
    play_scenario(&(struct choices){.data = data, .left = size}, names);
    return 0;
}
