/* Commands for memory. A POOL that is left out is the default one. */
#include "puppet.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>

/* ADDRESS SIZE [POOL] */
static void alloc(char **args)
{
    if (args[2])
        zc_memory_alloc_in(args[2], address(number(args[0])), number(args[1]), (zc_callstack){0});
    else
        zc_memory_alloc(address(number(args[0])), number(args[1]));
}

/* ADDRESS [POOL] */
static void release(char **args)
{
    if (args[1])
        zc_memory_free_in(args[1], address(number(args[0])), (zc_callstack){0});
    else
        zc_memory_free(address(number(args[0])));
}

/* [POOL] */
static void discard(char **args)
{
    zc_memory_discard(args[0], (zc_callstack){0});
}

/* An allocation, its free, another and a discard, each with a stack. */
static void memory_with_stacks(char **args)
{
    zc_memory_alloc_in(args[0], address(16), 1, zc_callstack_capture(4));
    zc_memory_free_in(args[0], address(16), zc_callstack_capture(4));
    zc_memory_alloc_in(args[0], address(32), 2, zc_callstack_capture(4));
    zc_memory_discard(args[0], zc_callstack_capture(4));
}

static void grow_and_shrink(int index, void *rounds)
{
    void *block = NULL;
    for (uint64_t i = 0; i < *(uint64_t *)rounds; i++) {
        /* Too large for a thread's own cache, so that other threads get the address at once. */
        size_t size = 2048 << (i + (uint64_t)index) % 4;
        volatile uintptr_t old = (uintptr_t)block;
        block = realloc(block, size);
        if (!block)
            die("realloc", "no memory");
        zc_memory_free(address(old));
        zc_memory_alloc(block, size);
    }
    zc_memory_free(block);
    free(block);
}

/* THREADS ROUNDS. Each round is reported after the call, when another thread may have the block. */
static void reallocs(char **args)
{
    uint64_t rounds = number(args[1]);
    int saved = errno;
    mallopt(M_ARENA_MAX, 1);
    errno = saved;
    run_threads((int)number(args[0]), grow_and_shrink, &rounds);
}

const struct command memory_commands[] = {
    {"alloc", alloc},       {"free", release},
    {"discard", discard},   {"memory_with_stacks", memory_with_stacks},
    {"reallocs", reallocs}, {0},
};
