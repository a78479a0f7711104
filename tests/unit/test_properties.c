/* What holds for any program. Each seed makes a different one. */
#include "tests/unit/support/capture.h"
#include "tests/unit/support/memory.h"
#include "tests/unit/support/peer.h"
#include "tests/unit/support/program.h"
#include "tests/unit/support/scenario.h"

#include <criterion/criterion.h>

Test(properties, any_sequence_comes_out_of_repair_keeping_the_rules)
{
    for (uint64_t seed = 0; seed < 200; seed++) {
        struct choices choices = choices_from_seed(seed, 3000);
        struct rules rules = {0};
        struct zc_state state = {.implied = rules_sink(&rules)};
        uint64_t now = START;
        memory_plan((struct shortage){.grants = seed % 50, .refusals = seed % 4});
        while (choices.left)
            zc_repair_imply(&state, any_event(&choices, &now));

        memory_restore();
        zc_repair_unwind(&state, seed % 2 ? now : 0);
        cr_assert_eq(rules.open, 0, "seed %d", (int)seed);
        zc_state_clear(&state);
        cr_assert_eq(memory_in_use(), 0);
        rules_free(&rules);
    }
}

/* Those of a program's events that the rules accept, less those that would say nothing new. */
static struct trace valid_sequence(uint64_t seed, size_t length)
{
    struct choices choices = choices_from_seed(seed, SIZE_MAX);
    struct rules rules = {0};
    struct trace trace = {0};
    uint64_t now = START + HOUR;
    while (trace.count < length) {
        struct zc_event event = any_event(&choices, &now);
        bool may_repeat = event.kind == ZC_EV_APP_INFO || event.kind == ZC_EV_REPAIR ||
                          event.kind == ZC_EV_LOCK_WAIT || event.kind == ZC_EV_LOCK_WAIT_SHARED ||
                          (event.kind >= ZC_EV_SECTION_CATEGORY && event.kind <= ZC_EV_CPU) ||
                          (event.kind == ZC_EV_THREAD && event.id == rules.thread);
        if (!may_repeat && !rules_take(&rules, &event))
            trace_add(&trace, &event);
    }
    rules_free(&rules);
    return trace;
}

Test(properties, a_valid_sequence_passes_repair_unchanged)
{
    for (uint64_t seed = 0; seed < 100; seed++) {
        struct trace in = valid_sequence(seed, 500);
        struct trace out = {0};
        struct zc_state state = {.implied = trace_sink(&out)};
        for (size_t i = 0; i < in.count; i++)
            zc_repair_imply(&state, in.events[i]);
        cr_assert(trace_is(&out, in.events, in.count), "seed %d", (int)seed);
        zc_state_clear(&state);
        trace_free(&in);
        trace_free(&out);
    }
}

Test(properties, a_native_session_gives_back_the_same_events)
{
    struct trace in = valid_sequence(1, 40000);
    struct zc_capture *capture = capture_new(NULL, 64 * MIB, 0);
    struct peer *live = peer_new(capture, ZC_PROTOCOL_NATIVE);
    for (size_t i = 0; i < in.count; i += 100) {
        capture_add(capture, in.events + i, 100);
        peer_step(live, SIZE_MAX, 777);
    }
    struct peer *late = peer_new(capture, ZC_PROTOCOL_NATIVE);
    peer_finish(live);
    peer_finish(late);
    cr_assert_gt(zc_log_size(capture->log), MIB / 2, "it should take more than one segment");
    cr_assert(trace_is(&live->trace, in.events, in.count));
    cr_assert(trace_is(&late->trace, in.events, in.count));
    peer_free(live);
    peer_free(late);
    capture_free(capture);
    trace_free(&in);
}

static uint64_t digest_edges(const struct trace *trace)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < trace->count; i++) {
        const struct zc_event *event = &trace->events[i];
        bool is_static = event->kind == ZC_EV_ZONE_BEGIN && event->id <= 32765;
        if (event->kind <= ZC_EV_ZONE_BEGIN)
            digest = digest_edge(digest, event->time - START, is_static ? event->id : 0);
    }
    return digest;
}

/* `manner` is that of busy_event(), or negative for a program that does anything but exit threads.
 */
static void check_edges(struct zc_names *names, int manner, size_t choice_count)
{
    struct choices choices = choices_from_seed((uint64_t)manner, choice_count);
    struct trace in = {0};
    struct zc_state state = {.implied = trace_sink(&in)};
    uint64_t now = START + HOUR;
    zc_repair_imply(&state, THREAD(1));
    while (choices.left) {
        struct zc_event event =
            manner < 0 ? any_event(&choices, &now) : busy_event(&choices, &now, (uint8_t)manner);
        /* Protocol 76 would get a section as edges. */
        if (event.kind != ZC_EV_THREAD_EXIT && event.kind != ZC_EV_SECTION_BEGIN)
            zc_repair_imply(&state, event);
    }
    zc_repair_unwind(&state, now);
    zc_state_clear(&state);

    /* One viewer gets it in pieces, with its answers between them, and the other all at once. */
    struct zc_capture *capture = capture_new(names, 64 * MIB, 0);
    struct peer *peers[] = {peer_new(capture, manner % 2 ? 76 : 82),
                            peer_new(capture, manner % 2 ? 82 : 76)};
    for (size_t i = 0; i < in.count; i += 9000) {
        capture_add(capture, in.events + i, zc_min(9000, in.count - i));
        peer_catch_up(peers[0]);
    }
    for (size_t i = 0; i < ZC_COUNT(peers); i++) {
        peer_finish(peers[i]);
        cr_assert_eq(peers[i]->viewer->edges, digest_edges(&in), "manner %d", manner);
        peer_free(peers[i]);
    }
    capture_free(capture);
    trace_free(&in);
}

Test(properties, a_tracy_viewer_gets_the_exact_edges_of_any_program)
{
    check_edges(NULL, -1, 100000);
    check_edges(NULL, -2, 100000);
}

Test(properties, a_tracy_viewer_gets_the_exact_edges_of_a_busy_program)
{
    struct zc_names *names = sample_names();
    for (int manner = 0; manner < 256; manner += 7)
        check_edges(names, manner, 150000);
    zc_names_free(names);
}

Test(properties, viewers_accept_whatever_happens)
{
    struct zc_names *names = sample_names();
    size_t ended = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        struct choices choices = choices_from_seed(seed, 2500);
        ended += play_scenario(&choices, names);
    }
    cr_assert_gt(ended, 60, "most sessions should find the memory to end in order");
    zc_names_free(names);
}
