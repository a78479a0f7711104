/*
 * Usage: events KIND COUNT
 *
 * Writes a recording of about COUNT events to standard output. Four threads take turns. Names,
 * nesting, values and the steps of time are seeded and irregular.
 */
#include "protocol/arguments.h"
#include "protocol/composer.h"
#include "protocol/counter.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    NAMES = 256,
    SERIES = 16,
    THREADS = 4,
    PID = 4000,
    STACK_DEPTH = 16,
    TURN = 500,
    DEPTH_MAX = 12,
    OPEN = 64 /* Blocks, and async spans. */
};

static struct zc_composer *composer;
static uint32_t names[NAMES], locations[NAMES], stacks[NAMES], counters[SERIES];
static uint32_t depths[THREADS];
static size_t thread;
static uint64_t now = 86400000000000;

static uint64_t roll(uint64_t below)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (state >> 24) % below;
}

#define ADD(...) zc_composer_add(composer, (struct zc_event){__VA_ARGS__})
#define TIMED(...) ADD(__VA_ARGS__, .time = now += 20 + roll(400))

static void zone(void)
{
    bool begins = !depths[thread] || (depths[thread] < DEPTH_MAX && roll(2));
    TIMED(begins ? ZC_EV_ZONE_BEGIN : ZC_EV_ZONE_END, .id = begins ? locations[roll(NAMES)] : 0);
    depths[thread] += begins ? 1 : UINT32_MAX;
}

static void arguments(void)
{
    uint8_t packed[64];
    struct zc_argument size = {ZC_ARGUMENT_UINT64, names[0], .value = roll(1 << 20)};
    struct zc_argument peer = {ZC_ARGUMENT_STRING, names[1], .text = {"192.0.2.17:443", 14}};
    uint8_t *end = zc_argument_pack(zc_argument_pack(packed, &size), &peer);
    TIMED(ZC_EV_ZONE_BEGIN, .id = locations[roll(NAMES)]);
    ADD(ZC_EV_ZONE_ARGUMENTS, .text = (const char *)packed, .size = (uint32_t)(end - packed));
    TIMED(.kind = ZC_EV_ZONE_END);
}

static void message(void)
{
    static const char text[] = "loaded the level, its textures and sounds from the cache";
    TIMED(ZC_EV_MESSAGE, .id = 2, .text = text, .size = 20 + (uint32_t)roll(36));
}

static void counter(void)
{
    double value = (double)roll(1000000) / 7;
    if (roll(2))
        TIMED(ZC_EV_COUNTER_INT, .id = counters[roll(SERIES)], .value = roll(1000000));
    else
        TIMED(ZC_EV_PLOT_DOUBLE, .id = names[roll(SERIES)], .value = zc_load64(&value));
}

static void async(void)
{
    static uint64_t open[OPEN], last;
    size_t i = roll(OPEN);
    if (open[i])
        TIMED(ZC_EV_ASYNC_END, .id = locations[i % SERIES], .value = open[i]);
    TIMED(ZC_EV_ASYNC_BEGIN, .id = locations[i % SERIES], .value = open[i] = ++last);
}

static void flow(void)
{
    static uint64_t last;
    last++;
    for (enum zc_kind kind = ZC_EV_FLOW_BEGIN; kind <= ZC_EV_FLOW_END; kind += 2) {
        TIMED(ZC_EV_ZONE_BEGIN, .id = locations[roll(NAMES)]);
        TIMED(kind, .id = locations[0], .value = last);
        TIMED(.kind = ZC_EV_ZONE_END);
    }
}

static void memory(void)
{
    static uint64_t blocks[OPEN], last = 0x7f0000000000;
    size_t i = roll(OPEN);
    if (blocks[i])
        TIMED(ZC_EV_FREE, .value = blocks[i]);
    TIMED(ZC_EV_ALLOC, .value = blocks[i] = last += 4096, .aux = (uint32_t)roll(4096));
}

static void lock(void)
{
    uint64_t number = roll(SERIES);
    for (enum zc_kind kind = ZC_EV_LOCK_WAIT; kind <= ZC_EV_LOCK_RELEASE; kind++)
        TIMED(kind, .id = locations[number], .value = 2 * number);
}

static void fiber(void)
{
    TIMED(ZC_EV_FIBER_ENTER, .id = names[roll(NAMES)]);
    TIMED(.kind = ZC_EV_FIBER_LEAVE);
}

static void frame(void)
{
    TIMED(.kind = ZC_EV_FRAME_MARK);
}

static void gpu(void)
{
    static uint16_t query;
    TIMED(ZC_EV_GPU_BEGIN, .id = locations[roll(NAMES)], .value = query);
    TIMED(ZC_EV_GPU_END, .value = query + 1U);
    for (int i = 0; i < 2; i++) {
        uint64_t ticks = now;
        TIMED(ZC_EV_GPU_TIME, .id = query++, .value = ticks);
    }
}

static void sample(void)
{
    uint32_t id = PID + (uint32_t)thread;
    TIMED(ZC_EV_SAMPLE, .id = id, .aux = stacks[roll(NAMES)]);
}

static void context_switch(void)
{
    TIMED(ZC_EV_SWITCH, .id = (uint32_t)thread, .value = (PID + thread) << 32);
    TIMED(ZC_EV_SWITCH, .id = (uint32_t)thread, .aux = ZC_THREAD_BLOCKED, .value = PID + thread);
}

static void mixed(void)
{
    static void (*const others[])(void) = {arguments, message, counter, async,
                                           flow,      memory,  lock,    fiber,
                                           frame,     gpu,     sample,  context_switch};
    uint64_t choice = roll(4 * ZC_COUNT(others));
    (choice < ZC_COUNT(others) ? others[choice] : zone)();
}

static void define_names(void)
{
    uint32_t file = zc_composer_string(composer, zc_text_of("src/engine/scene.cpp"));
    for (uint32_t i = 0; i < NAMES; i++) {
        char name[32];
        snprintf(name, sizeof name, "update_part_%u", (unsigned)i);
        names[i] = zc_composer_string(composer, zc_text_of(name));
        struct zc_location location = {.function = names[i], .file = file, .line = i};
        locations[i] = zc_composer_location(composer, &location);
        uint64_t addresses[STACK_DEPTH];
        for (size_t j = 0; j < STACK_DEPTH; j++)
            addresses[j] = 0x400000 + roll(4096);
        stacks[i] = zc_composer_stack(composer, addresses, STACK_DEPTH);
    }
    for (size_t i = 0; i < SERIES; i++) {
        struct zc_counter_info info = {.name = names[SERIES + i], .multiplier = 1};
        counters[i] =
            zc_composer_string(composer, (struct zc_text){(const char *)&info, sizeof info});
    }
}

static void write_out(void)
{
    struct zc_buffer *out = &composer->out;
    if (out->failed || (out->size && fwrite(out->data, 1, out->size, stdout) != out->size))
        err(EXIT_FAILURE, "cannot write the recording");
    out->size = 0;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*add)(void);
    } kinds[] = {{"zones", zone},
                 {"arguments", arguments},
                 {"messages", message},
                 {"counters", counter},
                 {"async", async},
                 {"flows", flow},
                 {"memory", memory},
                 {"locks", lock},
                 {"fibers", fiber},
                 {"frames", frame},
                 {"gpu", gpu},
                 {"samples", sample},
                 {"switches", context_switch},
                 {"mixed", mixed}};
    size_t kind = 0;
    while (argc == 3 && kind < ZC_COUNT(kinds) && strcmp(argv[1], kinds[kind].name) != 0)
        kind++;
    if (argc != 3 || kind == ZC_COUNT(kinds))
        errx(EXIT_FAILURE, "usage: %s KIND COUNT", argv[0]);

    composer = zc_composer_new();
    composer->capture.process =
        (struct zc_process){now, 1000000000000000000, .pid = PID, .name = "events"};
    define_names();
    ADD(ZC_EV_GPU_NEW, .time = now, .value = now, .aux = zc_load32(&(float){1}));
    for (uint64_t count = strtoull(argv[2], NULL, 10); composer->capture.log->events < count;) {
        thread = (thread + 1) % THREADS;
        ADD(ZC_EV_THREAD, .id = PID + (uint32_t)thread);
        for (int i = 0; i < TURN; i++)
            kinds[kind].add();
        write_out();
    }
    zc_composer_end(composer, now);
    write_out();
    zc_composer_free(composer);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
