#include "player.h"

#include <unistd.h>

#include "ticks.h"

void player_init(struct player *player, unsigned index)
{
    /* A prime stride keeps the threads from saying the same thing at the same time. */
    *player = (struct player){.position = (size_t)index * 4099, .random = index};
    for (unsigned i = 0; i < FIBERS_PER_THREAD; i++)
        text_format(&player->fibers[i], "worker %u task %u", index, i);
}

/* Independent lanes keep the core busy: behind one long chain, a client's work would be free. */
static void work(struct player *player, unsigned amount)
{
    uint64_t a = player->checksum, b = 1, c = 2, d = 3;
    for (unsigned i = 0; i < amount; i++) {
        uint64_t input = script.steps[i % 64].work_inside;
        a += input * 0x9e3779b97f4a7c15;
        b ^= (input + i) << 7;
        c += (input ^ i) * 31;
        d ^= a >> 11;
    }
    player->checksum = a ^ b ^ c ^ d;
}

static void record(struct player *player, uint64_t elapsed)
{
    elapsed -= player->ticks_paused;
    player->ticks_paused = 0;
    *player->samples++ = elapsed < UINT32_MAX ? (uint32_t)elapsed : UINT32_MAX;
}

static void play_step(struct player *player)
{
    const struct step *step = &script.steps[player->position++ % STEP_COUNT];
    player->remaining--;
    work(player, step->work_before);
    if (!player->samples) {
        player->playing->step(player, step);
        return;
    }
    player->ticks_inside = 0;
    uint64_t start = fenced_ticks();
    player->playing->step(player, step);
    uint64_t end = fenced_ticks();
    record(player, end - start - player->ticks_inside);
}

void player_inside(struct player *player, const struct step *step, unsigned children)
{
    uint64_t start = player->samples ? fenced_ticks() : 0;
    work(player, step->work_inside);
    for (; children && player->remaining; children--)
        play_step(player);
    if (player->samples)
        player->ticks_inside = fenced_ticks() - start;
}

void player_pause(struct player *player, unsigned microseconds)
{
    uint64_t start = fenced_ticks();
    usleep(microseconds);
    player->ticks_paused = player->samples ? fenced_ticks() - start : 0;
}

void player_play(struct player *player, const struct bench_case *bench_case, bool varied,
                 size_t count, uint32_t *samples)
{
    player->playing = bench_case;
    player->remaining = count;
    player->samples = samples;
    player->burst = 0;

    if (varied) {
        while (player->remaining)
            play_step(player);
    } else if (samples) {
        while (count--) {
            uint64_t start = fenced_ticks();
            bench_case->loop(player, 1);
            record(player, fenced_ticks() - start);
        }
    } else {
        bench_case->loop(player, count);
    }
}
