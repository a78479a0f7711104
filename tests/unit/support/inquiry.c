#include "tests/unit/support/inquiry.h"

#include "protocol/stack.h"
#include "tests/unit/support/memory.h"
#include "tests/unit/support/peer.h"
#include "tests/unit/support/require.h"
#include "tests/unit/support/resolver.h"

enum {
    PARAMETER = 5 /* The only one that the program has. */
};

struct inquiry {
    struct choices *choices;
    struct zc_capture *capture;
    struct peer *peer;
    bool flooded;
};

static void ask(struct inquiry *inquiry, enum query type, uint64_t key, uint32_t extra)
{
    struct peer *peer = inquiry->peer;
    uint8_t query[ZC_QUERY_SIZE];
    if (!peer->viewer)
        return;
    zc_query_encode(query, (struct zc_query){(uint8_t)type, key, extra});
    bytes_append(&peer->to_send, query, sizeof query);
    viewer_ask(peer->viewer, type, key);
}

static uint64_t any_address(struct choices *choices)
{
    uint8_t choice = choose_byte(choices);
    if (choice >= 240)
        return choose_number(choices, 8);
    if (choice >= 224)
        return zc_address_in(ZC_GENERATION_TEXT, choice & 1 ? NAME_TEXT_FRAME : NAME_ALPHA);
    if (choice >= 160)
        return MODULE_START + choose_number(choices, 2);
    return choice >= 152 ? MODULE_END : MODULE_START + 0x1000 * (1 + choice % 3);
}

static void ask_frames(struct inquiry *inquiry)
{
    ask(inquiry, QUERY_FRAME, any_address(inquiry->choices), 0);
}

static void ask_symbol(struct inquiry *inquiry)
{
    ask(inquiry, QUERY_SYMBOL, any_address(inquiry->choices), 0);
}

static void ask_code(struct inquiry *inquiry)
{
    static const uint32_t sizes[] = {64, 64, 5, 0, 65, 70000, 128 << 10, UINT32_MAX};
    uint64_t address = any_address(inquiry->choices);
    ask(inquiry, QUERY_SYMBOL_CODE, address, CHOOSE_FROM(inquiry->choices, sizes));
}

static void ask_source(struct inquiry *inquiry)
{
    static const char paths[][36] = {RESOLVED_FILE, "main.c", "main.cc", "main.", ""};
    const char *path = CHOOSE_FROM(inquiry->choices, paths);
    ask(inquiry, QUERY_TRANSFER, strlen(path), 0);
    for (size_t at = 0; at < strlen(path); at += 12)
        ask(inquiry, QUERY_TRANSFER_PART, zc_load64(path + at), zc_load32(path + at + 8));
    ask(inquiry, QUERY_SOURCE_CODE, choose_byte(inquiry->choices), 0);
}

static void ask_anything(struct inquiry *inquiry)
{
    enum query type = QUERY_FRAME + choose_byte(inquiry->choices) % (QUERY_TYPES - QUERY_FRAME);
    uint64_t key = choose_number(inquiry->choices, 8);
    ask(inquiry, type, key, (uint32_t)choose_number(inquiry->choices, 4));
}

/* More addresses than the queue holds, or a longer path than there can be. */
static void flood(struct inquiry *inquiry)
{
    uint8_t choice = choose_byte(inquiry->choices);
    if (inquiry->flooded || choice > 1)
        return;
    inquiry->flooded = true;
    for (size_t i = 0; i < (choice ? ZC_LOOKUPS_MAX + 10 : ZC_PATH_MAX / 10); i++)
        ask(inquiry, choice ? QUERY_FRAME : QUERY_TRANSFER_PART, choice ? 0x401000 : UINT64_MAX,
            UINT32_MAX);
}

static void take_edit(uint32_t index, int32_t value)
{
    (void)value;
    REQUIRE(index == PARAMETER);
}

static void edit_parameter(struct inquiry *inquiry)
{
    uint64_t index = PARAMETER - choose_byte(inquiry->choices) % 2;
    ask(inquiry, QUERY_PARAMETER, index << 32 | choose_number(inquiry->choices, 4), 0);
}

static void record_stack(struct inquiry *inquiry)
{
    static const uint32_t stacks[] = {NAME_MIXED_STACK, NAME_STACK, NAME_TAGGED_STACK};
    struct zc_log *log = inquiry->capture->log;
    zc_log_set_time(log, log->now + 150000000);
    capture_add(inquiry->capture, EVENTS(EVENT(ZONE_BEGIN, .id = OUTER, .time = log->now,
                                               .aux = CHOOSE_FROM(inquiry->choices, stacks))));
    ask(inquiry, QUERY_LOCATION, OUTER, 0);
}

static void exchange(struct inquiry *inquiry)
{
    static const size_t sizes[] = {SIZE_MAX, SIZE_MAX, SIZE_MAX, 0, 1, 20, 1000};
    size_t send_max = CHOOSE_FROM(inquiry->choices, sizes);
    peer_step(inquiry->peer, send_max, CHOOSE_FROM(inquiry->choices, sizes));
}

static void resolve(struct inquiry *inquiry)
{
    resolver_answer(inquiry->choices);
}

static void upset(struct inquiry *inquiry)
{
    uint8_t choice = choose_byte(inquiry->choices);
    resolver_refuse(choice >= 224);
    if (choice < 16)
        memory_plan((struct shortage){.grants = choice, .refusals = 1});
}

static bool conclude(struct inquiry *inquiry)
{
    struct peer *peer = inquiry->peer;
    zc_session_finish(&peer->session);
    do
        peer_catch_up(peer);
    while (resolver_answer(inquiry->choices));
    if (peer->session.outcome == ZC_OUTCOME_NO_MEMORY)
        return false;
    REQUIRE(peer->session.phase == ZC_PHASE_ENDED);
    REQUIRE(peer->viewer ? peer->viewer->terminated && !peer->viewer->unanswered
                         : peer->decoder->complete);
    return true;
}

bool play_inquiry(struct choices *choices, struct zc_names *names)
{
    static const uint32_t protocols[] = {76, 82, 69, 74, ZC_PROTOCOL_NATIVE};
    static void (*const actions[])(struct inquiry *) = {
        exchange,     resolve,      ask_frames, ask_symbol, ask_code,       ask_source,
        record_stack, ask_anything, flood,      upset,      edit_parameter, exchange,
        resolve,      ask_frames,   ask_code,   exchange,
    };

    size_t in_use = memory_in_use();
    uint8_t flags = choose_byte(choices);
    struct zc_capture *capture = capture_new(names, MIB, 0);
    capture->process.cpu = flags & 1 ? ZC_CPU_ARM64 : ZC_CPU_X86_64;
    capture->resolver = resolver_start();
    capture->edit_parameter = take_edit;
    capture_add(capture, EVENTS(THREAD(1), EVENT(PARAMETER, .id = PARAMETER, .aux = NAME_ALPHA),
                                EVENT(MESSAGE, .time = START + 1, .value = NAME_STACK)));
    struct peer *peer = peer_new(capture, CHOOSE_FROM(choices, protocols));
    if (peer->viewer)
        peer->mute = peer->viewer->scripted = true;
    peer_catch_up(peer);

    struct inquiry inquiry = {choices, capture, peer, false};
    while (choices->left)
        CHOOSE_FROM(choices, actions)(&inquiry);
    bool vanishes = flags >= 224;
    bool ended = !vanishes && conclude(&inquiry);

    memory_restore();
    peer_free(peer);
    capture_free(capture);
    REQUIRE(memory_in_use() == in_use);
    return ended;
}
