/*
 * The viewer asserts that a thread goes in and out by turns, that it leaves the CPU which it came
 * to, and that time never falls for either. So we keep its picture, and send what leads from that.
 */
#include "protocol/tracy/scheduling.h"

#include "protocol/tracy/records.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    THREADS_MAX = 65000, /* The viewer has a 16-bit index for those that it has seen switch. */
    NO_WAIT_REASON = 100,
    LOSS_INTERVAL = 1000000000
};

struct thread {
    uint64_t time; /* Of its last switch or wake-up. */
    uint64_t sample_time;
    bool has_switches;
    uint8_t cpu;
    bool is_running;
    bool is_woken;
};

/* Null for thread 0, and for one whose switches the viewer has no room for. */
static struct thread *thread_of(struct zc_tracy *tracy, uint32_t id)
{
    struct zc_tracy_schedule *schedule = &tracy->schedule;
    struct thread *thread = zc_map_find(&schedule->threads, id);
    if (thread && thread->has_switches)
        return thread;
    if (!id || schedule->switching_threads == THREADS_MAX ||
        !(thread = zc_tracy_get(tracy, &schedule->threads, id, sizeof *thread)))
        return NULL;
    schedule->switching_threads++;
    thread->has_switches = true;
    return thread;
}

static uint64_t tick(struct zc_tracy *tracy, uint64_t time)
{
    uint64_t delta = time - tracy->schedule.clock;
    tracy->schedule.clock = time;
    return delta;
}

/* ---- Samples -------------------------------------------------------------------------------- */

/* In the enum, its 32-bit and 16-bit forms follow `wide`. */
static uint8_t *put_sample(struct zc_tracy *tracy, uint8_t *at, enum zc_record wide,
                           uint32_t thread, uint64_t time)
{
    const uint64_t first32 = 1 << 16;
    const uint64_t first64 = first32 + (1ULL << 32);
    uint64_t delta = tick(tracy, time);
    if (!tracy->dialect.packed)
        return zc_put32(zc_put64(zc_tracy_record(tracy, at, wide), delta), thread);
    if (delta < first32)
        return zc_put16(zc_put32(zc_tracy_record(tracy, at, wide + 2), thread), (uint16_t)delta);
    if (delta < first64)
        return zc_put32(zc_put32(zc_tracy_record(tracy, at, wide + 1), thread),
                        (uint32_t)(delta - first32));
    return zc_put64(zc_put32(zc_tracy_record(tracy, at, wide), thread),
                    (int64_t)delta < 0 ? delta : delta - first64);
}

/* One that is out of order moves forward, and so still counts. */
static void send_sample(struct zc_tracy *tracy, const struct zc_event *event, enum zc_record record)
{
    /* The viewer takes its time zero for "unknown". */
    if (!event->id || event->time <= tracy->origin)
        return;
    struct thread *thread =
        zc_tracy_get(tracy, &tracy->schedule.threads, event->id, sizeof *thread);
    if (!thread)
        return;
    thread->sample_time = zc_max(event->time, thread->sample_time + 1);
    uint8_t *at = zc_tracy_stack_payload(tracy, tracy->wire.at, event->aux);
    zc_wire_advance(&tracy->wire, put_sample(tracy, at, record, event->id, thread->sample_time));
}

static void send_hardware_sample(struct zc_tracy *tracy, const struct zc_event *event)
{
    if (event->id > ZC_T_HW_SAMPLE_BRANCH_MISS - ZC_T_HW_SAMPLE_CPU_CYCLE)
        return;
    uint8_t *at = zc_tracy_record(tracy, tracy->wire.at, ZC_T_HW_SAMPLE_CPU_CYCLE + event->id);
    zc_wire_advance(&tracy->wire, zc_put64(zc_put64(at, event->value), event->time));
}

static void tell_losses(struct zc_tracy *tracy, uint64_t time)
{
    struct zc_tracy_schedule *schedule = &tracy->schedule;
    if (schedule->losses == schedule->losses_told)
        return;
    schedule->losses_told = schedule->losses;
    schedule->told_time = time;
    char line[80];
    int size =
        snprintf(line, sizeof line, "zonecast: %" PRIu64 " samples lost so far.", schedule->losses);
    struct zc_event message = {
        .id = ZC_TRACY_SEVERITY_WARNING, .time = time, .text = line, .size = (uint32_t)size};
    uint8_t *at = zc_tracy_thread(tracy, tracy->wire.at, ZC_TRACY_THREAD_NOTICES);
    zc_wire_advance(&tracy->wire, zc_tracy_message(tracy, at, &message, true));
}

/* ---- Switches ------------------------------------------------------------------------------- */

/* The viewer's numbers for the letters of `ps`: R, S, D, T, R, Z and X. */
static uint8_t state_number(uint32_t state)
{
    static const uint8_t numbers[] = {
        [ZC_THREAD_PREEMPTED] = 103, [ZC_THREAD_BLOCKED] = 104, [ZC_THREAD_UNINTERRUPTIBLE] = 101,
        [ZC_THREAD_SUSPENDED] = 105, [ZC_THREAD_NEW] = 103,     [ZC_THREAD_DYING] = 109,
        [ZC_THREAD_DEAD] = 108,
    };
    return numbers[state < ZC_COUNT(numbers) ? state : ZC_THREAD_BLOCKED];
}

/* Has `id`, which is running nowhere else, take the CPU from whichever thread has it. */
static void hand_over(struct zc_tracy *tracy, uint8_t cpu, uint32_t id, uint64_t time,
                      uint32_t state)
{
    struct zc_tracy_schedule *schedule = &tracy->schedule;
    uint32_t previous = schedule->cpus[cpu].thread;
    struct thread *going = zc_map_find(&schedule->threads, previous);
    struct thread *coming = zc_map_find(&schedule->threads, id);
    if (!going && !coming)
        return;
    time = zc_max(zc_max(time, schedule->cpus[cpu].time), coming ? coming->time : 0);
    schedule->cpus[cpu].time = time;
    schedule->cpus[cpu].thread = id;
    if (going)
        *going = (struct thread){time, going->sample_time, true, cpu, false, false};
    if (coming)
        *coming = (struct thread){time, coming->sample_time, true, cpu, true, false};

    uint8_t *at = zc_tracy_record(tracy, tracy->wire.at, ZC_T_CONTEXT_SWITCH);
    at = zc_put32(zc_put32(zc_put64(at, tick(tracy, time)), previous), id);
    at = zc_put8(zc_put8(zc_put8(at, cpu), NO_WAIT_REASON), state_number(state));
    zc_wire_advance(&tracy->wire, tracy->dialect.long_switches ? zc_put8(zc_put16(at, 0), 0) : at);
}

static void send_switch(struct zc_tracy *tracy, const struct zc_event *event)
{
    if (event->id >= ZC_TRACY_CPUS)
        return;
    uint8_t cpu = (uint8_t)event->id;
    uint32_t id = (uint32_t)(event->value >> 32);
    const struct thread *coming = thread_of(tracy, id);
    if (coming && coming->is_running && coming->cpu != cpu)
        hand_over(tracy, coming->cpu, 0, event->time, ZC_THREAD_PREEMPTED);
    bool is_expected = tracy->schedule.cpus[cpu].thread == (uint32_t)event->value;
    hand_over(tracy, cpu, coming ? id : 0, event->time,
              is_expected ? event->aux : ZC_THREAD_PREEMPTED);
}

static void send_wakeup(struct zc_tracy *tracy, const struct zc_event *event)
{
    struct thread *thread = thread_of(tracy, (uint32_t)event->value);
    if (!thread || thread->is_running || thread->is_woken)
        return;
    thread->is_woken = true;
    thread->time = zc_max(thread->time, event->time);
    uint8_t *at = zc_tracy_record(tracy, tracy->wire.at, ZC_T_THREAD_WAKEUP);
    at = zc_put32(zc_put64(at, tick(tracy, thread->time)), (uint32_t)event->value);
    if (tracy->dialect.long_switches)
        at = zc_put16(zc_put8(at, event->id < ZC_TRACY_CPUS ? (uint8_t)event->id : 0), 0);
    zc_wire_advance(&tracy->wire, at);
}

void zc_tracy_schedule(struct zc_tracy *tracy, const struct zc_event *event)
{
    struct zc_tracy_schedule *schedule = &tracy->schedule;
    if (event->kind == ZC_EV_SAMPLE)
        send_sample(tracy, event, ZC_T_CALLSTACK_SAMPLE);
    else if (event->kind == ZC_EV_WAIT_STACK)
        send_sample(tracy, event, ZC_T_CALLSTACK_SAMPLE_CONTEXT_SWITCH);
    else if (event->kind == ZC_EV_HARDWARE_SAMPLE)
        send_hardware_sample(tracy, event);
    else if (event->kind == ZC_EV_SWITCH)
        send_switch(tracy, event);
    else if (event->kind == ZC_EV_WAKEUP)
        send_wakeup(tracy, event);
    else
        schedule->losses += event->value;
    if (!schedule->told_time || event->time > schedule->told_time + LOSS_INTERVAL)
        tell_losses(tracy, event->time);
}

void zc_tracy_settle_schedule(struct zc_tracy *tracy, uint64_t time)
{
    for (size_t cpu = 0; cpu < ZC_TRACY_CPUS; cpu++)
        hand_over(tracy, (uint8_t)cpu, 0, time, ZC_THREAD_SUSPENDED);
    tell_losses(tracy, zc_max(time, zc_max(tracy->schedule.clock, tracy->origin)));
}
