/* A malloc that takes its stacks while it holds its lock, and aborts if that leads back into it. */
#include <zonecast/zonecast.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

void *libc_malloc(size_t size) __asm__("__libc_malloc");

static pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static _Atomic bool started; /* Starting makes a thread, which does take malloc. */

void *malloc(size_t size)
{
    if (pthread_mutex_lock(&lock) != 0)
        abort();
    void *block = libc_malloc(size);
    if (started)
        zc_log_with(ZC_SEVERITY_INFO, 0, "malloc", 6, zc_callstack_capture(64));
    pthread_mutex_unlock(&lock);
    return block;
}

__attribute__((constructor)) static void start(void)
{
    started = zc_start(NULL) == 0;
}
