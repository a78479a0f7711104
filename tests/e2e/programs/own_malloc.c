/*
 * A program whose malloc reports every block: the C library's and zonecast's own too, from before
 * main until after it. It prints its repairs, and ends with its input.
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <zonecast/zonecast.h>

/* Sizes by which the test knows its blocks. */
enum {
    BEFORE_MAIN = 70001,
    IN_THREAD,
    IN_THREAD_DESTRUCTOR,
    WITH_STACK,
    AFTER_MAIN
};

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void __libc_free(void *block);

#pragma GCC visibility push(default)

void *malloc(size_t size)
{
    void *block = __libc_malloc(size);
    zc_memory_alloc_in(NULL, block, size, zc_callstack_capture(size == WITH_STACK ? 8 : 0));
    return block;
}

void *calloc(size_t count, size_t size)
{
    void *block = __libc_calloc(count, size);
    zc_memory_alloc(block, count * size);
    return block;
}

void *realloc(void *old, size_t size)
{
    void *block = __libc_realloc(old, size);
    if (block || !size)
        zc_memory_free(old);
    zc_memory_alloc(block, size);
    return block;
}

void free(void *block)
{
    zc_memory_free(block);
    __libc_free(block);
}

#pragma GCC visibility pop
/* NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */

static pthread_key_t key;
static void *early;

static void use_briefly(size_t size)
{
    void *volatile block = malloc(size);
    free(block);
}

__attribute__((constructor)) static void before_main(void)
{
    early = malloc(BEFORE_MAIN);
}

static void after_main(void)
{
    use_briefly(AFTER_MAIN);
}

static void thread_destructor(void *block)
{
    free(block);
    use_briefly(IN_THREAD_DESTRUCTOR);
}

static void *thread_main(void *unused)
{
    pthread_setspecific(key, malloc(IN_THREAD));
    use_briefly(WITH_STACK);
    return unused;
}

int main(void)
{
    pthread_t threads[8];
    if (atexit(after_main) || pthread_key_create(&key, thread_destructor))
        abort();
    for (int i = 0; i < 8; i++)
        if (pthread_create(&threads[i], NULL, thread_main, NULL))
            abort();
    for (int i = 0; i < 8; i++)
        pthread_join(threads[i], NULL);
    free(early);

    struct zc_stats stats = {.size = sizeof stats};
    zc_flush();
    zc_get_stats(&stats);
    printf("repairs=%d\n", (int)stats.repairs);
    fflush(stdout);
    while (getchar() != EOF)
        continue;
    return 0;
}
