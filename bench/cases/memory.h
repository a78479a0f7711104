/* An allocation and a free. The blocks are malloc's, in the floor too, for lifelike addresses. */
#include <err.h>
#include <stdlib.h>

#include "driver/player.h"

enum {
    LIVE_BLOCKS = 8192 /* For each thread. */
};

static inline void *allocate(size_t size)
{
    char *block = (char *)malloc(size);
    if (!block)
        err(EXIT_FAILURE, "a block of %zu bytes", size);
    *block = 0;
    probe_alloc(block, size);
    return block;
}

static inline void release(void *block)
{
    probe_free(block);
    free(block);
}

static void memory_loop(struct player *player, size_t count)
{
    (void)player;
    while (count--)
        release(allocate(64));
}

/* From 8 bytes to 4 KiB, and mostly small. */
static inline void *allocate_any(struct player *player)
{
    uint32_t bits = player_random(player);
    return allocate(8 + (bits >> 3) % (32U << bits % 8));
}

/* Replaces any one of the thread's blocks. They are this interface's, which has seen them made. */
static void memory_step(struct player *player, const struct step *step)
{
    static __thread void **live;
    (void)step;
    if (!live) {
        live = (void **)allocate(LIVE_BLOCKS * sizeof *live);
        for (size_t i = 0; i < LIVE_BLOCKS; i++)
            live[i] = allocate_any(player);
    }
    void **block = &live[player_random(player) % LIVE_BLOCKS];
    release(*block);
    *block = allocate_any(player);
}
