#include "client/crash.h"

#include "client/emit.h"
#include "client/linux/system.h"
#include "client/loop.h"
#include "protocol/memory.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum {
    SIGNAL_STACK_SIZE = 128 << 10,

    /* The crash may have left any lock held. If that stops us, a timer sends the signal again. */
    SECONDS_TO_RECORD = 2,
    SECONDS_TO_DELIVER = 60
};

static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS};

/* Sequentially consistent: none of this is on a hot path. */
static _Atomic pid_t watched_process;
static _Atomic uint32_t crashed_thread;
static siginfo_t cause;

static void record(const siginfo_t *signal, const ucontext_t *context)
{
    /* An event that the crash interrupted has not been published, and is written over. */
    if (zc_thread_tail != &zc_no_tail && zc_thread_tail != &zc_muted_tail)
        zc_tail_leave(zc_thread_tail);
    struct zc_queue *queue = zc_enter(ZC_EV_CRASH);
    if (!queue)
        return;

    char text[128];
    int size = snprintf(text, sizeof text, "SIG%s: %s", sigabbrev_np(signal->si_signo),
                        sigdescr_np(signal->si_signo));
    if (signal->si_code > 0 && signal->si_signo != SIGTRAP)
        snprintf(text + size, sizeof text - (size_t)size, " at address 0x%zx",
                 (size_t)signal->si_addr);
    uint32_t stack = zc_capture_stack(ZC_CALLSTACK_MAX, zc_interrupted_address(context));
    zc_put_value(queue, ZC_EV_CRASH, zc_intern_text(zc_text_of(text)), stack, 0);
    zc_leave(queue);
}

static void on_fatal_signal(int number, siginfo_t *signal, void *context)
{
    uint32_t first = 0;
    if (watched_process != getpid()) {
        zc_die_on_return(signal);
        return;
    }
    if (atomic_compare_exchange_strong(&crashed_thread, &first, zc_thread_id())) {
        cause = *signal;
        zc_signal_after(number, SECONDS_TO_RECORD);
        record(signal, context);
        zc_signal_after(number, SECONDS_TO_DELIVER);
        zc_gate_set(ZC_GATE_STOPPED, true);
        zc_loop_deliver();
    }

    /* Another thread's crash waits for the first to end the process. */
    while (first && first != zc_thread_id() && signal->si_code != SI_TIMER)
        pause();
    zc_die_on_return(&cause);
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
