/* Repair and checkpoints of memory, locks, GPUs, sections and what lasts. */
#include "protocol/checkpoint.h"
#include "tests/unit/repairing.h"

#define ALLOC(address, at) EVENT(ALLOC, .value = (address), .time = (at))
#define FREE(address, at) EVENT(FREE, .value = (address), .time = (at))
#define LOCK(what, at) EVENT(LOCK_##what, .id = OUTER, .value = 3, .time = (at))
#define GPU_BEGIN(query, at) EVENT(GPU_BEGIN, .id = OUTER, .value = (query), .time = (at))
#define GPU_END(query, at) EVENT(GPU_END, .value = (query), .time = (at))
#define GPU_TIME(query, ticks) EVENT(GPU_TIME, .id = (query), .value = (ticks))
#define SECTION(what, number, at) EVENT(SECTION_##what, .value = (number), .time = (at))

TestSuite(resources, .init = set_up, .fini = tear_down);

Test(resources, time_rises_strictly_in_a_pool_across_threads)
{
    given(EVENTS(THREAD(1), ALLOC(16, 50), THREAD(2)));
    add(EVENTS(FREE(16, 40), ALLOC(16, 51),
               EVENT(ALLOC, .id = NAME_ALPHA, .value = 16, .time = 9)));
    cr_assert(trace_is(&out, EVENTS(FREE(16, 51), ALLOC(16, 52),
                                    EVENT(ALLOC, .id = NAME_ALPHA, .value = 16, .time = 9))));
    cr_assert_eq(state.repairs, 0);
}

Test(resources, a_double_allocation_frees_first_and_a_stray_free_is_left_out)
{
    given(EVENTS(THREAD(1), ALLOC(16, 10)));
    add(EVENTS(ALLOC(16, 20), FREE(32, 30), FREE(48, 40)));
    cr_assert(trace_is(&out, EVENTS(NOTICE(ALLOCATED_TWICE, 0), FREE(16, 20), ALLOC(16, 21),
                                    NOTICE(STRAY_FREE, 0))));
    cr_assert_eq(state.repairs, 3);
}

Test(resources, the_late_free_of_a_realloc_is_no_mistake)
{
    given(EVENTS(THREAD(1), ALLOC(16, 10), THREAD(2)));
    add(EVENTS(ALLOC(16, 20), THREAD(1), FREE(16, 30), THREAD(2), FREE(16, 40)));
    zc_repair_expire(&state, 50, true);
    cr_assert(
        trace_is(&out, EVENTS(FREE(16, 20), ALLOC(16, 21), THREAD(1), THREAD(2), FREE(16, 40))));
    cr_assert_eq(state.repairs, 0);
}

Test(resources, a_late_free_that_never_comes_is_a_mistake_after_all)
{
    given(EVENTS(THREAD(1), ALLOC(16, 10), THREAD(2), ALLOC(16, 20)));
    zc_repair_expire(&state, 30, false);
    cr_assert_eq(out.count, 0);
    zc_repair_expire(&state, HOUR, false);
    cr_assert(trace_is(&out, EVENTS(NOTICE(ALLOCATED_TWICE, 0))));
}

/* A free by thread 2, of an address that thread 1 is about to allocate. */
static void given_an_early_free(void)
{
    given(EVENTS(THREAD(1), ALLOC(32, 10), THREAD(2)));
    add(EVENTS(FREE(16, 1000)));
    cr_assert_eq(out.count, 0);
}

Test(resources, a_free_stamped_just_before_its_allocation_waits_for_it)
{
    given_an_early_free();
    add(EVENTS(THREAD(1), ALLOC(16, 100999), ALLOC(16, 200000)));
    zc_repair_expire(&state, HOUR, true);
    cr_assert(trace_is(&out, EVENTS(THREAD(1), ALLOC(16, 100999), THREAD(2), FREE(16, 101000),
                                    THREAD(1), ALLOC(16, 200000))));
    cr_assert_eq(state.repairs, 0);
}

Test(resources, a_free_100_us_before_an_allocation_is_stray)
{
    given_an_early_free();
    add(EVENTS(THREAD(1), ALLOC(16, 101000)));
    zc_repair_expire(&state, HOUR, true);
    cr_assert(trace_is(&out, EVENTS(THREAD(1), ALLOC(16, 101000), NOTICE(STRAY_FREE, 0))));
}

Test(resources, a_free_before_an_allocation_on_its_own_thread_is_stray)
{
    given_an_early_free();
    add(EVENTS(ALLOC(16, 1001), FREE(16, 1002)));
    zc_repair_expire(&state, HOUR, true);
    cr_assert(trace_is(&out, EVENTS(ALLOC(16, 1001), FREE(16, 1002), NOTICE(STRAY_FREE, 0))));
}

Test(resources, a_free_does_not_wait_for_an_allocation_in_another_pool)
{
    const struct zc_event other = EVENT(ALLOC, .id = NAME_ALPHA, .value = 16, .time = 1001);
    given_an_early_free();
    add(EVENTS(THREAD(1), other));
    zc_repair_expire(&state, HOUR, true);
    cr_assert(trace_is(&out, EVENTS(THREAD(1), other, NOTICE(STRAY_FREE, 0))));
}

Test(resources, after_a_pause_a_free_does_not_wait_for_its_allocation)
{
    state.incomplete = true;
    given_an_early_free();
    add(EVENTS(THREAD(1), ALLOC(16, 1001), FREE(16, 1002)));
    zc_repair_expire(&state, HOUR, true);
    cr_assert(trace_is(&out, EVENTS(THREAD(1), ALLOC(16, 1001), FREE(16, 1002))));
    cr_assert_eq(state.repairs, 0);
}

Test(resources, a_discard_can_be_spelled_out)
{
    state.spells_out_discards = true;
    given(EVENTS(THREAD(1), ALLOC(16, 10), ALLOC(32, 20), FREE(16, 30)));
    add(EVENTS(EVENT(DISCARD, .time = 40), ALLOC(32, 50)));
    cr_assert(trace_is(&out, EVENTS(FREE(32, 40), ALLOC(32, 50))));
}

Test(resources, an_obtain_implies_the_release_that_is_reported_late)
{
    given(EVENTS(THREAD(1), LOCK(OBTAIN, 10), THREAD(2)));
    add(EVENTS(LOCK(OBTAIN, 20), THREAD(1), LOCK(RELEASE, 30), THREAD(2), LOCK(RELEASE, 40)));
    cr_assert(trace_is(&out, EVENTS(LOCK(RELEASE, 20), LOCK(OBTAIN, 20), THREAD(1), THREAD(2),
                                    LOCK(RELEASE, 40))));
    cr_assert_eq(state.repairs, 0);
}

Test(resources, a_writer_releases_readers_on_their_own_threads)
{
    given(EVENTS(THREAD(1), LOCK(OBTAIN_SHARED, 10), THREAD(2)));
    add(EVENTS(LOCK(OBTAIN, 20), THREAD(1), LOCK(RELEASE_SHARED, 30)));
    cr_assert(trace_is(
        &out, EVENTS(THREAD(1), LOCK(RELEASE_SHARED, 20), THREAD(2), LOCK(OBTAIN, 20), THREAD(1))));
    cr_assert_eq(state.repairs, 0);
}

Test(resources, nested_shared_holds_are_one_and_a_further_release_is_stray)
{
    given(EVENTS(THREAD(1), LOCK(OBTAIN_SHARED, 10)));
    add(EVENTS(LOCK(WAIT_SHARED, 20), LOCK(OBTAIN_SHARED, 30), LOCK(RELEASE_SHARED, 40),
               LOCK(RELEASE_SHARED, 50), LOCK(RELEASE_SHARED, 60)));
    cr_assert(trace_is(&out, EVENTS(LOCK(RELEASE_SHARED, 50), NOTICE(STRAY_RELEASE, OUTER))));
}

Test(resources, destroying_a_held_lock_releases_it)
{
    given(EVENTS(THREAD(1), LOCK(OBTAIN, 10)));
    add(EVENTS(LOCK(DESTROY, 20)));
    cr_assert(trace_is(&out, EVENTS(LOCK(RELEASE, 20), LOCK(DESTROY, 20))));
}

Test(resources, a_gpu_is_made_once_and_first_and_its_ends_have_begins)
{
    given(EVENTS(THREAD(1)));
    add(EVENTS(GPU_BEGIN(1, 10), EVENT(GPU_NEW), EVENT(GPU_NEW), GPU_END(2, 20), GPU_TIME(2, 5)));
    cr_assert(trace_is(&out, EVENTS(NOTICE(GPU_UNKNOWN, 0), EVENT(GPU_NEW),
                                    NOTICE(GPU_MADE_TWICE, 0), NOTICE(GPU_STRAY_END, 0))));
}

Test(resources, a_query_used_again_first_gets_the_latest_timestamp)
{
    given(EVENTS(THREAD(1), EVENT(GPU_NEW), GPU_BEGIN(1, 10), GPU_END(2, 20), GPU_TIME(1, 500)));
    add(EVENTS(GPU_BEGIN(2, 30)));
    cr_assert(
        trace_is(&out, EVENTS(NOTICE(GPU_QUERY_REUSED, 0), GPU_TIME(2, 500), GPU_BEGIN(2, 30))));
}

Test(resources, a_section_ends_once_and_not_before_it_begins)
{
    given(EVENTS(SECTION(BEGIN, 1, 20)));
    add(EVENTS(SECTION(END, 1, 10), SECTION(END, 1, 30)));
    cr_assert(trace_is(&out, EVENTS(SECTION(END, 1, 20), NOTICE(STRAY_SECTION_END, 0))));
}

Test(resources, an_end_is_no_mistake_if_its_beginning_may_have_been_missed)
{
    state.incomplete = true;
    given(EVENTS(THREAD(1), EVENT(GPU_NEW)));
    add(EVENTS(FREE(16, 10), LOCK(RELEASE, 20), GPU_END(1, 30), SECTION(END, 1, 40)));
    cr_assert(out.count == 0 && state.repairs == 0);
}

Test(resources, app_infos_are_listed_once_each_and_in_order)
{
    given(EVENTS(EVENT(APP_INFO, .id = NAME_BETA), EVENT(PARAMETER, .id = 1), EVENT(APP_INFO),
                 EVENT(APP_INFO, .id = NAME_ALPHA), EVENT(APP_INFO, .id = NAME_BETA)));
    size_t place = 0;
    cr_assert_eq(zc_state_next_app_info(&state, &place), NAME_BETA);
    cr_assert_eq(zc_state_next_app_info(&state, &place), NAME_ALPHA);
    cr_assert_eq(zc_state_next_app_info(&state, &place), 0);
}

static bool holds(const struct trace *trace, struct zc_event wanted)
{
    for (size_t i = 0; i < trace->count; i++) {
        const struct zc_event *event = &trace->events[i];
        if (event->kind == wanted.kind && event->id == wanted.id && event->aux == wanted.aux &&
            event->value == wanted.value)
            return true;
    }
    return false;
}

Test(resources, a_checkpoint_has_holds_gpus_open_sections_and_the_latest_of_what_lasts)
{
    given(EVENTS(THREAD(1), ALLOC(16, 10), LOCK(OBTAIN, 10), LOCK(OBTAIN, 11), THREAD(2),
                 LOCK(WAIT, 12), EVENT(GPU_NEW, .value = 100), EVENT(GPU_SYNC, .value = 200),
                 GPU_BEGIN(1, 20), SECTION(BEGIN, 1, 30), SECTION(BEGIN, 2, 31),
                 SECTION(END, 1, 32), EVENT(PARAMETER, .value = 1), EVENT(PARAMETER, .value = 2)));
    zc_checkpoint_write(&state, 100, trace_sink(&out));

    cr_assert(trace_count(&out, ZC_EV_LOCK_OBTAIN) == 2 && holds(&out, LOCK(WAIT, 0)));
    cr_assert(holds(&out, EVENT(GPU_NEW, .value = 200)));
    cr_assert(holds(&out, SECTION(BEGIN, 2, 0)) && !holds(&out, SECTION(BEGIN, 1, 0)));
    cr_assert(holds(&out, EVENT(PARAMETER, .value = 2)) && trace_count(&out, ZC_EV_PARAMETER) == 1);
    cr_assert_eq(trace_count(&out, ZC_EV_ALLOC) + trace_count(&out, ZC_EV_GPU_BEGIN), 0);
}
