/* The input is tried as blocks, and as the packed form of some. */
#include "protocol/packing.h"
#include "fuzz/target.h"
#include "protocol/frame.h"
#include "tests/unit/support/require.h"

static uint8_t unpacked[ZC_FRAME_RAW_MAX + ZC_BLOCK_SLACK];

static void require_same_events(struct zc_reader left, struct zc_reader right)
{
    struct zc_event a;
    struct zc_event b;
    while (zc_read_event(&left, &a)) {
        REQUIRE(zc_read_event(&right, &b));
        REQUIRE(a.kind == b.kind && a.time == b.time && a.id == b.id && a.aux == b.aux);
        REQUIRE(a.value == b.value && a.size == b.size);
        REQUIRE(!a.size || memcmp(a.text, b.text, a.size) == 0);
    }
    REQUIRE(left.op == left.ops_end && right.op == right.ops_end);
}

static void require_same_blocks(const uint8_t *blocks, size_t size, size_t unpacked_size)
{
    size_t unpacked_at = 0;
    for (size_t at = 0; at < size;) {
        struct zc_block_header a;
        struct zc_block_header b;
        struct zc_reader left;
        struct zc_reader right;
        at += zc_reader_open(&left, &a, blocks + at, size - at);
        size_t next =
            zc_reader_open(&right, &b, unpacked + unpacked_at, unpacked_size - unpacked_at);
        REQUIRE(next && a.type == b.type && a.number == b.number && a.events == b.events);
        require_same_events(left, right);
        unpacked_at += next;
    }
    REQUIRE(unpacked_at == unpacked_size);
}

/* Whatever is packed comes back as the same events. */
static void try_blocks(const uint8_t *data, size_t size)
{
    uint8_t *packed = malloc(ZC_PACKING_ROOM * size + 1);
    uint8_t *blocks = calloc(1, size + ZC_BLOCK_SLACK);
    REQUIRE(packed && blocks);
    memcpy(blocks, data, size);
    zc_has_long_zones(data, size);
    size_t packed_size = zc_pack(packed, data, size);
    if (packed_size)
        require_same_blocks(blocks, size,
                            zc_unpack(unpacked, ZC_FRAME_RAW_MAX, packed, packed_size));
    free(blocks);
    free(packed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    try_blocks(data, size);

    /* With little room, so that running out of it is tried too. */
    size_t capacity = 2 * size;
    uint8_t *blocks = malloc(capacity);
    REQUIRE(blocks);
    try_blocks(blocks, zc_unpack(blocks, capacity, data, size));
    free(blocks);
    return 0;
}
