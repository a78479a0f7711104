#include "tests/unit/repairing.h"
#include "tests/unit/support/memory.h"

#define FRAME(what, name, at) EVENT(FRAME_##what, .id = (name), .time = (at))

TestSuite(repair, .init = set_up, .fini = tear_down);

Test(repair, ends_and_annotations_get_the_location_of_the_innermost_zone)
{
    given(EVENTS(THREAD(1), BEGIN(OUTER, 10), BEGIN(INNER, 20)));
    add(EVENTS(EVENT(ZONE_TEXT, TEXT("a")), END(0, 30), END(0, 40)));
    cr_assert(trace_is(
        &out, EVENTS(EVENT(ZONE_TEXT, .id = INNER, TEXT("a")), END(INNER, 30), END(OUTER, 40))));
    cr_assert_eq(state.repairs, 0);
}

Test(repair, a_stray_end_is_counted_each_time_and_named_once)
{
    given(EVENTS(THREAD(1), BEGIN(OUTER, 10)));
    add(EVENTS(END(INNER, 20), END(INNER, 30), END(MIDDLE, 40), END(OUTER, 50)));
    cr_assert(trace_is(
        &out, EVENTS(NOTICE(STRAY_END, INNER), NOTICE(STRAY_END, MIDDLE), END(OUTER, 50))));
    cr_assert_eq(state.repairs, 3);
}

Test(repair, a_zone_cannot_be_ended_on_another_thread)
{
    given(EVENTS(THREAD(1), BEGIN(OUTER, 10), THREAD(2)));
    add(EVENTS(END(OUTER, 20), THREAD(1), END(OUTER, 30)));
    cr_assert(trace_is(&out, EVENTS(NOTICE(STRAY_END, OUTER), THREAD(1), END(OUTER, 30))));
}

Test(repair, forgotten_zones_end_with_their_parent)
{
    given(EVENTS(THREAD(1), BEGIN(OUTER, 10), BEGIN(MIDDLE, 20), BEGIN(INNER, 30)));
    add(EVENTS(END(OUTER, 40)));
    cr_assert(trace_is(&out, EVENTS(NOTICE(NEVER_ENDED, INNER), END(INNER, 40),
                                    NOTICE(NEVER_ENDED, MIDDLE), END(MIDDLE, 41), END(OUTER, 42))));
}

Test(repair, a_thread_that_exits_leaves_its_fiber_and_ends_its_own_zones)
{
    given(EVENTS(THREAD(1), BEGIN(OUTER, 10), ENTER(NAME_ALPHA, 20), BEGIN(INNER, 30)));
    add(EVENTS(EVENT(THREAD_EXIT, .time = 40), THREAD(2), ENTER(NAME_ALPHA, 50), END(0, 60)));
    cr_assert(trace_is(&out, EVENTS(LEAVE(40), NOTICE(NEVER_ENDED, OUTER), END(OUTER, 41),
                                    EVENT(THREAD_EXIT, .time = 40), THREAD(2),
                                    ENTER(NAME_ALPHA, 50), END(INNER, 60))));
}

Test(repair, only_the_innermost_zone_is_annotated)
{
    given(EVENTS(THREAD(1)));
    add(EVENTS(EVENT(ZONE_COLOR, .aux = 1), BEGIN(OUTER, 10), BEGIN(INNER, 20),
               EVENT(ZONE_NAME, .id = OUTER, TEXT("a"))));
    cr_assert(trace_is(&out, EVENTS(NOTICE(STRAY_ANNOTATION, 0), BEGIN(OUTER, 10), BEGIN(INNER, 20),
                                    NOTICE(STRAY_ANNOTATION, OUTER))));
}

Test(repair, a_zone_that_is_too_deep_becomes_a_sibling)
{
    given(EVENTS(THREAD(1)));
    for (uint64_t depth = 1; depth <= ZC_DEPTH_MAX; depth++)
        given(EVENTS(BEGIN(OUTER, depth)));
    cr_assert_eq(state.repairs, 0);
    add(EVENTS(BEGIN(INNER, 50000)));
    cr_assert(
        trace_is(&out, EVENTS(NOTICE(TOO_DEEP, INNER), END(OUTER, 50000), BEGIN(INNER, 50001))));
}

Test(repair, track_events_without_a_thread_or_location_are_dropped_and_counted)
{
    add(EVENTS(BEGIN(OUTER, 10), EVENT(MESSAGE, .time = 20), LEAVE(30), THREAD(1), BEGIN(0, 40)));
    cr_assert(trace_is(&out, EVENTS(THREAD(1))));
    cr_assert_eq(state.drops, 4);
}

Test(repair, time_rises_along_a_track_and_is_free_between_tracks)
{
    add(EVENTS(THREAD(1), BEGIN(OUTER, 50), EVENT(MESSAGE, .time = 50), END(0, 10), THREAD(2),
               BEGIN(OUTER, 5)));
    cr_assert(trace_is(&out, EVENTS(THREAD(1), BEGIN(OUTER, 50), EVENT(MESSAGE, .time = 51),
                                    END(OUTER, 52), THREAD(2), BEGIN(OUTER, 5))));
    cr_assert_eq(state.repairs, 0);
}

Test(repair, time_never_falls_within_a_plot_or_a_frame_set)
{
    given(EVENTS(EVENT(PLOT_INT, .id = NAME_ALPHA, .time = 50), FRAME(MARK, 0, 60)));
    add(EVENTS(EVENT(PLOT_DOUBLE, .id = NAME_ALPHA, .time = 40), FRAME(MARK, 0, 40),
               FRAME(MARK, NAME_ALPHA, 30)));
    cr_assert(trace_is(&out, EVENTS(EVENT(PLOT_DOUBLE, .id = NAME_ALPHA, .time = 50),
                                    FRAME(MARK, 0, 60), FRAME(MARK, NAME_ALPHA, 30))));
}

Test(repair, a_fiber_is_taken_over_and_the_late_leave_is_no_mistake)
{
    given(EVENTS(THREAD(1), ENTER(NAME_ALPHA, 10), BEGIN(OUTER, 20), THREAD(2)));
    add(EVENTS(ENTER(NAME_ALPHA, 30), END(0, 40), THREAD(1), LEAVE(50)));
    cr_assert(trace_is(&out, EVENTS(THREAD(1), LEAVE(30), THREAD(2), ENTER(NAME_ALPHA, 30),
                                    END(OUTER, 40), THREAD(1))));
    cr_assert_eq(state.repairs, 0);

    trace_free(&out);
    add(EVENTS(LEAVE(60)));
    cr_assert(trace_is(&out, EVENTS(NOTICE(STRAY_LEAVE, 0))));
}

Test(repair, frames_start_and_end_in_turn)
{
    add(EVENTS(FRAME(END, NAME_ALPHA, 10), FRAME(START, NAME_ALPHA, 20),
               FRAME(START, NAME_ALPHA, 30)));
    cr_assert(
        trace_is(&out, EVENTS(NOTICE(STRAY_FRAME_END, NAME_ALPHA), FRAME(START, NAME_ALPHA, 20),
                              NOTICE(FRAME_RESTARTED, NAME_ALPHA), FRAME(END, NAME_ALPHA, 30),
                              FRAME(START, NAME_ALPHA, 30))));
}

Test(repair, a_frame_set_keeps_the_kind_that_came_first)
{
    given(EVENTS(FRAME(MARK, NAME_ALPHA, 10), FRAME(START, NAME_BETA, 10)));
    add(EVENTS(FRAME(START, NAME_ALPHA, 20), FRAME(MARK, NAME_BETA, 20), FRAME(START, 0, 20)));
    cr_assert(trace_is(&out, EVENTS(NOTICE(FRAMES_MIXED, NAME_ALPHA),
                                    NOTICE(FRAMES_MIXED, NAME_BETA), NOTICE(FRAMES_MIXED, 0))));
}

Test(repair, a_frame_that_starts_in_a_pause_is_omitted_whole)
{
    add(EVENTS(EVENT(FRAME_START, .id = NAME_ALPHA, .aux = 1, .time = 10),
               FRAME(END, NAME_ALPHA, 20)));
    cr_assert_eq(out.count, 0);
    cr_assert_eq(state.repairs, 0);
}

Test(repair, what_says_nothing_new_is_left_out)
{
    given(EVENTS(THREAD(1), EVENT(APP_INFO, .id = NAME_ALPHA)));
    add(EVENTS(THREAD(1), EVENT(APP_INFO, .id = NAME_ALPHA), EVENT(APP_INFO, .id = NAME_BETA),
               EVENT(REPAIR, .aux = ZC_FAULTS), EVENT(STRING, .id = 99)));
    cr_assert(trace_is(&out, EVENTS(EVENT(APP_INFO, .id = NAME_BETA))));
}

Test(repair, a_quiet_state_mends_without_a_word)
{
    state.quiet = true;
    given(EVENTS(THREAD(1), BEGIN(OUTER, 10), BEGIN(INNER, 20)));
    add(EVENTS(END(OUTER, 30), LEAVE(40)));
    cr_assert(trace_is(&out, EVENTS(END(INNER, 30), END(OUTER, 31))));
    cr_assert_eq(state.repairs, 0);
}

Test(repair, unwinding_ends_zones_fibers_and_frames)
{
    given(EVENTS(THREAD(1), BEGIN(OUTER, 10), ENTER(NAME_ALPHA, 20), BEGIN(MIDDLE, 30),
                 ENTER(NAME_BETA, 40), BEGIN(INNER, 200), FRAME(START, NAME_ALPHA, 60)));
    zc_repair_unwind(&state, 100);
    cr_assert(
        trace_is(&out, EVENTS(END(INNER, 201), LEAVE(201), END(OUTER, 202), ENTER(NAME_ALPHA, 202),
                              END(MIDDLE, 203), LEAVE(203), FRAME(END, NAME_ALPHA, 100))));
}

Test(repair, events_that_find_no_memory_are_dropped_and_counted)
{
    given(EVENTS(THREAD(1)));
    memory_exhaust();
    add(EVENTS(ENTER(NAME_ALPHA, 10), FRAME(MARK, 0, 20), EVENT(PLOT_INT, .id = NAME_ALPHA),
               EVENT(PLOT_CONFIG, .id = NAME_ALPHA), THREAD(2), BEGIN(OUTER, 30)));
    cr_assert_eq(out.count, 0);
    cr_assert_eq(state.drops, 5);
}
