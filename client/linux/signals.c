#include "client/linux/system.h"

#include <sys/syscall.h>
#include <unistd.h>

const void *zc_interrupted_address(const ucontext_t *context)
{
    const void *address;
#ifdef __x86_64__
    memcpy(&address, &context->uc_mcontext.gregs[REG_RIP], sizeof address);
#else
    memcpy(&address, &context->uc_mcontext.pc, sizeof address);
#endif
    return address;
}

void zc_signal_after(int signal, int milliseconds)
{
    /* The system calls themselves, since libc's timer_create() allocates. */
    static int timer = -1;
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = signal};
    event._sigev_un._tid = gettid();
    if (timer < 0)
        syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &timer);
    struct itimerspec when = {.it_value = {milliseconds / 1000, milliseconds % 1000 * 1000000L}};
    syscall(SYS_timer_settime, timer, 0, &when, NULL);
}

void zc_die_on_return(const siginfo_t *cause)
{
    /* Blocked until the handler returns, so that a core dump shows the crash and not us. */
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, cause->si_signo);
    pthread_sigmask(SIG_BLOCK, &blocked, NULL);
    signal(cause->si_signo, SIG_DFL);

    /* A bad access repeats itself, which emulators need. The timer is for one that does not. */
    if ((cause->si_signo == SIGSEGV || cause->si_signo == SIGBUS) && cause->si_code > 0)
        zc_signal_after(cause->si_signo, 10);
    else if (syscall(SYS_rt_tgsigqueueinfo, getpid(), gettid(), cause->si_signo, cause) != 0)
        raise(cause->si_signo);
}
