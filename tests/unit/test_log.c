#include "protocol/checkpoint.h"
#include "tests/unit/support/capture.h"
#include "tests/unit/support/memory.h"
#include "tests/unit/support/trace.h"

#include <criterion/criterion.h>

/* A cursor, and a count of what it has read. */
struct consumer {
    struct zc_cursor cursor;
    struct zc_follower follower;
    struct zc_state state;
    uint64_t start; /* The time of its first checkpoint. */
    uint64_t counts[ZC_EV_KINDS];
    uint64_t missed;
};

/* More than the log keeps in memory for a cursor. */
static const size_t LONG_BACKLOG = 40 * MIB;

static struct zc_capture *capture;
static struct consumer consumer;

static void count(void *context, const struct zc_event *event)
{
    struct consumer *self = context;
    self->counts[event->kind]++;
    if (event->kind == ZC_EV_GAP)
        self->missed += event->value;
    if (event->kind == ZC_EV_CHECKPOINT && !self->start)
        self->start = event->time;
}

static void attach(struct consumer *self, uint64_t age)
{
    *self = (struct consumer){.state.implied = {count, self}};
    zc_log_attach(capture->log, &self->cursor, age);
}

static void catch_up(struct consumer *self)
{
    const uint8_t *blocks;
    size_t size;
    while ((size = zc_log_peek(capture->log, &self->cursor, &blocks))) {
        struct zc_reader reader;
        struct zc_block_header header;
        struct zc_event event;
        size = zc_reader_open(&reader, &header, blocks, size);
        cr_assert_gt(size, 0);
        self->cursor.offset += size;
        bool wanted = zc_follow(&self->follower, &self->state, &header);
        while (wanted && zc_read_event(&reader, &event))
            zc_repair_imply(&self->state, event);
    }
}

static void detach(struct consumer *self)
{
    zc_log_detach(capture->log, &self->cursor);
    zc_state_clear(&self->state);
}

static void read_to_the_end(struct consumer *self)
{
    catch_up(self);
    detach(self);
}

static void tear_down(void)
{
    capture_free(capture);
    if (memory_in_use())
        abort();
}

TestSuite(log, .fini = tear_down);

Test(log, shows_events_once_they_are_sealed)
{
    capture = capture_new(NULL, MIB, 0);
    attach(&consumer, UINT64_MAX);
    zc_log_add(capture->log, EVENT(FRAME_MARK, .time = START));
    catch_up(&consumer);
    cr_assert_eq(consumer.counts[ZC_EV_FRAME_MARK], 0);
    zc_log_seal(capture->log);
    read_to_the_end(&consumer);
    cr_assert_eq(consumer.counts[ZC_EV_FRAME_MARK], 1);
    cr_assert_eq(consumer.counts[ZC_EV_GAP], 0);
}

static void check_history(uint64_t history)
{
    capture = capture_new(NULL, history, 0);
    size_t added = 0;
    for (uint64_t size = 0; size < history + 6 * MIB; size += MIB) {
        added += capture_flood(capture, MIB);
        cr_assert_leq(zc_log_size(capture->log), history + history / 8);
    }
    cr_assert_geq(zc_log_size(capture->log), history - history / 4);
    attach(&consumer, UINT64_MAX);
    read_to_the_end(&consumer);
    cr_assert_eq(consumer.counts[ZC_EV_GAP], 1);
    cr_assert_eq(consumer.counts[ZC_EV_MESSAGE] + consumer.missed, added);
}

Test(log, keeps_a_small_history_and_counts_what_it_discards)
{
    check_history(4 * MIB);
}

Test(log, keeps_a_large_history_and_counts_what_it_discards)
{
    check_history(20 * MIB);
}

Test(log, without_history_gives_a_cursor_the_state_and_what_comes_later)
{
    capture = capture_new(NULL, 0, 0);
    capture_add(capture, EVENTS(THREAD(1), BEGIN(OUTER, START + 1), EVENT(MESSAGE)));
    attach(&consumer, UINT64_MAX);
    capture_add(capture, EVENTS(END(OUTER, START + 9)));
    read_to_the_end(&consumer);
    cr_assert_eq(consumer.counts[ZC_EV_MESSAGE], 0);
    cr_assert_eq(consumer.counts[ZC_EV_ZONE_END], 1);
    cr_assert_eq(consumer.missed, 2);
}

Test(log, keeps_what_its_slowest_cursor_needs_and_then_lets_it_go)
{
    struct consumer quick;
    capture = capture_new(NULL, MIB, 0);
    attach(&consumer, UINT64_MAX);
    attach(&quick, UINT64_MAX);
    size_t added = capture_flood(capture, 6 * MIB);
    read_to_the_end(&quick);
    cr_assert_geq(zc_log_size(capture->log), 6 * MIB);
    catch_up(&consumer);
    cr_assert_leq(zc_log_size(capture->log), 2 * MIB);
    detach(&consumer);
    cr_assert(quick.counts[ZC_EV_MESSAGE] == added && consumer.counts[ZC_EV_MESSAGE] == added);
}

Test(log, spills_a_long_backlog_and_loses_nothing)
{
    capture = capture_new(NULL, MIB, 1024 * MIB);
    attach(&consumer, UINT64_MAX);
    size_t added = capture_flood(capture, LONG_BACKLOG);
    cr_assert_gt(fake_spill.copies, 0);
    cr_assert_lt(zc_log_size(capture->log), LONG_BACKLOG);
    catch_up(&consumer);
    cr_assert_eq(fake_spill.copies, 0);
    detach(&consumer);
    cr_assert_eq(consumer.counts[ZC_EV_MESSAGE], added);
    cr_assert_eq(consumer.counts[ZC_EV_GAP], 0);
}

Test(log, releases_the_spill_of_a_cursor_that_leaves)
{
    capture = capture_new(NULL, MIB, 1024 * MIB);
    attach(&consumer, UINT64_MAX);
    capture_flood(capture, LONG_BACKLOG);
    cr_assert_gt(fake_spill.copies, 0);
    detach(&consumer);
    cr_assert_eq(fake_spill.copies, 0);
    cr_assert_leq(zc_log_size(capture->log), 2 * MIB);
}

static void check_gap(uint64_t spill_limit, bool disk_is_full)
{
    capture = capture_new(NULL, MIB, spill_limit);
    fake_spill.full = disk_is_full;
    attach(&consumer, UINT64_MAX);
    size_t added = capture_flood(capture, 0);
    catch_up(&consumer);
    added += capture_flood(capture, LONG_BACKLOG);
    cr_assert_leq(fake_spill.size, spill_limit + fake_spill.copies * ZC_BLOCK_SLACK);
    read_to_the_end(&consumer);
    cr_assert_eq(consumer.counts[ZC_EV_GAP], 1);
    cr_assert_eq(consumer.counts[ZC_EV_MESSAGE] + consumer.missed, added);
}

Test(log, counts_the_gap_past_the_cap_of_the_spill)
{
    check_gap(2 * MIB, false);
}

Test(log, counts_the_gap_when_the_spill_refuses)
{
    check_gap(1024 * MIB, true);
}

Test(log, has_a_recent_checkpoint_however_quiet_the_program)
{
    capture = capture_new(NULL, 64 * MIB, 0);
    uint64_t now = START;
    for (int minutes = 0; minutes < 600; minutes += 10) {
        capture_add(capture, EVENTS(EVENT(FRAME_MARK, .time = now)));
        zc_log_set_time(capture->log, now += HOUR / 6);
    }
    attach(&consumer, 3 * HOUR);
    read_to_the_end(&consumer);
    cr_assert(now - consumer.start <= 3 * HOUR && now - consumer.start > HOUR);
    cr_assert_eq(consumer.counts[ZC_EV_FRAME_MARK] + consumer.missed, 60);

    attach(&consumer, UINT64_MAX);
    read_to_the_end(&consumer);
    cr_assert_eq(consumer.start, START);
    cr_assert_eq(consumer.counts[ZC_EV_FRAME_MARK], 60);
}

static void open_many_zones(int threads, int depth)
{
    for (int thread = 1; thread <= threads; thread++) {
        zc_log_add(capture->log, THREAD((uint32_t)thread));
        for (int i = 0; i < depth; i++)
            zc_log_add(capture->log, BEGIN(INNER, START));
    }
}

Test(log, writes_a_checkpoint_of_many_blocks)
{
    capture = capture_new(NULL, 0, 0);
    open_many_zones(3, 10000);
    attach(&consumer, UINT64_MAX);
    read_to_the_end(&consumer);
    cr_assert_eq(consumer.counts[ZC_EV_ZONE_BEGIN], 30000);
}

Test(log, is_not_made_without_memory)
{
    capture = capture_new(NULL, 0, 0);
    size_t in_use = memory_in_use();
    struct zc_log *log = NULL;
    for (size_t grants = 0; !log; grants++) {
        cr_assert_eq(memory_in_use(), in_use);
        memory_plan((struct shortage){grants, 1});
        log = zc_log_new(MIB, (struct zc_spill){0}, START);
    }
    zc_log_free(log);
}

Test(log, goes_on_without_memory_and_counts_the_gap)
{
    capture = capture_new(NULL, 64 * MIB, 0);
    attach(&consumer, UINT64_MAX);
    size_t added = capture_flood(capture, 0);
    memory_exhaust();
    added += capture_flood(capture, 3 * MIB);
    memory_restore();
    read_to_the_end(&consumer);
    cr_assert_gt(consumer.missed, 0);
    cr_assert_eq(consumer.counts[ZC_EV_MESSAGE] + consumer.missed, added);
}

Test(log, can_be_entered_where_a_checkpoint_found_no_memory)
{
    for (size_t grants = 0; grants < 8; grants++) {
        if (capture)
            capture_free(capture);
        capture = capture_new(NULL, 0, 0);
        open_many_zones(3, 10000);
        memory_plan((struct shortage){grants, grants % 2 ? 1 : SIZE_MAX});
        attach(&consumer, UINT64_MAX);
        memory_restore();
        capture_add(capture, EVENTS(EVENT(MESSAGE, .time = START + HOUR)));
        catch_up(&consumer);
        cr_assert_eq(consumer.missed, 30000, "after %zu allocations", grants);
        cr_assert_eq(consumer.counts[ZC_EV_MESSAGE], 1);
        cr_assert_eq(consumer.state.thread->id, 3);
        detach(&consumer);
    }
}
