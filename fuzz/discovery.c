/* The input is a datagram. One that is accepted is encoded again, up to its name's end. */
#include "protocol/discovery.h"
#include "fuzz/target.h"
#include "tests/unit/support/require.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct zc_announcement announcement;
    uint8_t again[ZC_ANNOUNCEMENT_MAX];
    if (!zc_announcement_decode(&announcement, data, size))
        return 0;
    REQUIRE(memchr(announcement.name, 0, sizeof announcement.name));
    size_t encoded = zc_announcement_encode(again, &announcement);
    REQUIRE(encoded <= size && memcmp(again, data, encoded) == 0);
    return 0;
}
