#include "protocol/block.h"
#include "tests/unit/support/choices.h"
#include "tests/unit/support/trace.h"

#include <criterion/criterion.h>

static struct zc_writer writer;
static uint8_t block[ZC_BLOCK_MAX + ZC_BLOCK_SLACK];
static char text[ZC_TEXT_MAX + 256];

/* A number of up to `bits` bits, most often next to a power of two. */
static uint64_t any_number(struct choices *choices, unsigned bits)
{
    unsigned width = choose_byte(choices) % (bits + 1);
    uint64_t ones = width ? UINT64_MAX >> (64 - width) : 0;
    const uint64_t numbers[] = {0, ones, ones + (width < bits), choose_number(choices, 8) & ones};
    return CHOOSE_FROM(choices, numbers);
}

static struct zc_event any_fields(struct choices *choices, uint64_t previous_time)
{
    struct zc_event event = {.kind = choose_byte(choices) % ZC_EV_KINDS};
    if (choose_byte(choices) % 2)
        event.kind = choose_byte(choices) % 2 ? ZC_EV_ZONE_BEGIN : ZC_EV_ZONE_END;
    uint64_t step = any_number(choices, choose_byte(choices) % 2 ? 64 : 16);
    event.time = choose_byte(choices) % 4 ? previous_time + step : previous_time - step;
    if (event.kind == ZC_EV_ZONE_BEGIN ||
        (event.kind > ZC_EV_ZONE_VALUE && event.kind != ZC_EV_ZONE_ARGUMENTS))
        event.id = (uint32_t)any_number(choices, 32);
    if (event.kind > ZC_EV_ZONE_BEGIN) {
        event.aux = (uint32_t)any_number(choices, 32);
        event.value = any_number(choices, 64);
        event.size = (uint32_t)any_number(choices, choose_byte(choices) < 8 ? 16 : 6);
        event.text = text + choose_byte(choices);
    }
    return event;
}

static struct trace read_all(size_t size)
{
    struct trace trace = {0};
    struct zc_reader reader;
    struct zc_block_header header;
    struct zc_event event;
    cr_assert_eq(zc_reader_open(&reader, &header, block, size), size);
    while (zc_read_event(&reader, &event))
        trace_add(&trace, &event);
    cr_assert_not(zc_reader_overran(&reader));
    return trace;
}

static size_t write_all(const struct zc_event *events, size_t count)
{
    zc_writer_reset(&writer, ZC_BLOCK_EVENTS);
    for (size_t i = 0; i < count; i++)
        zc_write_event(&writer.pen, &events[i]);
    cr_assert_eq(zc_writer_count(&writer), count);
    return zc_writer_copy(&writer, block);
}

Test(block, any_events_are_read_as_they_were_written)
{
    struct choices choices = choices_from_seed(1, SIZE_MAX);
    for (size_t i = 0; i < sizeof text; i++)
        text[i] = (char)choose_byte(&choices);
    uint64_t time = 1;
    for (int round = 0; round < 50; round++) {
        struct trace written = {0};
        zc_writer_reset(&writer, ZC_BLOCK_EVENTS);
        while (!zc_writer_full(&writer)) {
            struct zc_event event = any_fields(&choices, time);
            zc_write_event(&writer.pen, &event);
            trace_add(&written, &event);
            time = event.time;
        }
        struct trace read = read_all(zc_writer_copy(&writer, block));
        cr_assert(trace_is(&read, written.events, written.count), "round %d", round);
        trace_free(&written);
        trace_free(&read);
    }
}

Test(block, an_annotation_has_the_previous_time_and_does_not_name_its_zone)
{
    struct trace read = read_all(
        write_all(EVENTS(BEGIN(9, 500), EVENT(ZONE_VALUE, .id = 9, .value = 7), END(9, 600))));
    cr_assert(trace_is(
        &read, EVENTS(BEGIN(9, 500), EVENT(ZONE_VALUE, .time = 500, .value = 7), END(0, 600))));
    trace_free(&read);
}

Test(block, a_writer_that_is_not_full_takes_the_largest_event)
{
    struct zc_event small = EVENT(MESSAGE, .text = text, .size = 8);
    struct zc_event largest = EVENT(MESSAGE, .id = UINT32_MAX, .aux = 1, .time = 1ULL << 60,
                                    .value = UINT64_MAX, .text = text, .size = ZC_TEXT_MAX);
    size_t count = 0;
    for (zc_writer_reset(&writer, ZC_BLOCK_EVENTS); !zc_writer_full(&writer); count++)
        zc_write_event(&writer.pen, &small);

    zc_writer_reset(&writer, ZC_BLOCK_EVENTS);
    for (size_t i = 1; i < count; i++)
        zc_write_event(&writer.pen, &small);
    zc_write_event(&writer.pen, &largest);
    size_t size = zc_writer_copy(&writer, block);
    cr_assert_leq(size, ZC_BLOCK_MAX);
    struct trace read = read_all(size);
    cr_assert(trace_has(&read, count - 1, &largest, 1));
    trace_free(&read);
}

Test(block, part_of_a_block_does_not_open)
{
    size_t size = write_all(EVENTS(BEGIN(9, 500), EVENT(MESSAGE, TEXT("hello"))));
    struct zc_reader reader;
    struct zc_block_header header;
    for (size_t part = 0; part < size; part++)
        cr_assert_eq(zc_reader_open(&reader, &header, block, part), 0);
    cr_assert_eq(zc_reader_open(&reader, &header, block, size + 1), size);
}

Test(block, a_reader_stops_at_the_event_whose_arguments_are_missing)
{
    size_t size = write_all(
        EVENTS(THREAD(7), EVENT(MESSAGE, .time = 99999, TEXT("hello")), BEGIN(9, 100000)));
    struct zc_block_header header;
    memcpy(&header, block, sizeof header);
    while (header.args_size--) {
        memcpy(block, &header, sizeof header);
        struct zc_reader reader;
        struct zc_event event;
        size_t whole = zc_reader_open(&reader, &(struct zc_block_header){0}, block, size);
        int count = 0;
        for (; zc_read_event(&reader, &event); count++)
            cr_assert(!event.size || event.text + event.size <= (const char *)block + whole);
        cr_assert_lt(count, 3);
        cr_assert(zc_reader_overran(&reader));
    }
}
