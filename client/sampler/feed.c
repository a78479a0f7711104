#include "client/sampler/feed.h"

#include "client/bell.h"
#include "client/callstack.h"
#include "client/gate.h"
#include "client/intern.h"
#include "client/linux/system.h"
#include "client/sampler/events.h"
#include "client/sampler/notices.h"

#include <unistd.h>

enum {
    QUEUE_SIZE = 1 << 16,

    /* Sixteenths of the table of stacks that samples may fill, with ever less detail. */
    EXACT_SHARE = 4,
    FUNCTION_SHARE = 7,
    INNERMOST_SHARE = 8
};

/* An event's fields. A thread's name has the thread as `value`, and so has its exit. */
struct item {
    uint32_t kind : 8;
    uint32_t aux : 24;
    uint32_t id;
    uint64_t time;
    uint64_t value;
};

static struct item items[QUEUE_SIZE];

/* Release and acquire: each hands the items that it has passed to the other thread. */
static _Atomic uint32_t head;
static _Atomic uint32_t tail;

static struct producer {
    bool was_open;
    bool is_open;
    uint64_t change_time;
    uint64_t losses; /* That have yet to be told. */
    uint64_t loss_time;
    struct zc_map threads; /* The set of those that have been named. */
    uint32_t running[ZC_RINGS_MAX];
} producer;

/* These last as long as the table does. */
static struct budget {
    size_t stacks;
    size_t bytes;
    uint64_t label;
    uint32_t stand_in;
} budget;

static struct consumer {
    struct zc_map names; /* What we called each thread, as uint32_t. The program's name wins. */
    const struct zc_segment *told[ZC_NOTICES]; /* The oldest there was, when each was last given. */
} consumer;

static bool put(struct item item)
{
    uint32_t at = atomic_load_explicit(&head, memory_order_relaxed);
    uint32_t used = at - atomic_load_explicit(&tail, memory_order_acquire);
    if (used == QUEUE_SIZE)
        return false;
    items[at % QUEUE_SIZE] = item;
    atomic_store_explicit(&head, at + 1, memory_order_release);
    if (used == QUEUE_SIZE / 4)
        zc_bell_ring();
    return true;
}

void zc_feed_set_open(bool open, uint64_t time)
{
    producer.was_open = producer.is_open;
    producer.is_open = open;
    producer.change_time = time;
}

bool zc_feed_is_open(uint64_t time)
{
    return time < producer.change_time ? producer.was_open : producer.is_open;
}

void zc_feed_notice(enum zc_notice notice, uint32_t number)
{
    put((struct item){ZC_EV_MESSAGE, notice, number, 0, 0});
}

void zc_feed_losses(uint64_t time, uint64_t count)
{
    if (zc_feed_is_open(time)) {
        producer.losses += count;
        producer.loss_time = time;
    }
}

void zc_feed_end_round(void)
{
    if (producer.losses &&
        put((struct item){ZC_EV_SAMPLES_LOST, 0, 0, producer.loss_time, producer.losses}))
        producer.losses = 0;
    if (producer.was_open && !producer.is_open)
        zc_feed_forget_threads(producer.change_time);
    if (head != tail && zc_gate_bits() & ZC_GATE_ASLEEP)
        zc_bell_ring();
}

/* ---- Threads -------------------------------------------------------------------------------- */

static void put_name(uint32_t thread, const char *name)
{
    put((struct item){ZC_EV_THREAD_NAME, 0, zc_intern_text(zc_text_of(name)), 0, thread});
}

static void meet(uint32_t thread)
{
    if (zc_map_find(&producer.threads, thread) || !zc_map_add(&producer.threads, thread, 0))
        return;
    char buffer[16];
    const char *name = zc_thread_name_of(thread, buffer);
    if (name)
        put_name(thread, name);
}

void zc_feed_thread_name(uint32_t thread, const char *name)
{
    if (zc_map_find(&producer.threads, thread) && thread != (uint32_t)getpid())
        put_name(thread, name);
}

void zc_feed_thread_exit(uint64_t time, uint32_t thread)
{
    if (zc_set_try_remove(&producer.threads, thread))
        put((struct item){ZC_EV_THREAD_EXIT, 0, 0, time, thread});
}

void zc_feed_switch_in(uint64_t time, uint32_t cpu, uint32_t thread)
{
    uint32_t previous = producer.running[cpu];
    if (previous == thread || !zc_feed_is_open(time))
        return;
    meet(thread);
    if (put((struct item){ZC_EV_SWITCH, ZC_THREAD_PREEMPTED, cpu, time,
                          previous | (uint64_t)thread << 32}))
        producer.running[cpu] = thread;
}

void zc_feed_switch_out(uint64_t time, uint32_t cpu, uint32_t thread, enum zc_thread_state state)
{
    if (producer.running[cpu] == thread && zc_feed_is_open(time) &&
        put((struct item){ZC_EV_SWITCH, state, cpu, time, thread}))
        producer.running[cpu] = 0;
}

void zc_feed_forget_threads(uint64_t time)
{
    for (uint32_t cpu = 0; cpu < ZC_RINGS_MAX; cpu++) {
        if (producer.running[cpu])
            put((struct item){ZC_EV_SWITCH, ZC_THREAD_SUSPENDED, cpu, time, producer.running[cpu]});
        producer.running[cpu] = 0;
    }
    zc_map_free(&producer.threads);
}

/* ---- Stacks --------------------------------------------------------------------------------- */

static uint32_t intern_within(size_t share, const uint64_t *addresses, size_t depth)
{
    uint32_t stack = zc_intern_known_stack(addresses, depth);
    if (stack || budget.stacks >= ZC_STACKS_MAX / 16 * share ||
        budget.bytes >= ZC_STACK_BYTES_MAX / 16 * share)
        return stack;
    budget.stacks++;
    budget.bytes += (depth + 1) * sizeof *addresses;
    return zc_intern_stack(addresses, depth);
}

static uint32_t intern(const struct zc_sampled_stack *sampled)
{
    if (!budget.label && (budget.label = zc_label_address("(too many call stacks)")))
        budget.stand_in = zc_intern_stack(&budget.label, 1);
    uint32_t stack = intern_within(EXACT_SHARE, sampled->addresses, sampled->depth);
    if (stack)
        return stack;

    /* Most new stacks differ from an old one only in the instruction that was interrupted. */
    uint64_t addresses[ZC_CALLSTACK_MAX];
    memcpy(addresses, sampled->addresses, sampled->depth * sizeof *addresses);
    addresses[0] = sampled->function;
    if ((stack = intern_within(FUNCTION_SHARE, addresses, sampled->depth)))
        return stack;

    zc_feed_notice(ZC_NOTICE_MANY_STACKS, 0);
    addresses[1] = budget.label;
    stack = budget.label ? intern_within(INNERMOST_SHARE, addresses, 2) : 0;
    return stack ? stack : budget.stand_in;
}

void zc_feed_sample(uint64_t time, uint32_t thread, const struct zc_sampled_stack *stack)
{
    if (!zc_feed_is_open(time))
        return;
    meet(thread);
    uint32_t handle = intern(stack);
    if (!handle || !put((struct item){ZC_EV_SAMPLE, handle, thread, time, 0}))
        zc_feed_losses(time, 1);
}

_Static_assert(ZC_STRINGS_MAX <= 1 << 24, "a stack fits an item's aux");

/* ---- The log -------------------------------------------------------------------------------- */

/* Whether the log knows nothing of the thread but a name that we gave it. */
static bool is_unmarked(const struct zc_log *log, uint32_t id)
{
    const struct zc_thread *thread = zc_map_find(&log->state.threads, id);
    const uint32_t *given = zc_map_find(&consumer.names, id);
    return !thread || (given && thread->name == *given && !thread->track.time);
}

/* One that is gone may have had a name from the program, which the log has forgotten by now. */
static void name_thread(struct zc_log *log, uint32_t id, uint32_t name)
{
    if (!is_unmarked(log, id) || !(zc_map_find(&log->state.threads, id) || zc_thread_exists(id)))
        return;
    uint32_t *given = zc_map_get(&consumer.names, id, sizeof *given);
    if (!given)
        return;
    *given = name;
    zc_log_add(log, (struct zc_event){.kind = ZC_EV_THREAD, .id = id});
    zc_log_add(log, (struct zc_event){.kind = ZC_EV_THREAD_NAME, .id = name});
}

/* The drain sees to a thread that has recorded anything. */
static void retire_thread(struct zc_log *log, uint32_t id, uint64_t time)
{
    if (zc_map_find(&log->state.threads, id) && is_unmarked(log, id)) {
        zc_log_add(log, (struct zc_event){.kind = ZC_EV_THREAD, .id = id});
        zc_log_add(log, (struct zc_event){.kind = ZC_EV_THREAD_EXIT, .time = time});
    }
    if (zc_map_find(&consumer.names, id))
        zc_map_remove(&consumer.names, id);
}

static void deliver(struct zc_log *log, struct item item)
{
    if (item.kind == ZC_EV_THREAD_NAME) {
        name_thread(log, (uint32_t)item.value, item.id);
    } else if (item.kind == ZC_EV_THREAD_EXIT) {
        retire_thread(log, (uint32_t)item.value, item.time);
    } else if (item.kind != ZC_EV_MESSAGE) {
        zc_log_add(log, (struct zc_event){.kind = item.kind,
                                          .id = item.id,
                                          .aux = item.aux,
                                          .time = item.time,
                                          .value = item.value});
    } else if (!consumer.told[item.aux] ||
               (item.aux != ZC_NOTICE_MANY_STACKS && consumer.told[item.aux] != log->oldest)) {
        consumer.told[item.aux] = log->oldest;
        zc_notice_log(log, item.aux, item.id);
    }
}

bool zc_feed_deliver(struct zc_log *log)
{
    uint32_t start = atomic_load_explicit(&tail, memory_order_relaxed);
    uint32_t end = atomic_load_explicit(&head, memory_order_acquire);
    if (start == end)
        return false;
    for (uint32_t at = start; at != end; at++)
        deliver(log, items[at % QUEUE_SIZE]);
    atomic_store_explicit(&tail, end, memory_order_release);
    return true;
}

void zc_feed_leave_log(void)
{
    zc_map_free(&consumer.names);
    consumer = (struct consumer){0};
}

void zc_feed_after_fork(void)
{
    producer = (struct producer){0};
    consumer = (struct consumer){0};
    head = tail = 0;
}
