/*
 * Each thread gets a timer on its own CPU clock, so the signal finds it running, not in a wait that
 * it would cut short. The handler only copies the registers and the top of the stack: it takes no
 * lock and calls no library, so it is safe wherever it interrupts.
 */
#include "client/clock.h"
#include "client/linux/system.h"
#include "client/sampler/feed.h"
#include "client/sampler/sandbox.h"
#include "client/sampler/source.h"
#include "protocol/map.h"
#include "protocol/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    SLOTS_MAX = 4096,
    SLOTS_PER_CPU = 64,
    PAGE = 4096,

    /* In nanoseconds. The kernel looks at these timers only at its ticks, 10 ms apart at most. */
    TICKS = 20000000,
    OVERDUE = 50000000,
    SCAN_INTERVAL_PER_THREAD = 100000
};

enum slot_state {
    FREE,
    FILLING,
    FULL
};

struct slot {
    _Atomic uint32_t state; /* Release and acquire: each change hands the rest over. */
    uint32_t thread;
    uint32_t periods;
    uint64_t time;
    struct zc_copied_frame frame;
};

/* These are set before the first timer, and last: a handler may still be running after a close. */
static struct slot slots[SLOTS_MAX];
static uint8_t (*_Atomic copies)[ZC_STACK_COPY_MAX];
static _Atomic size_t slot_count;

struct thread {
    int timer;        /* -1 if it could have none. */
    uint64_t periods; /* Of its CPU time: sampled, counted as lost, or from before. */
    uint64_t used;    /* Its CPU time at `scan`. */
    uint64_t scan;    /* The last that found it. */
};

static struct timers {
    uint64_t period;
    int signal;
    struct zc_descriptor folder; /* Kept open: each new one could get a number of the host's. */
    struct zc_map threads;
    uint64_t scans;
    uint64_t scan_time;
    uint64_t horizon; /* The samples up to here have been taken. */
    int64_t settled;  /* CPU time of ended threads: sampled, counted as lost, or from before. */
    bool has_run;     /* Some thread, since the last round. */
    int error;
} timers;

/* ---- The handler ---------------------------------------------------------------------------- */

static void copy_registers(struct zc_copied_frame *frame, const mcontext_t *context)
{
#ifdef __x86_64__
    static const uint8_t numbers[ZC_REGISTERS] = {
        REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP, REG_R8,
        REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};
    for (size_t i = 0; i < ZC_REGISTERS; i++)
        frame->registers[i] = (uint64_t)context->gregs[numbers[i]];
#else
    frame->registers[ZC_REGISTER_FP] = context->regs[29];
    frame->registers[ZC_REGISTER_LINK] = context->regs[30];
    frame->registers[ZC_REGISTER_SP] = context->sp;
    frame->registers[ZC_REGISTER_IP] = context->pc;
#endif
    frame->known = (1 << ZC_REGISTERS) - 1;
    frame->interrupted = true;
}

/* The kernel does the copying, and stops where the stack ends: it may be a fiber's, or garbage. */
static size_t copy_stack(uint32_t thread, uint64_t start, void *copy)
{
    struct iovec pages[ZC_STACK_COPY_MAX / PAGE + 1];
    size_t count = 0;
    for (uint64_t at = start, left = ZC_STACK_COPY_MAX; left; count++) {
        size_t size = zc_min(PAGE - at % PAGE, left);
        pages[count] = (struct iovec){(void *)at, size}; /* NOLINT(performance-no-int-to-ptr) */
        at += size;
        left -= size;
    }
    long size = syscall(SYS_process_vm_readv, thread, &(struct iovec){copy, ZC_STACK_COPY_MAX}, 1,
                        pages, count, 0);
    return size > 0 ? (size_t)size : 0;
}

static void on_signal(int signal, siginfo_t *cause, void *context)
{
    (void)signal;
    if (cause->si_code != SI_TIMER || cause->si_value.sival_ptr != slots)
        return;
    size_t count = slot_count;
    size_t i = 0;
    while (i < count &&
           (atomic_load_explicit(&slots[i].state, memory_order_relaxed) != FREE ||
            !atomic_compare_exchange_strong(&slots[i].state, &(uint32_t){FREE}, FILLING)))
        i++;
    if (i == count)
        return; /* The next scan finds the loss. */

    int error = errno;
    struct slot *slot = &slots[i];
    slot->time = zc_nanoseconds(CLOCK_MONOTONIC);
    slot->thread = zc_thread_id();
    slot->periods = (uint32_t)cause->si_overrun + 1;
    copy_registers(&slot->frame, &((const ucontext_t *)context)->uc_mcontext);
    slot->frame.start = slot->frame.registers[ZC_REGISTER_SP];
    slot->frame.copy = copies[i];
    slot->frame.size = copy_stack(slot->thread, slot->frame.start, copies[i]);
    atomic_store_explicit(&slot->state, FULL, memory_order_release);
    if (i == count / 4)
        zc_sampler_wake();
    errno = error;
}

static bool is_ours(int signal)
{
    struct sigaction action;
    return sigaction(signal, NULL, &action) == 0 && action.sa_sigaction == on_signal;
}

static bool claim(int signal)
{
    struct sigaction action;
    if (sigaction(signal, NULL, &action) != 0 ||
        (action.sa_handler != SIG_DFL && action.sa_sigaction != on_signal))
        return false;
    action = (struct sigaction){.sa_sigaction = on_signal,
                                .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    sigfillset(&action.sa_mask);
    return sigaction(signal, &action, NULL) == 0;
}

/* SIGURG comes first since it is harmless by default, should the host reset all its handlers. */
static int claim_signal(void)
{
    if (claim(SIGURG))
        return SIGURG;
    for (int signal = SIGRTMAX - 4; signal > SIGRTMIN + 8; signal--) {
        if (claim(signal))
            return signal;
    }
    return 0;
}

/* ---- Threads -------------------------------------------------------------------------------- */

/* The system calls themselves, since libc's timer_create() allocates. */
static int start_timer(uint32_t thread)
{
    const uint64_t second = 1000000000;
    const struct timespec period = {(time_t)(timers.period / second),
                                    (long)(timers.period % second)};
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = timers.signal,
                             .sigev_value.sival_ptr = slots};
    event._sigev_un._tid = (pid_t)thread;
    int timer;
    if (syscall(SYS_timer_create, zc_thread_clock(thread), &event, &timer) != 0) {
        timers.error = -errno;
        return -1;
    }
    syscall(SYS_timer_settime, timer, 0, &(struct itimerspec){period, period}, NULL);
    return timer;
}

/* CPU time with no sample is lost: the thread blocks the signal, or was found late, or slots ran
 * out. */
static void visit(void *unused, uint32_t id)
{
    (void)unused;
    struct timespec clock;
    if (clock_gettime(zc_thread_clock(id), &clock) != 0)
        return;
    uint64_t used = (uint64_t)clock.tv_sec * 1000000000 + (uint64_t)clock.tv_nsec;
    uint64_t periods = used / timers.period;
    struct thread *thread = zc_map_find(&timers.threads, id);
    if (!thread) {
        if (!(thread = zc_map_add(&timers.threads, id, sizeof *thread)))
            return;
        *thread =
            (struct thread){.timer = start_timer(id), .periods = timers.scans == 1 ? periods : 0};
        timers.has_run = true;
    }
    thread->used = used;
    thread->scan = timers.scans;

    /* If this thread has itself been held up, the samples may be waiting for it in their slots. */
    if (periods > thread->periods + 1 + OVERDUE / timers.period &&
        zc_nanoseconds(CLOCK_MONOTONIC) - timers.horizon < TICKS) {
        uint64_t lost = periods - thread->periods - 1 - TICKS / timers.period;
        thread->periods += lost;
        zc_sampler_take_losses(timers.scan_time, lost);
    }
}

static void stop_timer(const struct thread *thread)
{
    if (thread->timer >= 0)
        syscall(SYS_timer_delete, thread->timer);
}

/*
 * What the process has used, and no thread that is still there, was used by those that have ended.
 * Some were never found, and the others ran on after their last sample. `total` is read before the
 * threads' clocks, so that the count errs low; the first, which is the baseline, after them.
 */
static void count_ended(uint64_t total)
{
    int64_t ended = (int64_t)(total - zc_our_cpu_time());
    ZC_MAP_FOR_EACH (slot, &timers.threads) {
        const struct thread *thread = slot->object;
        if (thread->scan != timers.scans)
            return; /* It is just ending, and its clock could not be read. */
        ended -= (int64_t)thread->used;
    }
    int64_t lost = (ended - timers.settled) / (int64_t)timers.period;
    if (timers.scans == 1) {
        timers.settled = ended;
    } else if (lost > 0) {
        timers.settled += lost * (int64_t)timers.period;
        zc_sampler_take_losses(timers.scan_time, (uint64_t)lost);
    }
}

static int scan(void)
{
    timers.scans++;
    timers.scan_time = zc_nanoseconds(CLOCK_MONOTONIC);
    if (!zc_descriptor_is_ours(timers.folder))
        timers.folder = zc_descriptor_adopt(open(ZC_THREADS_FOLDER, O_DIRECTORY | O_CLOEXEC));
    if (timers.folder.fd < 0)
        return -errno;
    uint64_t total = zc_nanoseconds(CLOCK_PROCESS_CPUTIME_ID);
    zc_threads_visit(timers.folder.fd, visit, NULL);

    /* A removal may move another entry into the same slot. */
    const struct zc_map_slot *slot;
    for (size_t i = 0; (slot = zc_map_next(&timers.threads, i));) {
        const struct thread *thread = slot->object;
        uint32_t id = (uint32_t)slot->key;
        i = (size_t)(slot - timers.threads.slots);
        if (thread->scan == timers.scans || (zc_thread_exists(id) && !zc_thread_is_ours(id))) {
            i++;
            continue;
        }
        stop_timer(thread);
        timers.settled += (int64_t)(thread->periods * timers.period);
        zc_map_remove(&timers.threads, id);
        zc_feed_thread_exit(timers.scan_time, id);
    }
    count_ended(timers.scans == 1 ? zc_nanoseconds(CLOCK_PROCESS_CPUTIME_ID) : total);
    return 0;
}

int zc_timers_open(uint64_t period)
{
    if (zc_timers_would_kill())
        return -EPERM;
    size_t count = zc_min((size_t)get_nprocs_conf() * SLOTS_PER_CPU, SLOTS_MAX);
    if (!copies) {
        copies = zc_alloc(count * sizeof *copies);
        slot_count = copies ? count : 0;
    }
    timers = (struct timers){.period = period, .signal = copies ? claim_signal() : 0};
    if (!timers.signal)
        return copies ? -EBUSY : -ENOMEM;

    int error = scan();
    ZC_MAP_FOR_EACH (slot, &timers.threads) {
        if (((const struct thread *)slot->object)->timer >= 0)
            return 0;
    }
    error = error ? error : timers.error;
    if (error)
        zc_timers_close();
    return error;
}

/* Only SIGURG can be given back: any other, if one were still on its way, would end the process. */
static void release(void)
{
    if (timers.signal == SIGURG && is_ours(SIGURG))
        signal(SIGURG, SIG_DFL);
    zc_descriptor_close(timers.folder);
    timers = (struct timers){0};
}

void zc_timers_close(void)
{
    ZC_MAP_FOR_EACH (slot, &timers.threads)
        stop_timer(slot->object);
    zc_map_free(&timers.threads);
    release();
}

bool zc_timers_have_ended(void)
{
    return !is_ours(timers.signal);
}

void zc_timers_after_fork(void)
{
    release();
    for (size_t i = 0; i < slot_count; i++)
        slots[i].state = FREE;
}

/* ---- Samples -------------------------------------------------------------------------------- */

/* The periods that passed between two of the kernel's ticks all count for the one stack. */
static void take(struct slot *slot)
{
    struct thread *thread = zc_map_find(&timers.threads, slot->thread);
    uint64_t periods = thread ? zc_min(slot->periods, 1 + TICKS / timers.period) : 0;
    if (thread)
        thread->periods += periods;
    while (periods--)
        zc_sampler_take_sample(slot->time - periods * timers.period, slot->thread, &slot->frame);
    atomic_store_explicit(&slot->state, FREE, memory_order_release);
}

static struct slot *oldest_full_slot(uint64_t horizon)
{
    struct slot *oldest = NULL;
    for (struct slot *slot = slots, *end = slots + slot_count; slot != end; slot++) {
        if (atomic_load_explicit(&slot->state, memory_order_acquire) == FULL &&
            slot->time <= (oldest ? oldest->time : horizon))
            oldest = slot;
    }
    return oldest;
}

bool zc_timers_read(void)
{
    timers.has_run = false;

    /* The second time takes what came during the first, which may have been long. */
    for (int i = 0; i < 2; i++) {
        timers.horizon = zc_nanoseconds(CLOCK_MONOTONIC);
        for (struct slot *slot; (slot = oldest_full_slot(timers.horizon)); timers.has_run = true)
            take(slot);
    }
    if (timers.horizon - timers.scan_time > timers.threads.count * SCAN_INTERVAL_PER_THREAD)
        scan();
    return timers.has_run;
}
