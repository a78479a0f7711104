#include "tests/unit/support/edges.h"

#include "tests/unit/support/capture.h"
#include "tests/unit/support/peer.h"

enum {
    EVENTS_MAX = 30000 /* Several times what fills LZ4's window. */
};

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

bool viewer_gets_edges(struct zc_names *names, const struct trace *trace, uint32_t protocol,
                       size_t piece)
{
    struct zc_capture *capture = capture_new(names, 64 * MIB, 0);
    struct peer *peer = peer_new(capture, protocol);
    for (size_t i = 0; i < trace->count; i += piece) {
        capture_add(capture, trace->events + i, zc_min(piece, trace->count - i));
        peer_catch_up(peer);
    }
    peer_finish(peer);
    bool exact = peer->viewer->edges == digest_edges(trace);
    peer_free(peer);
    capture_free(capture);
    return exact;
}

static void add_run(struct zc_state *state, struct choices *choices, uint64_t *now)
{
    /* Either side of where a delta, a location or a count of literals takes another byte. */
    static const size_t lengths[] = {1, 2, 4, 5, 6, 16, 90, 91, 300, 300, 1100, 5100};
    static const uint64_t steps[] = {1, 7, 255, 256, 16383, 16384};
    static const uint32_t firsts[] = {OUTER, OUTER, INNER, 255, 32764};
    static const uint32_t location_counts[] = {1, 2, 3, 300};
    static const size_t swings[] = {1, 1, 2, 5, 6, 100};
    size_t length = CHOOSE_FROM(choices, lengths);
    uint64_t step = CHOOSE_FROM(choices, steps);
    uint32_t first = CHOOSE_FROM(choices, firsts);
    uint32_t locations = CHOOSE_FROM(choices, location_counts);
    size_t swing = CHOOSE_FROM(choices, swings);
    size_t phase = choose_byte(choices) % 2;
    for (uint32_t i = 0; i < length; i++) {
        *now += step;
        zc_repair_imply(state, (i / swing + phase) % 2 ? END(0, *now)
                                                       : BEGIN(first + i / 2 % locations, *now));
    }
}

struct trace runs_of_edges(struct choices *choices)
{
    static const char text[600];
    struct trace trace = {0};
    struct zc_state state = {.implied = trace_sink(&trace)};
    uint64_t now = START;
    zc_repair_imply(&state, THREAD(1));
    while (choices->left && trace.count < EVENTS_MAX) {
        uint8_t choice = choose_byte(choices);
        if (choice < 160)
            add_run(&state, choices, &now);
        else if (choice < 192)
            zc_repair_imply(&state, THREAD(1 + choice % 2));
        else if (choice < 208)
            zc_repair_imply(&state, EVENT(PLOT_INT, .id = NAME_ALPHA, .time = now));
        else
            zc_repair_imply(&state, EVENT(ZONE_TEXT, .text = text,
                                          .size = choose_byte(choices) + choice % 2 * 300U));
    }
    zc_repair_unwind(&state, now);
    zc_state_clear(&state);
    return trace;
}
