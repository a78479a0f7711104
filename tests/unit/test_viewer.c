/* The model of the viewer must refuse what the viewer does, or its acceptance would mean nothing.
 */
#include "tests/unit/support/viewer/viewer.h"

#include <criterion/criterion.h>
#include <lz4.h>

/* Records of protocol 76. The fields are small numbers, of one byte and then zeros. */
#define U32(n) n, 0, 0, 0
#define U64(n) U32(n), U32(0)
#define CONTEXT 62, U32(1)
#define BEGIN(delta) 15, U64(delta), U64(1)
#define END(delta) 17, U64(delta)
#define STRING 99, 1, 0, 'x'
#define POINT(name, delta) 45, U64(name), U64(delta), U64(0)
#define FRAME(id, time) id, U64(time), U64(1)

#define ALLOC(delta) 25, U64(delta), U32(1), U64(16), U32(1), 0, 0
#define FREE(delta) 27, U64(delta), U32(1), U64(16)
#define LOCK 75, U32(1), U64(5), U64(1), 0
#define WAIT(thread) 18, U32(thread), U32(1), U64(5)
#define OBTAIN(thread) 19, U32(thread), U32(1), U64(5)
#define GPU 82, U64(5), U64(0), U32(0), U32(0), 0, 0, 1
#define GPU_BEGIN 35, U64(5), U32(1), 1, 0, 0, U64(1)

#define VERDICT(...) verdict((const uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__}))

static const char *verdict(const uint8_t *records, size_t size)
{
    const double nanoseconds_per_tick = 1;
    uint8_t stream[2048] = {[16] = 1};
    uint8_t *block = stream + 1170;
    memcpy(stream, &nanoseconds_per_tick, sizeof nanoseconds_per_tick);
    int packed = LZ4_compress_default((const char *)records, (char *)block + 4, (int)size, 512);
    memcpy(block, &packed, sizeof packed);

    struct viewer *viewer = viewer_new(76);
    viewer_read(viewer, stream, 1170 + 4 + (size_t)packed);
    const char *broken = viewer->broken;
    viewer_free(viewer);
    return broken ? broken : "accepted";
}

Test(viewer, holds_the_client_to_the_structure)
{
    cr_assert_str_eq(VERDICT(CONTEXT, BEGIN(5), STRING, 0, END(5), 60), "accepted");
    cr_assert_str_eq(VERDICT(CONTEXT, 17, 0), "blocks hold whole records");
    cr_assert_str_eq(VERDICT(200), "the model has each record that is sent");
    cr_assert_str_eq(VERDICT(STRING, STRING), "a full slot is not filled");
    cr_assert_str_eq(VERDICT(CONTEXT, BEGIN(5), 0), "an empty slot is not consumed");
    cr_assert_str_eq(VERDICT(104, U64(1), 0, 0), "no answer is unasked or repeated");
    cr_assert_str_eq(VERDICT(POINT(0, 5)), "handles and thread ids are not 0");
    cr_assert_str_eq(VERDICT(FRAME(70, 5), 60), "frame sets are named before the end");
}

Test(viewer, stops_at_mistakes_of_instrumentation)
{
    cr_assert_str_eq(VERDICT(CONTEXT, END(5)), "an end has an open zone");
    cr_assert_str_eq(VERDICT(CONTEXT, STRING, 0), "an annotation has an open zone");
    cr_assert_str_eq(VERDICT(CONTEXT, 59, U64(5), U32(1)), "only a thread in a fiber leaves it");
    cr_assert_str_eq(VERDICT(FRAME(72, 5)), "starts and ends alternate");
    cr_assert_str_eq(VERDICT(FRAME(70, 5), FRAME(71, 6)),
                     "a frame set is continuous or discontinuous, never both");
}

Test(viewer, holds_the_client_to_the_rules_of_memory_locks_and_gpus)
{
    cr_assert_str_eq(VERDICT(ALLOC(5), FREE(1), LOCK, WAIT(1), OBTAIN(1), GPU, GPU_BEGIN),
                     "accepted");
    cr_assert_str_eq(VERDICT(ALLOC(5), ALLOC(5)), "a live address is not allocated");
    cr_assert_str_eq(VERDICT(FREE(5)), "a free is of a live address");
    cr_assert_str_eq(VERDICT(ALLOC(5), FREE(0)), "a free is later than its allocation");
    cr_assert_str_eq(VERDICT(WAIT(1)), "a lock is announced first");
    cr_assert_str_eq(VERDICT(LOCK, WAIT(1), OBTAIN(2)),
                     "an obtain follows a wait by the same thread");
    cr_assert_str_eq(VERDICT(LOCK, 20, U32(1), U64(5)), "a release matches a hold");
    cr_assert_str_eq(VERDICT(GPU_BEGIN), "a GPU context is made first");
    cr_assert_str_eq(VERDICT(GPU, GPU_BEGIN, GPU_BEGIN), "an outstanding GPU query is not used");
}

Test(viewer, holds_the_client_to_the_order_of_time)
{
    cr_assert_str_eq(VERDICT(CONTEXT, BEGIN(5), CONTEXT, END(4)),
                     "the edges of a track are in order of time");
    cr_assert_str_eq(VERDICT(POINT(1, 5), CONTEXT, POINT(1, 4)), "a plot's points are sorted");
    cr_assert_str_eq(VERDICT(FRAME(70, 5), FRAME(70, 4)),
                     "the times of a frame set never decrease");
    cr_assert_str_eq(VERDICT(70, U32(0), 0, 0x80, 0, 0, U64(0)),
                     "times lie in the 39 hours after the origin");
}
