/* Each kind of event, as Tracy's viewers read it. */
#include "tests/unit/watch.h"

static struct zc_capture *capture;
static struct peer *peers[2]; /* Of protocols 76 and 82. */

static void set_up(void)
{
    capture = capture_new(NULL, MIB, 0);
    peers[0] = watch(capture, 76);
    peers[1] = watch(capture, 82);
}

static void tear_down(void)
{
    peer_free(peers[0]);
    peer_free(peers[1]);
    capture_free(capture);
}

TestSuite(tracy, .init = set_up, .fini = tear_down);

static void play(const struct zc_event *events, size_t count)
{
    capture_add(capture, events, count);
    peer_finish(peers[0]);
    peer_finish(peers[1]);
}

static void both_show(const char *lines)
{
    ASSERT_SHOWN(peers[0], lines);
    ASSERT_SHOWN(peers[1], lines);
}

Test(tracy, welcome)
{
    both_show("welcome sample, pid 4321, cpu 4, started 1700000000\n");
    cr_assert(peers[0]->viewer->origin == START && !peers[0]->viewer->on_demand);
}

Test(tracy, zones)
{
    play(EVENTS(THREAD(7), EVENT(THREAD_NAME, .id = NAME_BETA), BEGIN(OUTER, START + 10),
                EVENT(ZONE_TEXT, TEXT("a text")), EVENT(ZONE_NAME, TEXT("a name")),
                EVENT(ZONE_COLOR, .aux = 0xff112233), EVENT(ZONE_VALUE, .value = UINT64_MAX),
                END(OUTER, START + 20), THREAD(8), BEGIN(INNER, START + 5), END(INNER, START + 6)));
    both_show("on 7\n10 begin 8\ntext \"a text\"\nname \"a name\"\ncolor #112233\n"
              "value 18446744073709551615\n20 end\non 8\n5 begin 10\n6 end\n");
    both_show("location 8 is 16 in 17 at 19:10 #102030\n");
    both_show("location 10 is 0 in 17 at 19:30 #102030\n");
    both_show("string 19 is \"main.c\"\n");
    both_show("thread 7 is \"beta\"\n");
    both_show("thread 8 is \"8\"\n");
}

Test(tracy, zone_times_in_each_of_their_forms)
{
    static const uint64_t lengths[] = {1, 16383, 16384, 65535, 65536, 4295032831, 4295032832, HOUR};
    uint64_t now = START;
    uint64_t total = 0;
    capture_add(capture, EVENTS(THREAD(1)));
    for (size_t i = 0; i < ZC_COUNT(lengths); now += 2 * lengths[i], total += lengths[i++])
        capture_add(capture,
                    EVENTS(BEGIN(OUTER, now + lengths[i]), END(OUTER, now + 2 * lengths[i])));
    play(NULL, 0);
    cr_assert(peers[0]->viewer->zone_time == total && peers[1]->viewer->zone_time == total);
}

Test(tracy, messages_have_a_severity_or_else_its_colour)
{
    play(EVENTS(THREAD(1), EVENT(MESSAGE, .time = START + 1, .id = 2, TEXT("plain")),
                EVENT(MESSAGE, .time = START + 2, .id = 2, .aux = 0x112233, TEXT("coloured")),
                EVENT(MESSAGE, .time = START + 3, .id = 4, TEXT("error")),
                EVENT(APP_INFO, .id = NAME_ALPHA)));
    both_show("1 message 20 #000000 \"plain\"\n2 message 20 #112233 \"coloured\"\n");
    both_show("info \"alpha\"\n");
    ASSERT_SHOWN(peers[0], "3 message 20 #ff6050 \"error\"\n");
    ASSERT_SHOWN(peers[1], "3 message 40 #000000 \"error\"\n");
}

Test(tracy, texts_of_each_length)
{
    static const uint32_t sizes[] = {0, 1, 255, 256, 257, ZC_TEXT_MAX};
    static const char text[ZC_TEXT_MAX];
    for (size_t i = 0; i < ZC_COUNT(sizes); i++) {
        capture_add(capture, EVENTS(THREAD(1), EVENT(MESSAGE, .text = text, .size = sizes[i])));
        for (size_t j = 0; j < ZC_COUNT(peers); j++) {
            peer_catch_up(peers[j]);
            cr_assert_eq(peers[j]->viewer->slots[SLOT_STRING].content.size, sizes[i]);
        }
    }
}

Test(tracy, a_fiber_that_moves_with_a_zone_open)
{
    play(EVENTS(THREAD(1), EVENT(FIBER_ENTER, .id = NAME_ALPHA, .aux = 3, .time = START + 10),
                BEGIN(OUTER, START + 20), LEAVE(START + 30), THREAD(2),
                ENTER(NAME_ALPHA, START + 40), END(OUTER, START + 50), LEAVE(START + 60)));
    both_show("on 1\n10 enter 16 of group 3\n20 begin 8\n30 leave\n"
              "on 2\n40 enter 16 of group 0\n50 end\n60 leave\n");
    both_show("fiber 16 is \"alpha\"\n");
}

Test(tracy, plots_without_the_values_that_the_viewer_would_discard)
{
    play(EVENTS(EVENT(PLOT_CONFIG, .id = NAME_ALPHA, .aux = 0x112233, .value = 2 | 1 << 8),
                EVENT(PLOT_INT, .id = NAME_ALPHA, .time = START + 1, .value = (uint64_t)-5),
                EVENT(PLOT_FLOAT, .id = NAME_ALPHA, .time = START + 2, .value = 0x7fc00000),
                EVENT(PLOT_FLOAT, .id = NAME_ALPHA, .time = START + 3, .value = 0x3fc00000),
                EVENT(PLOT_DOUBLE, .id = NAME_ALPHA, .time = START + 4, .value = 0x7ffULL << 52),
                EVENT(PLOT_DOUBLE, .id = NAME_ALPHA, .time = START + 5, .value = 1ULL << 62)));
    both_show("plot 16 format 2 step 1 fill 0 bgr #332211\n"
              "1 plot 16 = -5\n3 plot 16 = 1.5\n5 plot 16 = 2\n");
    both_show("plot 16 is \"alpha\"\n");
}

Test(tracy, a_plot_without_a_name_gets_a_handle_that_the_viewer_accepts)
{
    play(EVENTS(EVENT(PLOT_CONFIG), EVENT(PLOT_INT, .time = START + 1, .value = 42)));
    both_show(" = 42\n");
}

Test(tracy, frames)
{
    play(EVENTS(EVENT(FRAME_MARK, .time = START + 10),
                EVENT(FRAME_START, .id = NAME_FRAME, .time = START + 20),
                EVENT(FRAME_END, .id = NAME_FRAME, .time = START + 30)));
    both_show("10 mark default frame\n20 start named frame\n30 finish named frame\n");
    both_show(" is \"Frame (named)\"\n");
}

Test(tracy, a_repair_is_a_warning_on_the_track_that_it_is_about)
{
    play(EVENTS(THREAD(7), END(OUTER, START + 10)));
    ASSERT_SHOWN(peers[1], "on 7\n10 message 31 #000000 \"zonecast: zone \"alpha\" at main.c:10 ");
}

Test(tracy, a_crash_has_its_stack_and_its_description)
{
    play(EVENTS(THREAD(1), BEGIN(OUTER, START + 10),
                EVENT(CRASH, .id = NAME_ALPHA, .aux = NAME_STACK, .time = START + 20)));
    both_show("10 begin 8\nstack of 2\n20 crash 16\n");
    both_show("string 16 is \"alpha\"\n");
}

Test(tracy, what_is_open_at_the_end_is_closed)
{
    zc_log_set_time(capture->log, START + 100);
    play(EVENTS(THREAD(1), BEGIN(OUTER, START + 10)));
    both_show("10 begin 8\n100 end\nterminate\n");
}
