/* The count of distinct texts that a Tracy viewer has been sent. */
#include "protocol/tracy/tracy.h"
#include "tests/unit/support/memory.h"
#include "tests/unit/watch.h"

static struct zc_texts texts;

static void tear_down(void)
{
    zc_texts_free(&texts);
    cr_assert_eq(memory_in_use(), 0);
}

TestSuite(texts, .fini = tear_down);

/* Returns how many new texts the event was taken for. */
static uint32_t admit(struct zc_event event)
{
    uint32_t before = texts.count;
    cr_assert(zc_texts_admit(&texts, &event));
    return texts.count - before;
}

Test(texts, at_first_each_counts_and_no_memory_is_needed)
{
    texts.count = ZC_TEXTS_UNCHECKED - 2;
    cr_assert_eq(admit(EVENT(MESSAGE, TEXT("same"))), 1);
    cr_assert_eq(admit(EVENT(MESSAGE, TEXT("same"))), 1);
    cr_assert_eq(memory_in_use(), 0);
}

/* What that many different texts and as many values add to the count. */
static uint32_t admit_many(uint64_t count)
{
    uint32_t before = texts.count;
    for (uint64_t i = 0; i < count; i++) {
        const uint64_t text[] = {i, 1};
        zc_texts_admit(&texts, &EVENT(MESSAGE, .text = (const char *)text, .size = sizeof text));
        zc_texts_admit(&texts, &EVENT(ZONE_VALUE, .value = i));
    }
    return texts.count - before;
}

Test(texts, later_only_new_texts_and_values_count)
{
    texts.count = ZC_TEXTS_UNCHECKED;
    uint32_t added = admit_many(1000000);
    cr_assert(added > 1900000 && added < 2100000);
    cr_assert_eq(admit_many(1000000), 0);
}

Test(texts, without_memory_repeats_count_too)
{
    texts.count = ZC_TEXTS_UNCHECKED;
    memory_exhaust();
    uint32_t added = admit_many(100000);
    cr_assert_gt(added, 0);
    cr_assert_eq(admit_many(100000), added);
}

Test(texts, a_viewer_that_is_full_is_told_so_in_place_of_each)
{
    struct zc_capture *capture = capture_new(NULL, MIB, 0);
    struct peer *peer = watch(capture, 76);
    ((struct zc_tracy *)peer->session.speaker)->texts.count = ZC_TEXTS_MAX;
    capture_add(capture, EVENTS(THREAD(1), BEGIN(OUTER, START + 1), EVENT(ZONE_VALUE, .value = 7),
                                EVENT(ZONE_COLOR, .aux = 0x112233),
                                EVENT(MESSAGE, .id = 2, .time = START + 2, TEXT("one more"))));
    peer_finish(peer);
    ASSERT_SHOWN(peer, "text \"zonecast: this viewer has room for no more texts\"\n"
                       "color #112233\n"
                       "2 message 20 #000000 \"zonecast: this viewer has room for no more texts\"");
    peer_free(peer);
    capture_free(capture);
}
