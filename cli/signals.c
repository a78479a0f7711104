#include "cli/signals.h"

#include "protocol/bytes.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>

/* timeout(1) and others signal a process and then its group, which is one request and not two. */
static const int64_t ECHO_NANOSECONDS = 100000000;

static struct ev_loop *woken_loop;
static ev_async watcher;
static void (*listener)(void *context, enum stop_request request);

/* Sequentially consistent, between a handler and the code that it interrupts. */
static _Atomic enum stop_request request;
static _Atomic int64_t request_time;
static atomic_bool owed[NSIG];

static bool is_stop(int number)
{
    return number == SIGINT || number == SIGTERM || number == SIGHUP;
}

static void note_stop(void)
{
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    int64_t now = (int64_t)clock.tv_sec * 1000000000 + clock.tv_nsec;
    if (request == STOP_NOT_ASKED) {
        request = STOP_IN_ORDER;
        request_time = now;
    } else if (now - request_time > ECHO_NANOSECONDS) {
        request = STOP_AT_ONCE;
    }
}

static void on_signal(int number, siginfo_t *info, void *unused)
{
    (void)unused;
    if (number == SIGPIPE || number == SIGXFSZ)
        return;
    if (is_stop(number))
        note_stop();

    /* Keys signal the whole foreground group, but a hang-up may reach only a session's leader. */
    if (info->si_code != SI_KERNEL || number == SIGHUP)
        owed[number] = true;
    ev_async_send(woken_loop, &watcher);
}

/* A handler, unlike SIG_IGN, is not inherited by the command. */
static void catch_signal(int number)
{
    /* nohup is obeyed. A script's `zonecast record &` has SIGINT ignored, yet expects it. */
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN && number != SIGINT)
        return;
    action = (struct sigaction){.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO};
    sigfillset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

static void on_woken(struct ev_loop *loop, ev_async *woken, int events)
{
    (void)events;
    if (listener)
        listener(woken->data, request);
    else
        ev_break(loop, EVBREAK_ALL);
}

void signals_watch(struct ev_loop *loop, void (*heard)(void *context, enum stop_request request),
                   void *context, bool for_command)
{
    static const int always[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ};
    static const int relayed[] = {SIGQUIT, SIGUSR1, SIGUSR2};
    woken_loop = loop;
    listener = heard;
    ev_async_init(&watcher, on_woken);
    watcher.data = context;
    ev_async_start(loop, &watcher);
    for (size_t i = 0; i < ZC_COUNT(always); i++)
        catch_signal(always[i]);
    for (size_t i = 0; for_command && i < ZC_COUNT(relayed); i++)
        catch_signal(relayed[i]);
}

enum stop_request signals_stop_request(void)
{
    return request;
}

void signals_pass_on(pid_t pid, bool stops_too)
{
    for (int number = 1; number < NSIG; number++) {
        if ((stops_too || !is_stop(number)) && atomic_exchange(&owed[number], false))
            kill(pid, number);
    }
}
