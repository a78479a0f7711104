/* .cpuprofile files. */
#include "fuzz/importing.h"
#include "fuzz/target.h"

/* A few bytes of hit counts can stand for millions of samples, which are all alike. */
static bool drain_a_little(struct zc_importer *importer)
{
    return zc_cpuprofile_format.drain(importer) && importer->composer->capture.log->events < 10000;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct zc_import_format format = zc_cpuprofile_format;
    format.drain = drain_a_little;
    fuzz_import(&format, data, size);
    return 0;
}
