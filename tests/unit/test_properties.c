/* What holds for any program. Each seed makes a different one. */
#include "tests/unit/support/capture.h"
#include "tests/unit/support/edges.h"
#include "tests/unit/support/inquiry.h"
#include "tests/unit/support/memory.h"
#include "tests/unit/support/peer.h"
#include "tests/unit/support/program.h"
#include "tests/unit/support/require.h"
#include "tests/unit/support/resolver.h"
#include "tests/unit/support/scenario.h"
#include "tests/unit/watch.h"

#include <criterion/criterion.h>

static const uint32_t protocols[] = {69, 74, 76, 82};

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

Test(properties, any_prefix_of_any_recording_opens_and_gives_a_prefix_of_its_events)
{
    struct trace in = valid_sequence(2, 2000);
    struct zc_capture *capture = capture_new(NULL, 64 * MIB, 0);
    struct peer *peer = peer_new(capture, ZC_PROTOCOL_NATIVE);
    for (size_t i = 0; i < in.count; i += 50) {
        capture_add(capture, in.events + i, 50);
        peer_catch_up(peer);
    }
    peer_finish(peer);

    const uint8_t *file = peer->received.data + 1;
    size_t read = 0;
    for (size_t cut = 0; cut < peer->received.size; cut += 1 + cut % 251) {
        struct trace out = {0};
        struct rules rules = {0};
        struct zc_decoder *decoder = zc_decoder_new(trace_sink(&out));
        ptrdiff_t taken = zc_decoder_feed(decoder, file, cut);
        cr_assert(taken >= 0 && out.count >= read && out.count <= in.count, "cut at %zu", cut);
        read = out.count;
        cr_assert(trace_is(&out, in.events, read), "cut at %zu", cut);

        zc_decoder_finish(decoder, file + taken, cut - (size_t)taken);
        for (size_t i = 0; i < out.count; i++)
            REQUIRE_KEPT(rules_take(&rules, &out.events[i]));
        cr_assert(!rules.open && !decoder->damaged_bytes, "cut at %zu", cut);
        zc_decoder_free(decoder);
        rules_free(&rules);
        trace_free(&out);
    }
    cr_assert_geq(read, in.count - 50);
    peer_free(peer);
    capture_free(capture);
    trace_free(&in);
}

static size_t count_lines(const struct viewer *viewer, const char *words)
{
    size_t count = 0;
    for (const char *at = (const char *)viewer->transcript.data; (at = strstr(at, words)); at++)
        count++;
    return count;
}

Test(properties, every_dialect_carries_each_event_that_it_need_not_make_up)
{
    static const struct {
        enum zc_kind kind;
        const char *words;
    } shown[] = {
        {ZC_EV_ZONE_COLOR, "\ncolor "},   {ZC_EV_ZONE_VALUE, "\nvalue "},
        {ZC_EV_MESSAGE, " message "},     {ZC_EV_CRASH, " crash "},
        {ZC_EV_FIBER_ENTER, " enter "},   {ZC_EV_ALLOC, " alloc "},
        {ZC_EV_LOCK_OBTAIN, " obtain\n"}, {ZC_EV_LOCK_OBTAIN_SHARED, " obtain shared\n"},
        {ZC_EV_GPU_BEGIN, " gpu begin "}, {ZC_EV_GPU_NEW, "\ngpu of api "},
    };
    struct trace all = valid_sequence(3, 10000);
    struct trace in = {0};
    for (size_t i = 0; i < all.count; i++) {
        /* These would come as more messages. */
        if (all.events[i].kind != ZC_EV_DROPS && !is_drawn_as_another(all.events[i].kind))
            trace_add(&in, &all.events[i]);
    }
    struct zc_capture *capture = capture_new(NULL, 64 * MIB, 0);
    capture_add(capture, in.events, in.count);
    for (size_t p = 0; p < ZC_COUNT(protocols); p++) {
        struct peer *peer = watch(capture, protocols[p]);
        for (size_t i = 0; i < ZC_COUNT(shown); i++) {
            size_t sent = trace_count(&in, shown[i].kind);
            size_t got = count_lines(peer->viewer, shown[i].words);
            cr_expect(sent && got == sent, "protocol %u, kind %d: %zu of %zu", protocols[p],
                      shown[i].kind, got, sent);
        }
        peer_free(peer);
    }
    capture_free(capture);
    trace_free(&all);
    trace_free(&in);
}

Test(properties, a_session_of_any_program_survives_the_failure_of_each_allocation)
{
    struct trace in = valid_sequence(4, 1000);
    struct zc_capture *capture = capture_new(NULL, 64 * MIB, 0);
    capture_add(capture,
                EVENTS(EVENT(SECTION_BEGIN, .time = START), EVENT(SECTION_END, .time = START)));
    capture_add(capture, in.events, in.count);
    size_t in_use = memory_in_use();
    for (size_t p = 0; p < ZC_COUNT(protocols); p++) {
        bool refused = true;
        for (size_t grants = 0; refused; grants++) {
            struct peer *peer = peer_new(capture, protocols[p]);
            memory_plan((struct shortage){grants, 1});
            peer_finish(peer);
            refused = memory_plan((struct shortage){0}).refusals == 0;
            peer_free(peer);
            cr_assert_eq(memory_in_use(), in_use);
        }
    }
    capture_free(capture);
    trace_free(&in);
}

/* One that needs no other, so that its loss costs no other and nothing is made up in its place. */
static struct zc_event lone_event(struct choices *choices, uint64_t now, uint64_t serial)
{
    static const enum zc_kind kinds[] = {ZC_EV_MESSAGE, ZC_EV_PLOT_INT, ZC_EV_FRAME_MARK,
                                         ZC_EV_ALLOC};
    struct zc_event event = {.kind = CHOOSE_FROM(choices, kinds), .time = now};
    event.id = event.kind == ZC_EV_MESSAGE ? 0 : choose_byte(choices);
    event.value = event.kind == ZC_EV_ALLOC ? serial : 0;
    return event;
}

Test(properties, each_event_is_read_or_dropped_or_counted_in_a_gap)
{
    const uint64_t in = 3000;
    uint64_t all_drops = 0;
    uint64_t all_missed = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        struct choices choices = choices_from_seed(seed, SIZE_MAX);
        struct zc_capture *capture = capture_new(NULL, 1, 0);
        struct peer *peer = peer_new(capture, ZC_PROTOCOL_NATIVE);
        uint64_t now = START;
        peer_catch_up(peer);
        zc_log_add(capture->log, THREAD(1));
        for (uint64_t serial = 1; serial <= in; serial++) {
            uint8_t choice = choose_byte(&choices);
            if (choice == 0)
                peer_catch_up(peer);
            memory_plan((struct shortage){.refusals = choice % 2 ? SIZE_MAX : 0});
            if (choice > 250)
                zc_log_set_time(capture->log, now += HOUR + 1);
            zc_log_add(capture->log, lone_event(&choices, ++now, serial));
            memory_restore();
        }
        zc_log_set_time(capture->log, now);
        peer_finish(peer);

        uint64_t out = 0;
        for (size_t i = 0; i < peer->trace.count; i++)
            out += zc_is_on_timeline(peer->trace.events[i].kind) &&
                   peer->trace.events[i].kind != ZC_EV_DISCARD; /* A gap implies those. */
        cr_assert_eq(out + capture->log->state.drops + peer->decoder->missed, in, "seed %d",
                     (int)seed);
        all_drops += capture->log->state.drops;
        all_missed += peer->decoder->missed;
        peer_free(peer);
        capture_free(capture);
    }
    cr_assert(all_drops && all_missed, "both kinds of loss should have come up");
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
        /* Before protocol 82, a viewer would get a section as edges. */
        if (event.kind != ZC_EV_THREAD_EXIT && event.kind != ZC_EV_SECTION_BEGIN &&
            !is_drawn_as_another(event.kind))
            zc_repair_imply(&state, event);
    }
    zc_repair_unwind(&state, now);
    zc_state_clear(&state);

    size_t turn = (size_t)abs(manner);
    cr_assert(viewer_gets_edges(names, &in, protocols[turn % 4], 9000), "manner %d", manner);
    cr_assert(viewer_gets_edges(names, &in, protocols[(turn + 1) % 4], in.count), "manner %d",
              manner);
    trace_free(&in);
}

Test(properties, a_tracy_viewer_gets_the_exact_edges_of_any_program)
{
    for (int manner = -1; manner >= -4; manner--)
        check_edges(NULL, manner, 50000);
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

Test(properties, a_tracy_viewer_gets_the_exact_edges_of_runs_of_any_shape)
{
    struct zc_names *names = sample_names();
    for (uint64_t seed = 0; seed < 40; seed++) {
        struct choices choices = choices_from_seed(seed, 300);
        struct trace in = runs_of_edges(&choices);
        cr_assert(viewer_gets_edges(names, &in, protocols[2 + seed % 2], 7000), "seed %d",
                  (int)seed);
        trace_free(&in);
    }
    zc_names_free(names);
}

Test(properties, each_query_about_code_gets_one_answer)
{
    struct zc_names *names = names_with_code();
    size_t ended = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        struct choices choices = choices_from_seed(seed, 1000);
        ended += play_inquiry(&choices, names);
    }
    cr_assert_gt(ended, 50, "most sessions should find the memory to end in order");
    zc_names_free(names);
}
