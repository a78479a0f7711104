/* Queries about code, files and parameters. inquiry.c and resolver.c say what the bytes mean. */
#include "fuzz/target.h"
#include "tests/unit/support/inquiry.h"
#include "tests/unit/support/resolver.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct zc_names *names;
    if (!names)
        names = names_with_code();
    play_inquiry(&(struct choices){.data = data, .left = size}, names);
    return 0;
}
