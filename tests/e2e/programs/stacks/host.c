/* A program of known stacks. It takes commands as the puppet does, and answers with a number. */
#include <zonecast/zonecast.h>

#include <alloca.h>
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define REAL static __attribute__((noinline))

/* Keeps a call from becoming a jump. */
#define STAY() __asm__ volatile("" ::: "memory")

static void *plug_in;

REAL void leaf(void)
{
    ZC_ZONE_CALLSTACK("leaf", 64); /* line: leaf */
    STAY();
}

static inline __attribute__((always_inline)) void inlined(void)
{
    leaf(); /* line: inlined */
    STAY();
}

/* Its frame has no fixed size, so it needs a frame pointer. */
REAL void sized(size_t size)
{
    volatile char *room = alloca(size);
    room[0] = 0;
    inlined(); /* line: sized */
    STAY();
}

REAL void recurse(long depth)
{
    if (depth)
        recurse(depth - 1);
    else
        sized((size_t)getpid() % 64 + 1);
    STAY();
}

static void on_signal(int number)
{
    (void)number;
    leaf();
    STAY();
}

static long chain(const char *depth)
{
    recurse(strtol(depth, NULL, 10));
    STAY();
    return 0;
}

static long interrupted(const char *unused)
{
    (void)unused;
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal}, NULL);
    return raise(SIGUSR1) + 1;
}

static void *thread_main(void *unused)
{
    leaf();
    STAY();
    return unused;
}

static long thread(const char *unused)
{
    (void)unused;
    pthread_t other;
    return pthread_create(&other, NULL, thread_main, NULL) || pthread_join(other, NULL);
}

static long script(const char *file)
{
    struct zc_source frames[] = {
        {.function = "inner",
         .function_size = 5,
         .file = file,
         .file_size = strlen(file),
         .line = 2},
        {.name = "outer", .name_size = 5, .line = 7},
    };
    zc_log_with(ZC_SEVERITY_INFO, 0, "script", 6, zc_callstack_of(frames, 2));
    return 0;
}

/* Returns how many different stacks found room: handles rise until the stand-in comes. */
static long exhaust(const char *unused)
{
    (void)unused;
    struct zc_source frame = {.line = 0};
    for (uint32_t previous = 0, stack; (stack = zc_callstack_of(&frame, 1).handle) > previous;
         previous = stack)
        frame.line++;
    ZC_ZONE("named afterwards");
    return frame.line;
}

/* Returns where it was loaded. */
static long load(const char *path)
{
    Dl_info info;
    plug_in = dlopen(path, RTLD_NOW);
    return plug_in && dladdr(dlsym(plug_in, "run"), &info) ? (long)info.dli_fbase : 0;
}

static long call(const char *unused)
{
    (void)unused;
    return ((long (*)(void))dlsym(plug_in, "run"))() + 1;
}

static long unload(const char *unused)
{
    (void)unused;
    return dlclose(plug_in);
}

/* Whether the symbol, as the host and the plug-in would find it, is libunwind's. */
static long hijacked(const char *symbol)
{
    Dl_info info;
    void *found = dlsym(RTLD_DEFAULT, symbol);
    found = found ? found : dlsym(plug_in, symbol);
    return !dladdr(found, &info) || strstr(info.dli_fname, "libunwind");
}

static long trace(const char *unused)
{
    (void)unused;
    void *addresses[2];
    return backtrace(addresses, 2);
}

static long forked(const char *unused)
{
    int status = 0;
    if (fork() == 0) {
        int failed = zc_start(NULL);
        for (int i = 0; i < 20; i++) {
            thread(unused);
            usleep(1000);
        }
        exit(failed != 0);
    }
    wait(&status);
    return status;
}

static long restart(const char *unused)
{
    (void)unused;
    zc_stop();
    return zc_start(NULL);
}

static long port(const char *unused)
{
    (void)unused;
    return zc_port();
}

static long is_connected(const char *unused)
{
    (void)unused;
    return zc_is_connected();
}

static long end_thread(const char *unused)
{
    (void)unused;
    pthread_exit(NULL);
}

#define COMMAND(name) \
    {                 \
#name, name   \
    }
static const struct {
    const char *name;
    long (*volatile run)(const char *argument);
} commands[] = {
    COMMAND(chain),    COMMAND(interrupted),  COMMAND(thread),     COMMAND(script),
    COMMAND(exhaust),  COMMAND(load),         COMMAND(call),       COMMAND(unload),
    COMMAND(hijacked), COMMAND(trace),        COMMAND(forked),     COMMAND(restart),
    COMMAND(port),     COMMAND(is_connected), COMMAND(end_thread),
};

int main(void)
{
    for (char line[4096]; fgets(line, sizeof line, stdin);) {
        const char *name = strtok(line, "\t\n");
        const char *argument = strtok(NULL, "\t\n");
        for (size_t i = 0; name && i < sizeof commands / sizeof *commands; i++) {
            if (strcmp(name, commands[i].name) != 0)
                continue;
            errno = EDOM;
            long result = commands[i].run(argument);
            printf("%ld\n", commands[i].run == chain ? errno != EDOM : result);
            fflush(stdout);
        }
    }
    return 0;
}
