/* Late starts, gaps, and the limits of Tracy's viewers. */
#include "tests/unit/watch.h"

static struct zc_capture *capture;
static struct peer *peer;

static void tear_down(void)
{
    peer_free(peer);
    capture_free(capture);
}

TestSuite(fit, .fini = tear_down);

Test(fit, a_late_viewer_gets_what_is_open_and_is_told_what_it_missed)
{
    capture = capture_new(NULL, 0, 0);
    capture_add(capture, EVENTS(EVENT(FRAME_MARK, .time = START + 5), THREAD(1),
                                ENTER(NAME_ALPHA, START + 10), BEGIN(OUTER, START + 20)));
    zc_log_set_time(capture->log, START + 100);
    peer = watch(capture, 76);
    capture_add(capture, EVENTS(END(OUTER, START + 110), LEAVE(START + 120),
                                EVENT(FRAME_MARK, .time = START + 90)));
    peer_finish(peer);
    cr_assert(peer->viewer->on_demand && peer->viewer->frames_before == 1);
    ASSERT_SHOWN(peer, "zonecast: 3 earlier events were discarded");
    ASSERT_SHOWN(peer, "19 enter 16 of group 0\n20 begin 8\n");
    ASSERT_SHOWN(peer, "110 end\n120 leave\n100 mark default frame\n");
}

Test(fit, zones_are_ended_before_a_gap_and_begun_again_after_it)
{
    capture = capture_new(NULL, MIB, 0);
    peer = watch(capture, 82);
    capture_add(capture, EVENTS(THREAD(1), BEGIN(OUTER, START + 10), BEGIN(INNER, START + 20)));
    peer_catch_up(peer);
    capture_add(capture, EVENTS(END(INNER, START + 30), BEGIN(MIDDLE, START + 40)));
    capture_flood(capture, 40 * MIB);
    peer_finish(peer);
    ASSERT_SHOWN(peer, "21 end\n22 end\n");
    ASSERT_SHOWN(peer, "events are missing in a gap that ends here");
    ASSERT_SHOWN(peer, " begin 9\n");
    cr_assert_eq(peer->viewer->zones, 4);
}

Test(fit, a_session_ends_in_order_after_39_hours)
{
    capture = capture_new(NULL, 64 * MIB, 0);
    peer = watch(capture, 76);
    capture_add(capture, EVENTS(THREAD(1), BEGIN(OUTER, START + 1)));
    for (uint64_t now = START + HOUR; now < START + 42 * HOUR; now += HOUR) {
        cr_assert_eq(peer->viewer->left, now > START + 39 * HOUR);
        capture_add(capture, EVENTS(BEGIN(INNER, now), END(INNER, now + 10)));
        zc_log_set_time(capture->log, now + 10);
        peer_catch_up(peer);
    }
    cr_assert_eq(peer->viewer->zones, 1 + 39);
    ASSERT_SHOWN(peer, "terminate\n");
}

Test(fit, the_viewer_of_an_old_program_has_hours_ahead_of_it)
{
    capture = capture_new(NULL, 64 * MIB, 0);
    capture_add(capture, EVENTS(THREAD(1), BEGIN(OUTER, START + 1)));
    uint64_t now = START;
    while (now < START + 100 * HOUR)
        zc_log_set_time(capture->log, now += HOUR / 2);
    peer = watch(capture, 82);
    capture_add(capture, EVENTS(EVENT(MESSAGE, .time = now + 12 * HOUR, TEXT("still here"))));
    peer_finish(peer);
    ASSERT_SHOWN(peer, "still here");
    cr_assert_eq(peer->viewer->zones, 1);
}

Test(fit, threads_and_fibers_past_the_limit_share_a_track)
{
    const uint32_t threads = 66000;
    const uint32_t fibers = 100;
    capture = capture_new(NULL, 64 * MIB, 0);
    for (uint32_t i = 1; i <= threads; i++) {
        /* Later threads are read later, but ran at the same time. */
        const struct zc_event life[] = {THREAD(i), BEGIN(OUTER, START + 10), END(OUTER, START + 20),
                                        EVENT(THREAD_EXIT, .time = START + 30)};
        for (size_t j = 0; j < ZC_COUNT(life); j++)
            zc_log_add(capture->log, life[j]);
    }
    for (uint32_t i = 0; i < fibers; i++)
        capture_add(capture, EVENTS(THREAD(1), ENTER(NAME_FREE + i, START + 40),
                                    BEGIN(INNER, START + 50), LEAVE(START + 60)));
    peer = watch(capture, 76);
    peer_finish(peer);
    cr_assert_eq(peer->viewer->zones, threads + fibers);
    cr_assert_geq(peer->viewer->threads.count, 65000);
    cr_assert_eq(peer->viewer->fibers.count, 1);
    ASSERT_SHOWN(peer, "thread 2147483647 is \"(too many threads and fibers)\"\n");
}

Test(fit, a_thread_id_that_comes_again_keeps_its_track_in_order)
{
    capture = capture_new(NULL, MIB, 0);
    capture_add(capture, EVENTS(THREAD(1), BEGIN(OUTER, START + 10), END(OUTER, START + 50),
                                EVENT(THREAD_EXIT, .time = START + 60), THREAD(1),
                                BEGIN(INNER, START + 40), END(INNER, START + 70)));
    peer = watch(capture, 76);
    ASSERT_SHOWN(peer, "50 end\n51 begin 10\n70 end\n");
}

Test(fit, sections_past_the_last_lane_are_left_out)
{
    capture = capture_new(NULL, 64 * MIB, 0);
    for (uint64_t number = 1; number <= 1100; number++)
        capture_add(capture, EVENTS(EVENT(SECTION_BEGIN, .id = NAME_ALPHA, .value = number,
                                          .time = START + number)));
    peer = watch(capture, 76);
    peer_finish(peer);
    cr_assert_eq(peer->viewer->zones, 1024);
}

Test(fit, every_location_that_can_be_defined_reaches_the_viewer)
{
    capture = capture_new(NULL, 64 * MIB, 0);
    zc_log_add(capture->log, THREAD(1));
    for (uint32_t id = 1; id < ZC_LOCATIONS_MAX; id++) {
        struct zc_location location = {NAME_ALPHA, NAME_BETA, NAME_FILE, id, 0x112233, 0};
        zc_names_define_location(capture->names, id, &location);
        zc_log_add(capture->log, BEGIN(id, START + 2 * id));
        zc_log_add(capture->log, END(id, START + 2 * id + 1));
    }
    peer = watch(capture, 82);
    peer_finish(peer);
    cr_assert_eq(peer->viewer->zones, ZC_LOCATIONS_MAX - 1);
    ASSERT_SHOWN(peer, "location 32765 is 16 in 17 at 19:32765 #112233\n");
    ASSERT_SHOWN(peer, "begin \"alpha\" in beta at main.c:32766 #112233\n");
}
