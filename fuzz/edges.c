/* The direct LZ4 encoder, against liblz4's decoder. support/edges.c says what the bytes mean. */
#include "tests/unit/support/edges.h"
#include "fuzz/target.h"
#include "tests/unit/support/capture.h"
#include "tests/unit/support/require.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const uint32_t protocols[] = {76, 82, 69, 74};
    static const size_t pieces[] = {100000, 5000, 300};
    static struct zc_names *names;
    if (!names)
        names = sample_names();
    struct choices choices = {.data = data, .left = size};
    uint32_t protocol = CHOOSE_FROM(&choices, protocols);
    size_t piece = CHOOSE_FROM(&choices, pieces);
    struct trace trace = runs_of_edges(&choices);
    REQUIRE(viewer_gets_edges(names, &trace, protocol, piece));
    trace_free(&trace);
    return 0;
}
