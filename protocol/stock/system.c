/* What the client has from the kernel: samples, scheduling, and the machine's load and power. */
#include "protocol/stock/reader.h"

#include <zonecast/zonecast.h>

/* Tick 0 stands for a time that is not known. */
static uint64_t time_or_latest(struct zc_stock *stock, uint64_t tick)
{
    return tick ? zc_stock_time(stock, tick) : stock->latest;
}

/* ---- Samples -------------------------------------------------------------------------------- */

static void emit_half_sample(struct zc_stock *stock, struct zc_stock_thread *thread)
{
    if (thread->half_sample)
        ZC_STOCK_EMIT(stock, .kind = ZC_EV_SAMPLE, .id = thread->id,
                      .time = thread->half_sample_time, .aux = zc_stock_take(&thread->half_sample));
}

/* Windows gives the kernel's and the program's part of a stack as two samples of one time. */
static void take_half_sample(struct zc_stock *stock, struct zc_stock_thread *thread, uint64_t time,
                             uint32_t stack)
{
    bool completes = thread->half_sample && thread->half_sample_time == time;
    if (completes)
        thread->half_sample = zc_stock_join_stacks(
            stock, zc_stack_of(stock->composer->capture.names, thread->half_sample), stack);
    emit_half_sample(stock, thread);
    thread->half_sample = completes ? 0 : stack;
    thread->half_sample_time = time;
}

void zc_stock_sample(struct zc_stock *stock, const struct zc_stock_record *record)
{
    bool waits = record->type >= ZC_T_CALLSTACK_SAMPLE_CONTEXT_SWITCH;
    unsigned form =
        record->type - (waits ? ZC_T_CALLSTACK_SAMPLE_CONTEXT_SWITCH : ZC_T_CALLSTACK_SAMPLE);
    bool packed = stock->dialect.packed;
    uint64_t time = zc_stock_advance_packed(stock, &stock->context_clock,
                                            record->fields + (packed ? 4 : 0), form);
    time = stock->context_clock ? time : stock->latest;

    uint32_t stack = zc_stock_take(&stock->slots.stack);
    struct zc_stock_thread *thread =
        zc_stock_thread(stock, zc_load32(record->fields + (packed ? 0 : 8)));
    if (!thread->introduced)
        zc_stock_introduce(stock, thread);
    if (stock->splits_samples && !waits)
        take_half_sample(stock, thread, time, stack);
    else
        ZC_STOCK_EMIT(stock, .kind = waits ? ZC_EV_WAIT_STACK : ZC_EV_SAMPLE, .id = thread->id,
                      .time = time, .aux = stack);
}

void zc_stock_finish_samples(struct zc_stock *stock)
{
    ZC_MAP_FOR_EACH (slot, &stock->threads)
        emit_half_sample(stock, slot->object);
}

/* ---- Scheduling ----------------------------------------------------------------------------- */

/* Windows's states are from 0, and Linux's from 101. */
static enum zc_thread_state state_of(uint8_t state)
{
    switch (state) {
    case 0:
        return ZC_THREAD_NEW;
    case 1:
    case 2:
    case 3:
    case 7:
    case 103:
        return ZC_THREAD_PREEMPTED;
    case 6:
    case 101:
        return ZC_THREAD_UNINTERRUPTIBLE;
    case 105:
    case 106:
        return ZC_THREAD_SUSPENDED;
    case 109:
        return ZC_THREAD_DYING;
    case 4:
    case 108:
        return ZC_THREAD_DEAD;
    default:
        return ZC_THREAD_BLOCKED;
    }
}

static void take_switch(struct zc_stock *stock, const uint8_t *fields, uint64_t time)
{
    struct zc_stock_thread *next = zc_stock_thread(stock, zc_load32(fields + 12));
    uint8_t cpu = fields[16];
    if (next->id && !next->scheduled)
        zc_stock_ask_later(stock,
                           (struct zc_query){.kind = ZC_QUERY_EXTERNAL_NAME, .key = next->id});
    next->scheduled = true;
    stock->running[cpu] = next->id;
    ZC_STOCK_EMIT(stock, .kind = ZC_EV_SWITCH, .time = time, .id = cpu, .aux = state_of(fields[18]),
                  .value = zc_load64(fields + 8));
}

void zc_stock_scheduling(struct zc_stock *stock, const struct zc_stock_record *record)
{
    const uint8_t *fields = record->fields;
    uint64_t time = zc_stock_advance(stock, &stock->context_clock, fields);
    if (record->type == ZC_T_CONTEXT_SWITCH) {
        take_switch(stock, fields, time);
        return;
    }
    bool has_cpu = stock->dialect.long_switches;
    uint64_t waker = has_cpu ? stock->running[fields[12]] : 0;
    ZC_STOCK_EMIT(stock, .kind = ZC_EV_WAKEUP, .time = time, .id = has_cpu ? fields[12] : 0,
                  .value = zc_load32(fields + 8) | waker << 32);
}

/* The three parts of one answer. They may be slow, so no event waits for them. */
void zc_stock_external(struct zc_stock *stock, const struct zc_stock_record *record)
{
    struct zc_stock_thread *thread = zc_stock_thread(stock, zc_load32(record->fields));
    if (record->type == ZC_T_TID_TO_PID) {
        uint32_t pid = zc_load32(record->fields + 8);
        thread->process = pid == stock->composer->capture.process.pid ? 0 : pid;
        return;
    }
    if (record->type == ZC_T_EXTERNAL_NAME) {
        zc_stock_count_late_answer(stock);
        thread->process_name = zc_composer_string(stock->composer, record->tail);
    } else {
        thread->external_name = zc_composer_string(stock->composer, record->tail);
    }
    if (!thread->process_name || !thread->external_name || thread->introduced)
        return;
    zc_stock_switch(stock, thread);
    ZC_STOCK_EMIT(stock, .kind = ZC_EV_THREAD_NAME, .id = thread->external_name,
                  .aux = thread->process);
    if (thread->process)
        ZC_STOCK_EMIT(stock, .kind = ZC_EV_PROCESS_NAME, .id = thread->process,
                      .aux = thread->process_name);
}

/* ---- The machine ---------------------------------------------------------------------------- */

/* Energy becomes a plot in watts. A domain's first report only starts its clock. */
static void take_energy(struct zc_stock *stock, const uint8_t *fields)
{
    uint64_t time = zc_stock_time(stock, zc_load64(fields));
    uint64_t key = zc_load64(fields + 16);
    uint64_t *previous = zc_stock_get(stock, &stock->power_times, key, sizeof *previous);
    if (!previous || time <= *previous)
        return;
    double watts = (double)zc_load64(fields + 8) * 1000 / (double)(time - *previous);
    ZC_STOCK_EMIT(stock, .kind = *previous ? ZC_EV_PLOT_DOUBLE : ZC_EV_PLOT_CONFIG, .time = time,
                  .value = *previous ? zc_load64(&watts) : ZC_PLOT_WATTS | 1 << 16,
                  .id = zc_stock_refer(stock, ZC_STOCK_STRINGS, key, ZC_STOCK_ID));
    *previous = time;
}

void zc_stock_machine(struct zc_stock *stock, const struct zc_stock_record *record)
{
    const uint8_t *fields = record->fields;
    switch (record->type) {
    case ZC_T_SYS_TIME_REPORT:
        ZC_STOCK_EMIT(stock, .kind = ZC_EV_CPU_LOAD,
                      .time = zc_stock_time(stock, zc_load64(fields)),
                      .value = zc_load32(fields + 8));
        break;
    case ZC_T_SYS_POWER_REPORT:
        take_energy(stock, fields);
        break;
    case ZC_T_CPU_TOPOLOGY:
        ZC_STOCK_EMIT(stock, .kind = ZC_EV_CPU, .value = zc_load64(fields),
                      .aux = zc_load32(fields + 8), .id = zc_load32(fields + 12));
        break;
    default:
        ZC_STOCK_EMIT(stock, .kind = ZC_EV_HARDWARE_SAMPLE,
                      .id = record->type - ZC_T_HW_SAMPLE_CPU_CYCLE,
                      .time = time_or_latest(stock, zc_load64(fields + 8)),
                      .value = zc_stock_address(zc_load64(fields)));
    }
}
