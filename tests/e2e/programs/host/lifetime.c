/* Emits at every stage of a process's life, from before our constructor to after our destructor. */
#include <zonecast/zonecast.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void emit(const char *stage)
{
    ZC_ZONE_DYNAMIC(zone, stage, strlen(stage));
    zc_message(stage);
}

static void in_fork_handler(void)
{
    emit("fork handler");
}

/* Before ours is registered, so that it runs between ours and the fork. */
static void register_early(void)
{
    pthread_atfork(in_fork_handler, in_fork_handler, in_fork_handler);
}

__attribute__((section(".preinit_array"), used)) static void (*early)(void) = register_early;

__attribute__((constructor(101))) static void construct(void)
{
    emit("constructor");
}

__attribute__((destructor)) static void destruct(void)
{
    emit("destructor");
}

static void at_exit(void)
{
    emit("atexit");
}

/* stdio is flushed after every destructor. */
static ssize_t at_last_flush(void *unused, const char *bytes, size_t size)
{
    (void)unused, (void)bytes;
    emit("too late");
    zc_flush();
    zc_stop();
    return write(STDOUT_FILENO, "survived\n", 9) == 9 ? (ssize_t)size : -1;
}

static void at_thread_exit(void *stage)
{
    emit(stage);
}

static void *run(void *unused)
{
    pthread_key_t key;
    emit("thread");
    pthread_key_create(&key, at_thread_exit);
    pthread_setspecific(key, "thread destructor");
    return unused;
}

int main(void)
{
    pthread_t thread;
    int status;
    atexit(at_exit);
    pthread_create(&thread, NULL, run, NULL);
    pthread_join(thread, NULL);
    if (fork() == 0)
        _exit(0);
    wait(&status);
    fputc('.', fopencookie(NULL, "w", (cookie_io_functions_t){.write = at_last_flush}));
    while (getchar() != EOF)
        continue;
    return status != 0;
}
