#include "tests/unit/support/scenario.h"

#include "tests/unit/support/capture.h"
#include "tests/unit/support/memory.h"
#include "tests/unit/support/peer.h"
#include "tests/unit/support/program.h"
#include "tests/unit/support/require.h"

enum {
    SEATS = 3,

    /* These keep one scenario short. */
    VIEWERS_MAX = 8,
    BURSTS_MAX = 3,
    CROWDS_MAX = 4,
    FLOODS_MAX = 2,
    LULLS_MAX = 80
};

struct scenario {
    struct choices *choices;
    struct zc_capture *capture;
    uint64_t now;
    struct peer *peers[SEATS];
    size_t viewers;
    size_t bursts;
    size_t crowds;
    size_t floods;
    size_t lulls;
    size_t ended;
};

static struct peer **any_seat(struct scenario *scenario)
{
    return &scenario->peers[choose_byte(scenario->choices) % SEATS];
}

static void end_in_order(struct scenario *scenario, struct peer **seat)
{
    struct peer *peer = *seat;
    if (!peer)
        return;
    zc_log_set_time(scenario->capture->log, scenario->now);
    peer_finish(peer);
    if (peer->session.outcome != ZC_OUTCOME_NO_MEMORY) {
        /* Each event has been either read or counted in a gap. */
        REQUIRE(!peer->decoder || peer->decoder->follower.events == scenario->capture->log->events);
        scenario->ended++;
    }
    peer_free(peer);
    *seat = NULL;
}

static void arrive(struct scenario *scenario)
{
    static const uint32_t protocols[] = {76, 82, ZC_PROTOCOL_NATIVE, 69, 74, ZC_PROTOCOL_NATIVE};
    struct peer **seat = any_seat(scenario);
    if (*seat || scenario->viewers++ >= VIEWERS_MAX)
        return;
    *seat = peer_new(scenario->capture, CHOOSE_FROM(scenario->choices, protocols));
    peer_step(*seat, SIZE_MAX, 0);
}

static void exchange(struct scenario *scenario)
{
    static const size_t sizes[] = {SIZE_MAX, 0, 1, 20, 1000};
    struct peer *peer = *any_seat(scenario);
    size_t send_max = CHOOSE_FROM(scenario->choices, sizes);
    size_t receive_max = CHOOSE_FROM(scenario->choices, sizes);
    zc_log_set_time(scenario->capture->log, scenario->now);
    if (peer)
        peer_step(peer, send_max, receive_max);
}

static void depart(struct scenario *scenario)
{
    end_in_order(scenario, any_seat(scenario));
}

static void vanish(struct scenario *scenario)
{
    struct peer **seat = any_seat(scenario);
    if (*seat)
        peer_free(*seat);
    *seat = NULL;
}

/* Each quiet hour starts a segment, which is the cheap way to a long backlog. */
static void lull(struct scenario *scenario)
{
    static const int lengths[] = {1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 25, 70};
    int hours = CHOOSE_FROM(scenario->choices, lengths);
    for (; hours && scenario->lulls < LULLS_MAX; hours--, scenario->lulls++)
        zc_log_set_time(scenario->capture->log, scenario->now += HOUR + 1);
}

/* A log that has no memory for a new segment takes the oldest from under its cursors. */
static void lull_without_memory(struct scenario *scenario)
{
    memory_exhaust();
    lull(scenario);
    memory_restore();
}

static void flood(struct scenario *scenario)
{
    if (scenario->floods++ < FLOODS_MAX)
        capture_flood(scenario->capture, MIB / 2);
}

static void work_hard(struct scenario *scenario)
{
    uint8_t manner = choose_byte(scenario->choices);
    uint8_t seed = choose_byte(scenario->choices);
    if (scenario->bursts++ >= BURSTS_MAX)
        return;
    struct choices burst = choices_from_seed(seed, 3000 + 30 * (size_t)seed);
    zc_log_seal(scenario->capture->log);
    while (burst.left)
        zc_log_add(scenario->capture->log, busy_event(&burst, &scenario->now, manner));
    zc_log_seal(scenario->capture->log);
}

static void run_short(struct scenario *scenario)
{
    uint8_t choice = choose_byte(scenario->choices);
    memory_plan((struct shortage){.grants = choice % 16, .refusals = choice / 16});
}

static void nest_deeply(struct scenario *scenario)
{
    for (int depth = 4 * choose_byte(scenario->choices); depth > 0; depth--)
        zc_log_add(scenario->capture->log, BEGIN(INNER, scenario->now++));
}

/* More threads on one lock than a viewer takes, or more holds by one. */
static void crowd(struct scenario *scenario)
{
    static const enum zc_kind kinds[] = {ZC_EV_LOCK_WAIT, ZC_EV_LOCK_OBTAIN,
                                         ZC_EV_LOCK_OBTAIN_SHARED};
    struct zc_event step = {.kind = CHOOSE_FROM(scenario->choices, kinds), .id = OUTER, .value = 3};
    uint8_t threads = choose_byte(scenario->choices) % 70;
    if (scenario->crowds++ >= CROWDS_MAX)
        return;
    for (uint32_t i = 0; i < (threads ? threads : 300); i++) {
        if (threads)
            zc_log_add(scenario->capture->log, THREAD(1 + i));
        step.time = scenario->now++;
        zc_log_add(scenario->capture->log, step);
    }
}

size_t play_scenario(struct choices *choices, struct zc_names *names)
{
    static const uint64_t histories[] = {64 * MIB, 2 * MIB, 1, 0};
    static const uint64_t spills[] = {64 * MIB, 1000, 0};
    static void (*const actions[])(struct scenario *) = {
        arrive,    arrive, arrive, exchange, exchange, exchange,  exchange,    exchange,
        work_hard, depart, vanish, lull,     flood,    run_short, nest_deeply, lull_without_memory,
    };

    size_t in_use = memory_in_use();
    uint64_t history = CHOOSE_FROM(choices, histories);
    struct scenario scenario = {
        .choices = choices,
        .capture = capture_new(names, history, CHOOSE_FROM(choices, spills)),
        .now = START,
    };
    while (choices->left) {
        uint8_t choice = choose_byte(choices);
        if (choice < ZC_COUNT(actions))
            actions[choice](&scenario);
        else if (choice == UINT8_MAX)
            crowd(&scenario);
        else
            zc_log_add(scenario.capture->log, any_event(choices, &scenario.now));
    }
    for (size_t i = 0; i < SEATS; i++)
        end_in_order(&scenario, &scenario.peers[i]);

    memory_restore();
    capture_free(scenario.capture);
    REQUIRE(memory_in_use() == in_use);
    return scenario.ended;
}
