#include "client/crash.h"

#include "client/emit.h"
#include "client/linux/system.h"
#include "client/loop.h"
#include "protocol/memory.h"

#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum {
    SIGNAL_STACK_SIZE = 128 << 10
};

static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS};

/* Sequentially consistent: none of this is on a hot path. */
static _Atomic pid_t watched_process;
static _Atomic uint32_t crashed_thread;
static _Atomic bool is_reported;

/* The crashed thread's. The event bypasses its queue, which may be full or in mid-change. */
static siginfo_t cause;
static const char *culprit;
static struct zc_event report;

static void describe(void)
{
    char text[128];
    int size = snprintf(text, sizeof text, "SIG%s: %s", sigabbrev_np(cause.si_signo),
                        sigdescr_np(cause.si_signo));
    if (cause.si_code > 0 && cause.si_code != SI_KERNEL && cause.si_signo != SIGTRAP)
        snprintf(text + size, sizeof text - (size_t)size, " at address 0x%zx",
                 (size_t)cause.si_addr);
    report.id = zc_intern_text(zc_text_of(text));
}

static void capture_stack(void)
{
    /* A return address is one that follows the instruction in question. */
    report.aux = zc_capture_stack(ZC_CALLSTACK_MAX, culprit + 1);
}

static void deliver(void)
{
    is_reported = true;
    zc_loop_deliver();
}

/* Any lock may be held and the stack may be nonsense, so a step that hangs or crashes is left. */
static const struct step {
    void (*run)(void);
    int milliseconds;
} steps[] = {{describe, 2000}, {capture_stack, 2000}, {deliver, 60000}};

/* They may be blocked if we were called by another handler, or by a sanitizer. */
static void unblock_fatal_signals(void)
{
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < ZC_COUNT(fatal_signals); i++)
        sigaddset(&set, fatal_signals[i]);
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}

static void on_fatal_signal(int number, siginfo_t *signal, void *context)
{
    static sigjmp_buf next_step;
    static volatile size_t steps_begun;
    uint32_t first = 0;
    if (!atomic_compare_exchange_strong(&crashed_thread, &first, zc_thread_id())) {
        if (first == zc_thread_id())
            siglongjmp(next_step, 1);
        zc_crash_await();
    }
    if (first || watched_process != getpid()) {
        zc_die_on_return(signal);
        return;
    }

    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &(int){0});
    zc_gate_set(ZC_GATE_STOPPED, true);
    cause = *signal;
    culprit = zc_interrupted_address(context);
    report = (struct zc_event){.kind = ZC_EV_CRASH, .time = zc_nanoseconds(CLOCK_MONOTONIC)};
    zc_race_point("crashed");
    unblock_fatal_signals();
    sigsetjmp(next_step, true);
    while (steps_begun < ZC_COUNT(steps)) {
        const struct step *step = &steps[steps_begun++];
        zc_signal_after(number, step->milliseconds);
        step->run();
    }
    zc_die_on_return(&cause);
}

void zc_crash_await(void)
{
    /* A forked child may have the id of a thread of its parent's. */
    uint32_t thread = crashed_thread;
    while (thread && thread != zc_thread_id() && zc_thread_exists(thread))
        pause();
}

bool zc_crash_has_happened(void)
{
    uint32_t thread = crashed_thread;
    return thread && zc_thread_exists(thread);
}

void zc_crash_log(struct zc_log *log)
{
    if (!atomic_exchange(&is_reported, false))
        return;
    zc_log_add(log, (struct zc_event){.kind = ZC_EV_THREAD, .id = crashed_thread});
    zc_log_add(log, report);
}

void zc_crash_watch(bool on)
{
    const struct sigaction ours = {.sa_sigaction = on_fatal_signal,
                                   .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    const struct sigaction standard = {.sa_handler = SIG_DFL};
    if (!on && !watched_process)
        return;
    watched_process = on ? getpid() : 0;
    for (size_t i = 0; i < ZC_COUNT(fatal_signals); i++) {
        struct sigaction now;
        sigaction(fatal_signals[i], NULL, &now);
        if (on ? now.sa_handler == SIG_DFL : now.sa_sigaction == on_fatal_signal)
            sigaction(fatal_signals[i], on ? &ours : &standard, NULL);
    }
}

bool zc_crash_is_watching(void)
{
    return watched_process != 0;
}

void zc_crash_equip(struct zc_queue *queue)
{
    stack_t stack;
    if (!watched_process || queue->signal_stack || sigaltstack(NULL, &stack) != 0 ||
        !(stack.ss_flags & SS_DISABLE))
        return;
    queue->signal_stack = zc_alloc(SIGNAL_STACK_SIZE);
    if (queue->signal_stack)
        sigaltstack(&(stack_t){.ss_sp = queue->signal_stack, .ss_size = SIGNAL_STACK_SIZE}, NULL);

    /* The unwinder sets itself up on first use, which is better done while all is well. */
    zc_capture_stack(1, __builtin_return_address(0));
}

void zc_crash_unequip(struct zc_queue *queue)
{
    zc_free(queue->signal_stack, SIGNAL_STACK_SIZE);
}
