/* .cpuprofile files. */
#include "fuzz/importing.h"
#include "fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_import(&zc_cpuprofile_format, data, size);
    return 0;
}
