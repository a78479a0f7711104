/* Reads the rings of all CPUs as one stream, in order of time. */
#include "client/clock.h"
#include "client/linux/system.h"
#include "client/sampler/events.h"
#include "client/sampler/feed.h"
#include "client/sampler/source.h"
#include "protocol/map.h"

#include <asm/perf_regs.h>
#include <errno.h>

/* For each register that is asked for, in the kernel's order: its bit, and our number for it. */
static const uint8_t REGISTERS[][2] = {
#ifdef __x86_64__
    {PERF_REG_X86_AX, 0},   {PERF_REG_X86_BX, 3},   {PERF_REG_X86_CX, 2},   {PERF_REG_X86_DX, 1},
    {PERF_REG_X86_SI, 4},   {PERF_REG_X86_DI, 5},   {PERF_REG_X86_BP, 6},   {PERF_REG_X86_SP, 7},
    {PERF_REG_X86_IP, 16},  {PERF_REG_X86_R8, 8},   {PERF_REG_X86_R9, 9},   {PERF_REG_X86_R10, 10},
    {PERF_REG_X86_R11, 11}, {PERF_REG_X86_R12, 12}, {PERF_REG_X86_R13, 13}, {PERF_REG_X86_R14, 14},
    {PERF_REG_X86_R15, 15},
#else
    {PERF_REG_ARM64_X29, ZC_REGISTER_FP},
    {PERF_REG_ARM64_LR, ZC_REGISTER_LINK},
    {PERF_REG_ARM64_SP, ZC_REGISTER_SP},
    {PERF_REG_ARM64_PC, ZC_REGISTER_IP},
#endif
};

/* It starts a sample, and ends any other record. */
struct stamp {
    uint32_t process;
    uint32_t thread;
    uint64_t time;
    uint64_t event;
};

struct reader {
    uint64_t tail;
    uint64_t head;
    struct perf_event_header header; /* Of the record at the tail. */
    struct stamp stamp;
    uint64_t previous_time; /* Of the record before that. */
    uint64_t throttled_since;
};

static struct perf {
    uint64_t period;
    bool switches;
    struct zc_map events; /* From thread and CPU, to the one event whose samples count. */
    struct reader readers[ZC_RINGS_MAX];
} perf;

/* The lock is for the loop, which looks at the rings while this thread sleeps. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct zc_rings rings;

int zc_perf_open(uint64_t period, bool switches)
{
    struct perf_event_attr model = {
        .size = sizeof model,
        .type = PERF_TYPE_SOFTWARE,
        .config = PERF_COUNT_SW_CPU_CLOCK,
        .sample_period = period,
        .sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_REGS_USER |
                       PERF_SAMPLE_STACK_USER,
        .sample_id_all = 1,
        .inherit = 1,
        .inherit_thread = 1,
        .remove_on_exec = 1,
        .exclude_hv = 1,
        .comm = 1,
        .task = 1,
        .context_switch = switches,
        .use_clockid = 1,
        .clockid = CLOCK_MONOTONIC,
    };
    for (size_t i = 0; i < ZC_COUNT(REGISTERS); i++)
        model.sample_regs_user |= 1ULL << REGISTERS[i][0];

    pthread_mutex_lock(&lock);
    int error = zc_events_open(&rings, &model);
    if (error == -EBADF)
        error = zc_events_open(&rings, &model);
    pthread_mutex_unlock(&lock);
    perf.period = period;
    perf.switches = switches;
    memset(perf.readers, 0, rings.count * sizeof *perf.readers);
    if (!error && rings.unsampled_threads)
        zc_feed_notice(ZC_NOTICE_UNSAMPLED_THREADS, (uint32_t)rings.unsampled_threads);
    return error;
}

void zc_perf_close(void)
{
    pthread_mutex_lock(&lock);
    zc_events_close(&rings);
    pthread_mutex_unlock(&lock);
    zc_map_free(&perf.events);
}

/* Acquire: the kernel wrote the records before it moved the head. */
static uint64_t head_of(const struct perf_event_mmap_page *ring)
{
    return __atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE);
}

bool zc_perf_has_news(void)
{
    bool news = false;
    if (pthread_mutex_trylock(&lock) != 0)
        return false;
    for (size_t cpu = 0; cpu < rings.count && !news; cpu++) {
        /* Relaxed: a stale tail costs one needless round. */
        const struct perf_event_mmap_page *ring = rings.of_cpu[cpu];
        news = ring && head_of(ring) != __atomic_load_n(&ring->data_tail, __ATOMIC_RELAXED);
    }
    pthread_mutex_unlock(&lock);
    return news;
}

void zc_perf_after_fork(void)
{
    pthread_mutex_init(&lock, NULL);
    rings.count = 0;
    perf.events = (struct zc_map){0};
    zc_events_after_fork();
}

/* ---- Records -------------------------------------------------------------------------------- */

/* The bytes at a position in a ring, in one piece. They last until the next call. */
static const uint8_t *bytes_at(size_t cpu, uint64_t position, size_t size)
{
    static uint8_t joined[UINT16_MAX];
    const struct perf_event_mmap_page *ring = rings.of_cpu[cpu];
    const uint8_t *data = (const uint8_t *)ring + ring->data_offset;
    size_t offset = position & (ring->data_size - 1);
    size_t first = ring->data_size - offset;
    if (size <= first)
        return data + offset;
    zc_put(zc_put(joined, data + offset, first), data, size - first);
    return joined;
}

/* Notes the record at the tail. Returns false if there is none, or it is not yet its turn. */
static bool peek(size_t cpu, uint64_t horizon, uint64_t now)
{
    struct reader *reader = &perf.readers[cpu];
    if (reader->tail == reader->head)
        return false;
    memcpy(&reader->header, bytes_at(cpu, reader->tail, sizeof reader->header),
           sizeof reader->header);
    size_t offset = reader->header.type == PERF_RECORD_SAMPLE
                        ? sizeof reader->header
                        : reader->header.size - sizeof reader->stamp;
    memcpy(&reader->stamp, bytes_at(cpu, reader->tail + offset, sizeof reader->stamp),
           sizeof reader->stamp);

    /* In a time namespace, the kernel's clock may be ahead of ours. */
    if (reader->stamp.time > now)
        reader->stamp.time = horizon;
    return reader->stamp.time <= horizon;
}

static uint64_t key_of(uint32_t thread, size_t cpu)
{
    return (uint64_t)cpu << 32 | thread;
}

static bool is_repeat(size_t cpu, struct stamp stamp)
{
    uint64_t *event = zc_map_get(&perf.events, key_of(stamp.thread, cpu), sizeof *event);
    if (event && !*event)
        *event = stamp.event;
    return event && *event != stamp.event;
}

static void take_sample(size_t cpu, struct stamp stamp, const uint8_t *at)
{
    if (zc_load64(at) == PERF_SAMPLE_REGS_ABI_NONE || is_repeat(cpu, stamp))
        return;
    struct zc_copied_frame frame = {.interrupted = true};
    for (size_t i = 0; i < ZC_COUNT(REGISTERS); i++) {
        at += sizeof(uint64_t);
        frame.registers[REGISTERS[i][1]] = zc_load64(at);
        frame.known |= 1U << REGISTERS[i][1];
    }

    /* The room for the copy, the copy, and how much of that is filled. */
    uint64_t room = zc_load64(at + sizeof(uint64_t));
    frame.start = frame.registers[ZC_REGISTER_SP];
    frame.copy = at + 2 * sizeof(uint64_t);
    frame.size = room ? zc_load64(frame.copy + room) : 0;

    /* It may have been running since before there were events. */
    if (perf.switches)
        zc_feed_switch_in(stamp.time, (uint32_t)cpu, stamp.thread);
    zc_sampler_take_sample(stamp.time, stamp.thread, &frame);
}

static void take_exit(size_t cpu, struct stamp stamp)
{
    zc_feed_switch_out(stamp.time, (uint32_t)cpu, stamp.thread, ZC_THREAD_DEAD);
    zc_feed_thread_exit(stamp.time, stamp.thread);
    for (size_t other = 0; other < rings.count; other++) {
        if (zc_map_find(&perf.events, key_of(stamp.thread, other)))
            zc_map_remove(&perf.events, key_of(stamp.thread, other));
    }
}

static void take_record(size_t cpu)
{
    struct reader *reader = &perf.readers[cpu];
    const struct perf_event_header header = reader->header;
    const struct stamp stamp = reader->stamp;
    const uint8_t *body = bytes_at(cpu, reader->tail, header.size) + sizeof header;
    if (header.type == PERF_RECORD_LOST) {
        zc_map_free(&perf.events); /* An exit may be among them, and its id may be used again. */

        /* The count is of all records, switches too. Only so many can have been samples. */
        uint64_t most = (stamp.time - zc_min(reader->previous_time, stamp.time)) / perf.period + 1;
        zc_sampler_take_losses(stamp.time, zc_min(zc_load64(body + sizeof(uint64_t)), most));
        return;
    }
    reader->previous_time = stamp.time;

    /* The last records of a thread that has been reaped have -1 for it. */
    if ((int32_t)stamp.thread <= 0 || zc_thread_is_ours(stamp.thread))
        return;
    switch (header.type) {
    case PERF_RECORD_SAMPLE:
        take_sample(cpu, stamp, body + sizeof stamp);
        break;
    case PERF_RECORD_SWITCH:
        if (header.misc & PERF_RECORD_MISC_SWITCH_OUT)
            zc_feed_switch_out(stamp.time, (uint32_t)cpu, stamp.thread,
                               header.misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT
                                   ? ZC_THREAD_PREEMPTED
                                   : ZC_THREAD_BLOCKED);
        else
            zc_feed_switch_in(stamp.time, (uint32_t)cpu, stamp.thread);
        break;
    case PERF_RECORD_COMM:
        zc_feed_thread_name(zc_load32(body + sizeof(uint32_t)),
                            (const char *)body + sizeof(uint64_t));
        break;
    case PERF_RECORD_EXIT:
        take_exit(cpu, stamp);
        break;
    case PERF_RECORD_THROTTLE:
        reader->throttled_since = stamp.time;
        break;
    case PERF_RECORD_UNTHROTTLE: {
        /* The kernel holds back a rate above its limit until its next tick, if the thread runs on.
         */
        const uint64_t longest_tick = 10000000;
        zc_sampler_take_losses(
            stamp.time, zc_min(stamp.time - reader->throttled_since, longest_tick) / perf.period);
        break;
    }
    default:
        break;
    }
}

/* A thread left one CPU before it came to another, so up to the horizon no record lacks its cause.
 */
bool zc_perf_read(void)
{
    uint16_t due[ZC_RINGS_MAX];
    size_t count = 0;
    bool found = false;
    uint64_t horizon = zc_nanoseconds(CLOCK_MONOTONIC);
    for (size_t cpu = 0; cpu < rings.count; cpu++) {
        perf.readers[cpu].head = rings.of_cpu[cpu] ? head_of(rings.of_cpu[cpu]) : 0;
        found |= perf.readers[cpu].head != perf.readers[cpu].tail;
    }
    uint64_t now = zc_nanoseconds(CLOCK_MONOTONIC);
    for (size_t cpu = 0; cpu < rings.count; cpu++) {
        if (peek(cpu, horizon, now))
            due[count++] = (uint16_t)cpu;
    }

    while (count) {
        size_t first = 0;
        for (size_t i = 1; i < count; i++) {
            if (perf.readers[due[i]].stamp.time < perf.readers[due[first]].stamp.time)
                first = i;
        }
        size_t cpu = due[first];
        take_record(cpu);

        /* Release: the record has been read before the kernel may write over it. */
        perf.readers[cpu].tail += perf.readers[cpu].header.size;
        __atomic_store_n(&rings.of_cpu[cpu]->data_tail, perf.readers[cpu].tail, __ATOMIC_RELEASE);
        if (!peek(cpu, horizon, now))
            due[first] = due[--count];
    }
    return found;
}
