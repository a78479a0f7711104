/*
 * A whole session over a small log. The input is five bytes that make a plan, and then whatever
 * the peer sends. The output must suit a viewer that sent this, with one answer for each query.
 */
#include "fuzz/target.h"
#include "tests/unit/support/capture.h"
#include "tests/unit/support/choices.h"
#include "tests/unit/support/memory.h"
#include "tests/unit/support/peer.h"
#include "tests/unit/support/require.h"

enum {
    OUTPUT_MAX = 1 << 20,

    FLAG_BUSY = 1,
    FLAG_NO_HISTORY = 2,
    FLAG_STALLS = 4 /* The peer reads nothing until it has sent all that it can. */
};

struct plan {
    uint8_t flags;
    size_t send_max;
    size_t receive_max;
    size_t finish_step;   /* 0 for never. */
    size_t first_refusal; /* Which allocation fails; 0 for none. */
};

static struct plan choose_plan(struct choices *choices)
{
    struct plan plan = {.flags = choose_byte(choices)};
    plan.send_max = choose_byte(choices);
    plan.receive_max = 16 * (size_t)choose_byte(choices);
    plan.finish_step = choose_byte(choices);
    plan.first_refusal = choose_byte(choices);
    plan.send_max = plan.send_max ? plan.send_max : SIZE_MAX;
    plan.receive_max = plan.receive_max ? plan.receive_max : SIZE_MAX;
    return plan;
}

/* The sample names, and one that is as long as can be and does not compress. */
static struct zc_names *make_names(void)
{
    static char noise[ZC_TEXT_MAX];
    struct choices choices = choices_from_seed(1, sizeof noise);
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i] = (char)choose_byte(&choices);
    struct zc_names *names = sample_names();
    REQUIRE(zc_names_define_string(names, NAME_FREE, (struct zc_text){noise, sizeof noise}));
    return names;
}

static struct zc_capture *make_capture(const struct plan *plan)
{
    static struct zc_names *names;
    if (!names)
        names = make_names();
    struct zc_capture *capture = capture_new(names, plan->flags & FLAG_NO_HISTORY ? 0 : MIB, 0);
    capture_add(capture, EVENTS(THREAD(1), EVENT(THREAD_NAME, .id = NAME_ALPHA),
                                BEGIN(OUTER, START + 10), ENTER(NAME_BETA, START + 20),
                                BEGIN(INNER, START + 30), EVENT(ZONE_TEXT, TEXT("text")), THREAD(2),
                                EVENT(MESSAGE, .time = START + 40, TEXT("message")),
                                EVENT(PLOT_INT, .id = NAME_ALPHA, .time = START + 50, .value = 1),
                                EVENT(FRAME_MARK, .time = START + 60),
                                EVENT(FRAME_START, .id = NAME_FRAME, .time = START + 70)));
    zc_log_set_time(capture->log, START + 100);
    return capture;
}

static struct peer *make_peer(const struct zc_capture *capture, const uint8_t *sent, size_t size)
{
    struct peer *peer = peer_new(capture, size >= ZC_HELLO_SIZE ? zc_load32(sent + 8) : 0);
    peer->to_send.size = 0;
    bytes_append(&peer->to_send, sent, size);
    if (!peer->viewer)
        return peer;

    peer->mute = peer->viewer->scripted = true;
    for (size_t at = ZC_HELLO_SIZE; at + ZC_QUERY_SIZE <= size; at += ZC_QUERY_SIZE) {
        if (sent[at] < QUERY_TYPES)
            viewer_ask(peer->viewer, sent[at], zc_load64(sent + at + 1));
    }
    return peer;
}

static void converse(struct peer *peer, const struct plan *plan)
{
    const uint8_t *output;
    for (size_t unsent = 0; plan->flags & FLAG_STALLS && unsent != peer->to_send.size;) {
        unsent = peer->to_send.size;
        peer_step(peer, plan->send_max, 0);
    }
    bool more = true;
    for (size_t step = 1; more || step <= plan->finish_step; step++) {
        REQUIRE(zc_session_output(&peer->session, &output) <= OUTPUT_MAX);
        if (step == plan->finish_step)
            zc_session_finish(&peer->session);
        more = peer_step(peer, plan->send_max, step < 256 ? plan->receive_max : SIZE_MAX);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct choices choices = {.data = data, .left = size};
    struct plan plan = choose_plan(&choices);
    struct zc_capture *capture = make_capture(&plan);
    struct peer *peer = make_peer(capture, choices.data, choices.left);
    struct zc_session *session = &peer->session;
    session->busy = plan.flags & FLAG_BUSY;
    if (plan.first_refusal)
        memory_plan((struct shortage){plan.first_refusal - 1, 1});

    converse(peer, &plan);
    if (session->phase == ZC_PHASE_HELLO) {
        REQUIRE(choices.left < ZC_HELLO_SIZE && peer->received.size == 0);
    } else if (session->phase == ZC_PHASE_OVER) {
        REQUIRE(session->outcome != ZC_OUTCOME_NO_MEMORY || plan.first_refusal);
    } else if (peer->viewer) {
        REQUIRE(peer->viewer->unanswered == 0);
        REQUIRE(peer->viewer->terminated == (session->phase == ZC_PHASE_ENDED));
    } else {
        REQUIRE(peer->decoder->complete == (session->phase == ZC_PHASE_ENDED));
    }

    memory_restore();
    peer_free(peer);
    capture_free(capture);
    return 0;
}
