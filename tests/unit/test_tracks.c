/* Async spans, counters and blobs in repair and checkpoints; and numbers in words. */
#include "protocol/arguments.h"
#include "protocol/checkpoint.h"
#include "protocol/tracy/words.h"
#include "tests/unit/repairing.h"
#include "tests/unit/support/choices.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define ASYNC(what, location, number, at) \
    EVENT(ASYNC_##what, .id = (location), .value = (number), .time = (at))
#define PART(left, text) EVENT(BLOB, .id = NAME_ALPHA, .value = (left), TEXT(text))

TestSuite(tracks, .init = set_up, .fini = tear_down);

Test(tracks, an_end_is_of_the_latest_span_of_its_location_and_number)
{
    given(EVENTS(THREAD(1), ASYNC(BEGIN, OUTER, 7, 10), ASYNC(BEGIN, OUTER, 7, 20),
                 ASYNC(BEGIN, INNER, 7, 30), ASYNC(BEGIN, MIDDLE, 7, 40), THREAD(2)));
    static const struct {
        uint32_t location;
        uint64_t begin;
    } ends[] = {{OUTER, 20}, {0, 40}, {OUTER, 10}, {INNER, 30}};
    for (size_t i = 0; i < ZC_COUNT(ends); i++) {
        add(EVENTS(ASYNC(END, ends[i].location, 7, 25)));
        cr_assert(state.span->begin == ends[i].begin && state.span->thread == 1);
        cr_assert_eq(out.events[i].time, zc_max(25, ends[i].begin));
    }
    cr_assert_eq(out.events[1].id, MIDDLE);
    cr_assert(!state.spans.count && !state.repairs);
}

Test(tracks, an_instant_with_a_name_of_its_own_finds_its_span_by_number)
{
    given(EVENTS(THREAD(1), ASYNC(BEGIN, OUTER, 7, 10)));
    add(EVENTS(ASYNC(INSTANT, INNER, 7, 20), ASYNC(INSTANT, INNER, 8, 30),
               ASYNC(END, MIDDLE, 7, 40)));
    cr_assert(trace_is(&out, EVENTS(EVENT(ASYNC_INSTANT, .id = OUTER, .aux = INNER, .value = 7),
                                    NOTICE(STRAY_ASYNC, INNER), NOTICE(STRAY_ASYNC, MIDDLE))));
}

Test(tracks, spans_are_found_again_whatever_their_numbers_and_order)
{
    enum {
        COUNT = 3000
    };
    static uint64_t numbers[COUNT];
    struct choices choices = choices_from_seed(1, SIZE_MAX);
    given(EVENTS(THREAD(1)));
    for (uint64_t time = 1; time < 20 * (uint64_t)COUNT; time++) {
        uint32_t i = (uint32_t)choose_number(&choices, 2) % COUNT;
        if (numbers[i]) {
            given(EVENTS(ASYNC(END, 1 + i, numbers[i], time)));
            cr_assert(state.span->mark == i && !state.repairs);
            numbers[i] = 0;
        } else {
            numbers[i] = (1 + (uint64_t)choose_byte(&choices)) << 8 * (i % 7);
            given(EVENTS(ASYNC(BEGIN, 1 + i, numbers[i], time)));
            state.span->mark = i;
        }
    }
    size_t open = state.spans.count;
    zc_repair_unwind(&state, 0);
    cr_assert(open > COUNT / 3 && trace_count(&out, ZC_EV_ASYNC_END) == open && !state.spans.count);
}

Test(tracks, spans_that_never_end_make_way_for_new_ones)
{
    given(EVENTS(THREAD(1)));
    for (uint64_t i = 0; i < ZC_SPANS_OF_A_NUMBER_MAX + 5; i++)
        given(EVENTS(ASYNC(BEGIN, OUTER, 0, 1 + i)));
    cr_assert(state.spans.count == ZC_SPANS_OF_A_NUMBER_MAX && state.repairs == 5);
    for (uint64_t i = 1; i <= ZC_SPANS_MAX; i++) {
        struct zc_event begin = ASYNC(BEGIN, INNER, i, i);
        if (!zc_repair(&state, &begin))
            cr_assert_fail("span %" PRIu64 " was dropped", i);
    }
    cr_assert_eq(state.spans.count, ZC_SPANS_MAX - 1);

    struct trace checkpoint = {0};
    zc_checkpoint_write(&state, 1, trace_sink(&checkpoint));
    cr_assert_eq(trace_count(&checkpoint, ZC_EV_ASYNC_BEGIN), ZC_SPANS_RESTORED_MAX);
    trace_free(&checkpoint);
}

/* Takes a reader, whose state is `state`, over a gap in which these happened. */
static void miss(const struct zc_event *events, size_t count)
{
    struct trace all = {0};
    struct zc_state writer = {.implied = trace_sink(&all)};
    for (size_t i = 0; i < out.count; i++)
        zc_repair_imply(&writer, out.events[i]);
    for (size_t i = 0; i < count; i++)
        zc_repair_imply(&writer, events[i]);
    trace_free(&out);
    trace_free(&all);
    zc_checkpoint_write(&writer, 100, trace_sink(&all));
    zc_repair_forget(&state);
    add(all.events + 1, all.count - 1);
    zc_repair_settle(&state);
    zc_state_clear(&writer);
    trace_free(&all);
}

Test(tracks, a_span_that_outlasts_a_gap_stays_whole)
{
    add(EVENTS(THREAD(1), ASYNC(BEGIN, OUTER, 1, 10), ASYNC(BEGIN, OUTER, 2, 20)));
    miss(EVENTS(ASYNC(END, OUTER, 2, 30), ASYNC(BEGIN, INNER, 3, 40)));
    add(EVENTS(ASYNC(END, OUTER, 1, 110)));
    cr_assert(trace_is(&out, EVENTS(ASYNC(BEGIN, INNER, 3, 40), ASYNC(END, OUTER, 2, 20),
                                    ASYNC(END, OUTER, 1, 110))));
    cr_assert_eq(state.span->begin, 10);
}

Test(tracks, a_total_is_given_again_after_a_gap)
{
    add(EVENTS(EVENT(COUNTER_INT, .id = NAME_ALPHA, .value = 1, .time = 10)));
    miss(EVENTS(EVENT(COUNTER_DOUBLE, .id = NAME_ALPHA, .value = 2, .time = 20)));
    cr_assert(
        trace_is(&out, EVENTS(EVENT(COUNTER_DOUBLE, .id = NAME_ALPHA, .value = 2, .time = 100))));
}

Test(tracks, the_tail_of_a_blob_does_not_pass_for_a_whole_one)
{
    miss(EVENTS(PART(4, "ab")));
    add(EVENTS(PART(2, "cd"), PART(0, "ef"), PART(1, "g"), PART(0, "h")));
    cr_assert(trace_is(&out, EVENTS(PART(1, "g"), PART(0, "h"))));
    cr_assert_eq(state.blob.size, 2);
}

static const char *in_words(enum zc_argument_type type, uint64_t value)
{
    static uint8_t words[ZC_WORDS_MAX];
    static struct zc_names no_names;
    uint8_t packed[12];
    size_t size =
        (size_t)(zc_argument_pack(packed, &(struct zc_argument){.type = type, .value = value}) -
                 packed);
    *zc_put_arguments(words, (struct zc_text){(char *)packed, size}, '\n', &no_names,
                      &(struct zc_captions){0}) = '\0';
    return strchr((char *)words, ' ') + 1;
}

Test(tracks, integers_read_as_printf_has_them)
{
    struct choices choices = choices_from_seed(2, SIZE_MAX);
    uint64_t power = 1;
    for (int i = 0; i < 2000; i++, power *= i % 2 ? 1 : 10) {
        uint64_t value = i < 40 ? power - (uint64_t)i % 2 : choose_number(&choices, 8) >> i % 64;
        char expected[32];
        snprintf(expected, sizeof expected, "%" PRIu64, value);
        cr_assert_str_eq(in_words(ZC_ARGUMENT_UINT64, value), expected);
        snprintf(expected, sizeof expected, "%" PRId64, (int64_t)(0 - value));
        cr_assert_str_eq(in_words(ZC_ARGUMENT_INT64, 0 - value), expected);
    }
}

Test(tracks, doubles_keep_six_digits_or_more)
{
    static const struct {
        double value;
        const char *words;
    } cases[] = {{0, "0"},
                 {-1.5, "-1.5"},
                 {0.1, "0.1"},
                 {2.0 / 3, "0.66666667"},
                 {9.999999999, "10"},
                 {0.00105, "0.00105"},
                 {1e15, "1000000000000000"},
                 {1.5e-9, "1.50000000e-09"},
                 {-1e300, "-1.00000000e+300"},
                 {INFINITY, "inf"},
                 {NAN, "nan"}};
    for (size_t i = 0; i < ZC_COUNT(cases); i++)
        cr_assert_str_eq(in_words(ZC_ARGUMENT_DOUBLE, zc_load64(&cases[i].value)), cases[i].words);
}
