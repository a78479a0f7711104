/*
 * Any calls of the public API, through the real queues and drain, to a viewer. The target plays the
 * loop's part, and that of three threads by taking their queues in turn. The clock is the real one,
 * so a find that depends on time may need several runs to show again.
 */
#include "client/drain.h"
#include "client/intern.h"
#include "client/linux/system.h"
#include "fuzz/calls.h"
#include "fuzz/target.h"
#include "tests/unit/support/capture.h"
#include "tests/unit/support/memory.h"
#include "tests/unit/support/peer.h"
#include "tests/unit/support/require.h"

enum {
    THREADS = 3,
    CALLS_PER_PASS_MAX = 200 /* So that no call has to wait for the drain. */
};

/* With these three, the linker takes the allocator that can fail in place of the client's. */
bool zc_memory_has_run_out(void)
{
    return false;
}

void zc_memory_populate(void *memory, size_t size)
{
    (void)memory, (void)size;
}

void zc_memory_after_fork(void)
{
}

static struct zc_names *open_gate(void)
{
    struct zc_names *names = zc_intern_init();
    REQUIRE(names && zc_queues_init() == 0);
    zc_gate_set(ZC_GATE_NO_COUNTER, !zc_counter_is_trusted());
    zc_gate_set(ZC_GATE_UNSTARTED, false);

    /* The first pause changes repair for good, which must not depend on an earlier input. */
    zc_pause();
    return names;
}

static void run_pass(struct zc_drain *drain, struct peer *peer, bool last)
{
    zc_drain_run(drain);
    zc_drain_note_totals(drain, last);
    peer_step(peer, SIZE_MAX, SIZE_MAX);
}

/* Returns the number of messages that were logged while recording. */
static size_t play(struct choices *choices, struct zc_drain *drain, struct peer *peer)
{
    struct zc_queue *queues[THREADS];
    for (uint32_t i = 0; i < THREADS; i++) {
        queues[i] = zc_queue_attach();
        REQUIRE(queues[i]);
        queues[i]->thread = 1 + i;
    }
    zc_resume();

    struct caller caller = caller_new();
    for (size_t step = 1; choices->left; step++) {
        uint8_t choice = choose_byte(choices);
        if (choice < 208)
            make_call(&caller, choice, choices);
        else if (choice < 240)
            zc_thread_tail = &queues[choice % THREADS]->tail;
        else if (choice < 244)
            memory_plan((struct shortage){.grants = choose_byte(choices) % 16, .refusals = 2});
        if (choice >= 244 || step % CALLS_PER_PASS_MAX == 0)
            run_pass(drain, peer, false);
    }
    memory_restore();
    run_pass(drain, peer, true);

    zc_thread_tail = &zc_no_tail;
    for (size_t i = 0; i < THREADS; i++)
        zc_queue_free(queues[i]);
    return caller.messages;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const uint32_t protocols[] = {76, 82, 69, 74, ZC_PROTOCOL_NATIVE};
    static struct zc_names *names;
    if (!names)
        names = open_gate();

    struct choices choices = {.data = data, .left = size};
    struct zc_drain drain = {0};
    zc_calibration_start(&drain.calibration);
    struct zc_capture capture = {.process.start = drain.calibration.start, .names = names};
    capture.log = zc_log_new(256 * MIB, (struct zc_spill){0}, capture.process.start);
    REQUIRE(capture.log);
    zc_drain_start(&drain, capture.log);
    struct peer *peer = peer_new(&capture, CHOOSE_FROM(&choices, protocols));

    size_t messages = play(&choices, &drain, peer);
    peer_finish(peer);
    if (peer->decoder && peer->decoder->complete) {
        size_t read = trace_count(&peer->trace, ZC_EV_MESSAGE);
        REQUIRE(read <= messages);
        REQUIRE(messages - read <= capture.log->state.drops + peer->decoder->missed);
    }

    peer_free(peer);
    zc_log_free(capture.log);
    zc_buffer_free(&drain.heap);
    return 0;
}
