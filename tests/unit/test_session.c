/* A session's life: the handshake, queries, the pace of its output, and its end. */
#include "tests/unit/support/capture.h"
#include "tests/unit/support/choices.h"
#include "tests/unit/support/memory.h"
#include "tests/unit/support/peer.h"

#include <criterion/criterion.h>

static const uint32_t protocols[] = {76, 82, ZC_PROTOCOL_NATIVE};

static struct zc_capture *capture;
static struct peer *peer;

static void set_up(void)
{
    capture = capture_new(NULL, 64 * MIB, 0);
    capture_add(capture, EVENTS(THREAD(1), BEGIN(OUTER, START + 10), END(OUTER, START + 20)));
}

static void tear_down(void)
{
    if (peer)
        peer_free(peer);
    capture_free(capture);
}

TestSuite(session, .init = set_up, .fini = tear_down);

static void dial(uint32_t protocol)
{
    if (peer)
        peer_free(peer);
    peer = peer_new(capture, protocol);
}

static void send_query(uint8_t kind, uint64_t key)
{
    uint8_t bytes[ZC_QUERY_SIZE];
    zc_query_encode(bytes, (struct zc_query){kind, key, 0});
    bytes_append(&peer->to_send, bytes, sizeof bytes);
}

static bool is_over(enum zc_outcome outcome)
{
    return peer->session.phase == ZC_PHASE_OVER && peer->session.outcome == outcome;
}

static uint64_t zones_seen(void)
{
    return peer->viewer ? peer->viewer->zones : trace_count(&peer->trace, ZC_EV_ZONE_END);
}

Test(session, takes_a_hello_that_is_split_at_any_byte)
{
    for (size_t i = 0; i < ZC_COUNT(protocols); i++) {
        for (size_t split = 0; split < ZC_HELLO_SIZE; split++) {
            dial(protocols[i]);
            peer_step(peer, split, SIZE_MAX);
            cr_assert(peer->session.phase == ZC_PHASE_HELLO && !peer->received.size);
            peer_finish(peer);
            cr_assert_eq(peer->session.protocol, protocols[i]);
            cr_assert_eq(zones_seen(), 1);
        }
    }
}

Test(session, works_one_byte_at_a_time)
{
    dial(76);
    zc_session_finish(&peer->session);
    while (peer_step(peer, 1, 1))
        continue;
    cr_assert(is_over(ZC_OUTCOME_LEFT) && zones_seen() == 1);
}

Test(session, says_nothing_to_what_is_not_a_viewer)
{
    for (size_t wrong = 0; wrong < 8; wrong++) {
        dial(76);
        peer->to_send.data[wrong] ^= 0x20;
        peer_step(peer, wrong + 1, SIZE_MAX);
        cr_assert(is_over(ZC_OUTCOME_NOT_A_VIEWER) && !peer->received.size);
    }
}

Test(session, refuses_a_protocol_that_it_does_not_speak)
{
    static const uint32_t unknown[] = {0, 64, 77, 83, ZC_PROTOCOL_NATIVE + 1, UINT32_MAX};
    for (size_t i = 0; i < ZC_COUNT(unknown); i++) {
        dial(unknown[i]);
        peer_catch_up(peer);
        cr_assert(is_over(ZC_OUTCOME_UNKNOWN_PROTOCOL) && peer->session.protocol == unknown[i]);
        cr_assert(peer->received.size == 1 && peer->received.data[0] == 2);
    }
}

Test(session, refuses_a_viewer_when_busy)
{
    dial(82);
    peer->session.busy = true;
    peer_catch_up(peer);
    cr_assert(is_over(ZC_OUTCOME_BUSY));
    cr_assert(peer->received.size == 1 && peer->received.data[0] == 3);
}

Test(session, leaves_a_peer_that_asks_what_it_had_no_reason_to)
{
    static const struct {
        uint32_t protocol;
        uint8_t kind;
    } cases[] = {{69, ZC_QUERY_KINDS + 1},
                 {76, ZC_QUERY_KINDS},
                 {82, 255},
                 {ZC_PROTOCOL_NATIVE, ZC_QUERY_STRING}};
    for (size_t i = 0; i < ZC_COUNT(cases); i++) {
        dial(cases[i].protocol);
        send_query(cases[i].kind, 1);
        peer_catch_up(peer);
        cr_assert(is_over(ZC_OUTCOME_BAD_QUERY), "case %zu", i);
    }
}

Test(session, answers_a_query_about_any_key)
{
    static const enum query types[] = {QUERY_STRING, QUERY_THREAD,    QUERY_LOCATION,
                                       QUERY_PLOT,   QUERY_FRAME_SET, QUERY_FIBER};
    static const uint64_t keys[] = {0, 1, 999, 1ULL << 32, 0x7ffc12345678, UINT64_MAX};
    dial(76);
    peer->viewer->scripted = true;
    for (size_t i = 0; i < ZC_COUNT(types) * ZC_COUNT(keys); i++)
        viewer_ask(peer->viewer, types[i % ZC_COUNT(types)], keys[i / ZC_COUNT(types)]);
    peer_catch_up(peer);
    cr_assert_eq(peer->viewer->unanswered, 0);
    cr_assert_eq(peer->session.phase, ZC_PHASE_STREAMING);
}

Test(session, holds_little_for_a_peer_that_asks_much_and_reads_nothing)
{
    static char noise[20000];
    struct choices choices = choices_from_seed(1, SIZE_MAX);
    for (uint32_t name = NAME_FREE; name < NAME_FREE + 10; name++) {
        for (size_t i = 0; i < sizeof noise; i++)
            noise[i] = (char)choose_byte(&choices);
        zc_names_define_string(capture->names, name, (struct zc_text){noise, sizeof noise});
    }
    dial(82);
    peer->viewer->scripted = true;
    for (uint32_t i = 0; i < 3000; i++)
        viewer_ask(peer->viewer, QUERY_STRING, i < 100 ? NAME_FREE + i % 10 : NAME_ALPHA);
    for (int i = 0; i < 20; i++)
        peer_step(peer, SIZE_MAX, 0);

    const uint8_t *output;
    uint8_t *room;
    cr_assert_lt(zc_session_output(&peer->session, &output), MIB / 2);
    cr_assert_eq(zc_session_input(&peer->session, &room), 0);
    peer_catch_up(peer);
    cr_assert_eq(peer->viewer->unanswered, 0);
}

Test(session, ends_in_order_when_the_viewer_asks)
{
    for (size_t i = 0; i < ZC_COUNT(protocols); i++) {
        dial(protocols[i]);
        send_query(ZC_QUERY_DISCONNECT, 0);
        peer_catch_up(peer);
        cr_assert(peer->viewer ? peer->viewer->left : peer->decoder->complete);
        cr_assert_eq(zones_seen(), 1);
    }
}

Test(session, does_not_follow_the_log_past_its_end)
{
    dial(76);
    peer_step(peer, SIZE_MAX, 0);
    zc_session_finish(&peer->session);
    capture_add(capture, EVENTS(BEGIN(OUTER, START + 30), END(OUTER, START + 40)));
    peer_finish(peer);
    cr_assert_eq(zones_seen(), 1);
}

Test(session, holds_terminate_back_until_the_frame_sets_are_named)
{
    capture_add(capture, EVENTS(EVENT(FRAME_MARK, .id = NAME_ALPHA, .time = START + 30)));
    dial(76);
    peer->mute = true;
    zc_session_finish(&peer->session);
    peer_catch_up(peer);
    cr_assert(peer->session.phase == ZC_PHASE_ENDING && !peer->viewer->terminated);

    peer->mute = false;
    peer_catch_up(peer);
    cr_assert(is_over(ZC_OUTCOME_LEFT));
}

Test(session, survives_the_failure_of_each_allocation)
{
    capture_add(capture, EVENTS(ENTER(NAME_BETA, START + 30), BEGIN(INNER, START + 40),
                                EVENT(FRAME_START, .id = NAME_ALPHA, .time = START + 50)));
    size_t in_use = memory_in_use();
    for (size_t i = 0; i < ZC_COUNT(protocols); i++) {
        bool refused = true;
        for (size_t grants = 0; refused; grants++) {
            struct peer *short_of_memory = peer_new(capture, protocols[i]);
            memory_plan((struct shortage){grants, 1});
            peer_finish(short_of_memory);
            refused = memory_plan((struct shortage){0}).refusals == 0;
            cr_assert(refused || short_of_memory->session.outcome != ZC_OUTCOME_NO_MEMORY);
            peer_free(short_of_memory);
            cr_assert_eq(memory_in_use(), in_use);
        }
    }
}
