/* One thread's way through a case. Every interface and the floor share this code. */
#ifndef BENCH_PLAYER_H
#define BENCH_PLAYER_H

#include <stdbool.h>

#include "script.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    FIBERS_PER_THREAD = 128
};

struct player;

/* An operation in its two shapes. */
struct bench_case {
    const char *name;
    void (*loop)(struct player *player, size_t count);
    void (*step)(struct player *player, const struct step *step);
};

/* clang-format off */
#define CASE(name) {#name, name##_loop, name##_step}
#define END_OF_CASES {NULL, NULL, NULL}
/* clang-format on */

/* A program has the floor, and one of the other interfaces as its client. */
extern const struct bench_case floor_cases[];
extern const struct bench_case client_cases[];

/* Aligned so that two threads never write to one cache line. */
struct player {
    const struct bench_case *playing;
    size_t position;
    size_t remaining;
    uint64_t checksum;
    uint64_t random;
    uint32_t *samples;
    uint64_t ticks_inside;
    uint64_t ticks_paused;
    size_t burst;
    struct text fibers[FIBERS_PER_THREAD]; /* Its own: two threads may not be in one fiber. */
} __attribute__((aligned(128)));

void player_init(struct player *player, unsigned index);

/* 24 bits, for choices that must not repeat with the script. */
static inline uint32_t player_random(struct player *player)
{
    player->random = player->random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(player->random >> 40);
}

/* Performs `count` operations. Unless `samples` is null, it gets the ticks that each one took. */
void player_play(struct player *player, const struct bench_case *bench_case, bool varied,
                 size_t count, uint32_t *samples);

/* The body of an operation that has one: the step's work, then `children` more operations. */
void player_inside(struct player *player, const struct step *step, unsigned children);

/* Sleeps, which is no part of the operation's time. */
void player_pause(struct player *player, unsigned microseconds);

#ifdef __cplusplus
}
#endif

#endif
