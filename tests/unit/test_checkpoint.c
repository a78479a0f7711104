#include "protocol/checkpoint.h"
#include "tests/unit/support/capture.h"
#include "tests/unit/support/program.h"
#include "tests/unit/support/rules.h"
#include "tests/unit/support/trace.h"

#include <criterion/criterion.h>

static void repair_into(void *state, const struct zc_event *event)
{
    zc_repair_imply(state, *event);
}

static void ignore(void *context, const struct zc_event *event)
{
    (void)context;
    (void)event;
}

static bool same_zones(const struct zc_track *a, const struct zc_track *b)
{
    size_t depth = zc_stack_depth(&a->stack);
    return depth == zc_stack_depth(&b->stack) &&
           memcmp(a->stack.base, b->stack.base, (depth + 1) * sizeof *a->stack.base) == 0;
}

static void compare_tracks(struct zc_state *original, struct zc_state *copy)
{
    ZC_MAP_FOR_EACH (slot, &original->threads) {
        const struct zc_thread *a = slot->object;
        const struct zc_thread *b = zc_state_thread(copy, a->id);
        cr_assert(a->name == b->name && same_zones(&a->track, &b->track));
        cr_assert(a->fiber ? b->fiber && a->fiber->name == b->fiber->name : !b->fiber);
    }
    ZC_MAP_FOR_EACH (slot, &original->fibers) {
        const struct zc_fiber *a = slot->object;
        const struct zc_fiber *b = zc_state_fiber(copy, a->name);
        cr_assert(a->running == b->running && same_zones(&a->track, &b->track));
        cr_assert(!a->running || a->group == b->group);
    }
    cr_assert(!original->thread || original->thread->id == copy->thread->id);
}

static void compare_the_rest(const struct zc_state *original, const struct zc_state *copy)
{
    ZC_MAP_FOR_EACH (slot, &original->plots) {
        const struct zc_plot *a = slot->object;
        const struct zc_plot *b = zc_map_find(&copy->plots, slot->key);
        cr_assert(a->configured ? b && a->style == b->style && a->color == b->color : !b);
    }
    ZC_MAP_FOR_EACH (slot, &original->frame_sets) {
        const struct zc_frame_set *a = slot->object;
        const struct zc_frame_set *b = zc_map_find(&copy->frame_sets, slot->key);
        cr_assert_eq(a->phase == ZC_FRAMES_OPEN, b && b->phase == ZC_FRAMES_OPEN);
    }
    cr_assert_eq(original->faults.count, copy->faults.count);
    cr_assert_eq(original->lasting_order.size, copy->lasting_order.size);
    if (original->lasting_order.size)
        cr_assert_arr_eq(original->lasting_order.data, copy->lasting_order.data,
                         copy->lasting_order.size);
    cr_assert(original->repairs == copy->repairs && original->drops == copy->drops);
}

Test(checkpoint, recreates_any_state_so_that_what_follows_needs_no_repair)
{
    for (uint64_t seed = 0; seed < 200; seed++) {
        struct choices choices = choices_from_seed(seed, 10 * seed);
        struct rules rules = {0};
        struct zc_state original = {.implied = {ignore, NULL}};
        struct zc_state copy = {.implied = rules_sink(&rules), .incomplete = true};
        uint64_t now = START;
        while (choices.left)
            zc_repair_imply(&original, any_event(&choices, &now));
        zc_checkpoint_write(&original, now, (struct zc_sink){repair_into, &copy});
        compare_tracks(&original, &copy);
        compare_the_rest(&original, &copy);

        uint64_t repairs = copy.repairs;
        uint64_t drops = copy.drops;
        original.implied = (struct zc_sink){repair_into, &copy};
        for (choices.left = 500; choices.left;) {
            struct zc_event event = any_event(&choices, &now);
            if (event.kind != ZC_EV_REPAIRS && event.kind != ZC_EV_DROPS)
                zc_repair_imply(&original, event);
        }
        cr_assert(copy.repairs == repairs && copy.drops == drops, "seed %d", (int)seed);
        zc_state_clear(&original);
        zc_state_clear(&copy);
        rules_free(&rules);
    }
}

Test(checkpoint, begins_open_zones_again_up_to_the_last_event_of_their_track)
{
    struct zc_state state = {.implied = {ignore, NULL}};
    const struct zc_event events[] = {THREAD(1), BEGIN(OUTER, 10), BEGIN(INNER, 20),
                                      EVENT(MESSAGE, .time = 90), EVENT(FRAME_MARK, .time = 95)};
    for (size_t i = 0; i < ZC_COUNT(events); i++)
        zc_repair_imply(&state, events[i]);
    struct trace out = {0};
    zc_checkpoint_write(&state, 100, trace_sink(&out));
    cr_assert(trace_has(&out, 0,
                        EVENTS(EVENT(CHECKPOINT, .time = 100, .value = 1), THREAD(1),
                               BEGIN(OUTER, 89), BEGIN(INNER, 90))));
    trace_free(&out);
    zc_state_clear(&state);
}

Test(checkpoint, is_read_only_at_the_start_and_after_missed_blocks)
{
    static const struct {
        enum zc_block_type type;
        uint32_t number;
        uint32_t events;
        bool read;
    } blocks[] = {
        {ZC_BLOCK_EVENTS, 0, 10, false},          {ZC_BLOCK_CHECKPOINT, 1, 10, true},
        {ZC_BLOCK_CHECKPOINT_MORE, 1, 10, true},  {ZC_BLOCK_EVENTS, 1, 15, true},
        {ZC_BLOCK_CHECKPOINT, 2, 15, false},      {ZC_BLOCK_CHECKPOINT_MORE, 2, 15, false},
        {ZC_BLOCK_EVENTS, 2, 20, true},           {ZC_BLOCK_EVENTS, 4, 40, false},
        {ZC_BLOCK_CHECKPOINT_MORE, 5, 40, false}, {ZC_BLOCK_CHECKPOINT, 6, 47, true},
        {ZC_BLOCK_EVENTS, 6, 50, true},
    };
    struct trace out = {0};
    struct zc_state state = {.implied = trace_sink(&out)};
    struct zc_follower follower = {0};
    for (size_t i = 0; i < ZC_COUNT(blocks); i++) {
        struct zc_block_header header = {.type = blocks[i].type,
                                         .number = blocks[i].number,
                                         .events = blocks[i].events,
                                         .time = 100 * i};
        cr_assert_eq(zc_follow(&follower, &state, &header), blocks[i].read, "block %zu", i);
        if (i == 3) {
            zc_repair_imply(&state, THREAD(1));
            zc_repair_imply(&state, BEGIN(OUTER, 350));
        }
    }
    cr_assert(trace_is(&out, EVENTS(EVENT(GAP, .time = 100, .value = 10, .aux = 1), THREAD(1),
                                    BEGIN(OUTER, 350), END(OUTER, 351),
                                    EVENT(GAP, .time = 900, .value = 27))));
    trace_free(&out);
    zc_state_clear(&state);
}
