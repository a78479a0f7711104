/* What a host does with threads, signals, descriptors and children, and must be able to go on
 * doing. */
#include "sampled.h"

#include <dirent.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static pthread_t threads[500];
static int thread_count;
static pthread_barrier_t barrier;
static int thread_time;

APART static void *unmarked_thread(void *unused)
{
    pthread_setname_np(pthread_self(), "unmarked");
    pthread_barrier_wait(&barrier);
    burn(thread_time);
    pthread_barrier_wait(&barrier);
    return unused;
}

/* They have the smallest stacks that there are, unless a sanitizer needs more. */
static void make_threads(int count)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
    pthread_attr_setstacksize(&attributes, (size_t)PTHREAD_STACK_MIN);
#endif
    pthread_barrier_init(&barrier, NULL, (unsigned)count + 1);
    for (thread_count = 0; thread_count < count; thread_count++)
        CHECK(pthread_create(&threads[thread_count], &attributes, unmarked_thread, NULL) == 0);
    pthread_attr_destroy(&attributes);
}

static void run_threads(int milliseconds)
{
    thread_time = milliseconds;
    pthread_barrier_wait(&barrier);
}

static void join_threads(int unused)
{
    (void)unused;
    pthread_barrier_wait(&barrier);
    while (thread_count)
        pthread_join(threads[--thread_count], NULL);
}

static void *short_thread(void *unused)
{
    burn(4);
    return unused;
}

static void run_short_threads(int count)
{
    for (int i = 0; i < count; i++) {
        CHECK(pthread_create(threads, NULL, short_thread, NULL) == 0);
        pthread_join(threads[0], NULL);
    }
}

static void *marked_thread(void *milliseconds)
{
    zc_thread_name("marked");
    pthread_setname_np(pthread_self(), "other name");
    ZC_ZONE("whole life");
    burn(*(int *)milliseconds);
    return NULL;
}

static void run_marked_thread(int milliseconds)
{
    CHECK(pthread_create(threads, NULL, marked_thread, &milliseconds) == 0);
    pthread_join(threads[0], NULL);
}

/* No handler's SA_RESTART restarts poll(). */
static void nap(int count)
{
    for (int i = 0; i < count; i++) {
        burn(1);
        CHECK(poll(NULL, 0, 1) == 0);
    }
}

static void *burn_on_this_cpu(void *milliseconds)
{
    burn(*(int *)milliseconds);
    return NULL;
}

static void compete(int milliseconds)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    CHECK(sched_setaffinity(0, sizeof one, &one) == 0);
    CHECK(pthread_create(threads, NULL, burn_on_this_cpu, &milliseconds) == 0);
    burn(milliseconds);
    pthread_join(threads[0], NULL);
}

static _Atomic int signals_seen[NSIG];

static void count_signal(int signal)
{
    signals_seen[signal]++;
}

static void handle(int number)
{
    CHECK(sigaction(number, &(struct sigaction){.sa_handler = count_signal}, NULL) == 0);
}

static void print_signals_seen(int number)
{
    struct sigaction action;
    CHECK(sigaction(number, NULL, &action) == 0 && action.sa_handler == count_signal);
    printf("%d\n", signals_seen[number]);
}

static void run_own_profiler(int milliseconds)
{
    handle(SIGPROF);
    CHECK(setitimer(ITIMER_PROF, &(struct itimerval){{0, 10000}, {0, 10000}}, NULL) == 0);
    burn(milliseconds);
    CHECK(setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL) == 0);
}

static void expect_no_handlers(int unused)
{
    (void)unused;
    for (int number = SIGURG; number < NSIG; number++) {
        struct sigaction action = {0};
        sigaction(number, NULL, &action);
        CHECK(action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN);
    }
}

static void block_signals(int on)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(on ? SIG_BLOCK : SIG_UNBLOCK, &all, NULL);
}

static void print_descriptors(int unused)
{
    (void)unused;
    int count = 0;
    DIR *folder = opendir("/proc/self/fd");
    CHECK(folder);
    while (readdir(folder))
        count++;
    closedir(folder);
    printf("%d\n", count);
}

static void close_all(int unused)
{
    (void)unused;
    closefrom(3);
}

/* As a host that has perf events of its own does. It counts as locked memory. */
static void map_ring(int kibibytes)
{
    struct perf_event_attr event = {
        .size = sizeof event, .type = PERF_TYPE_SOFTWARE, .exclude_kernel = 1};
    int fd = (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, 0);
    size_t size = ((size_t)kibibytes << 10) + (size_t)getpagesize();
    CHECK(mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0) != MAP_FAILED);
}

APART static void in_child(int milliseconds)
{
    burn(milliseconds);
}

static void run_child(int milliseconds)
{
    pid_t child = fork();
    if (!child) {
        in_child(milliseconds);
        expect_no_handlers(0);
        _exit(0);
    }
    int status;
    CHECK(wait(&status) == child && status == 0);
    CHECK(waitpid(-1, NULL, WNOHANG | __WALL) == -1);
}

static void replace_program(int unused)
{
    (void)unused;
    execl("/proc/self/exe", "sampled", "burn=50", "no_handlers", NULL);
    fail("exec");
}

static void end_main_thread(int unused)
{
    (void)unused;
    pthread_exit(NULL);
}

const struct step host_steps[] = {
    {"make_threads", make_threads},
    {"run_threads", run_threads},
    {"join_threads", join_threads},
    {"marked_thread", run_marked_thread},
    {"short_threads", run_short_threads},
    {"map_ring", map_ring},
    {"nap", nap},
    {"compete", compete},
    {"handle", handle},
    {"signals_seen", print_signals_seen},
    {"own_profiler", run_own_profiler},
    {"no_handlers", expect_no_handlers},
    {"block_signals", block_signals},
    {"print_descriptors", print_descriptors},
    {"close_all", close_all},
    {"child", run_child},
    {"exec", replace_program},
    {"end_main_thread", end_main_thread},
    {0},
};
