/* Steers the birds, on the workers. Shows zones, with text and values. */
#include "game.h"

#include <math.h>
#include <stdatomic.h>

enum {
    SQUADS = 3
};

struct bird birds[BIRDS_MAX];
int bird_count;
static atomic_int neighbours;

static void spawn(int frame)
{
    ZC_ZONE_AS(zone, "spawn");
    static uint32_t seed = 1;
    int wanted = 1600 + (int)(250 * sin(frame / 9.0) + 100 * sin(frame / 2.0));
    for (; bird_count < wanted; bird_count++)
        birds[bird_count] = (struct bird){.x = (float)(next_random(&seed) % WIDTH),
                                          .y = (float)(next_random(&seed) % HEIGHT)};
    bird_count = wanted;
    zc_zone_value(zone, (uint64_t)bird_count);
}

static void avoid_crowds(int first, int end)
{
    ZC_ZONE_COLOR("avoid", GREEN);
    int near = 0;
    for (struct bird *bird = birds + first; bird < birds + end; bird++) {
        bird->push_x = bird->push_y = 0;
        for (const struct bird *other = birds; other < birds + bird_count; other++) {
            float x = bird->x - other->x, y = bird->y - other->y;
            if (x * x + y * y < 900) {
                bird->push_x += x / (1 + x * x + y * y);
                bird->push_y += y / (1 + x * x + y * y);
                near++;
            }
        }
    }
    neighbours += near;
}

static void follow_wind(int first, int end)
{
    ZC_ZONE_COLOR("wind", BLUE);
    for (struct bird *bird = birds + first; bird < birds + end; bird++) {
        for (int octave = 1; octave <= 48; octave++) {
            bird->push_x += sinf(bird->y * (float)octave / 90) / (float)(4 * octave);
            bird->push_y += cosf(bird->x * (float)octave / 90) / (float)(4 * octave);
        }
    }
}

static void steer_squad(int squad)
{
    int first = bird_count * squad / SQUADS, end = bird_count * (squad + 1) / SQUADS;
    zc_zone zone = ZC_ZONE_BEGIN_COLOR("steer", TEAL);
    zc_zone_textf(zone, "birds %d to %d", first, end - 1);
    avoid_crowds(first, end);
    follow_wind(first, end);
    zc_zone_end(zone);
}

static void move(void)
{
    ZC_ZONE_COLOR("move", GREEN);
    for (struct bird *bird = birds; bird < birds + bird_count; bird++) {
        bird->dx = 0.95f * bird->dx + 0.3f * bird->push_x;
        bird->dy = 0.95f * bird->dy + 0.3f * bird->push_y;
        bird->x = fmodf(bird->x + bird->dx + WIDTH, WIDTH);
        bird->y = fmodf(bird->y + bird->dy + HEIGHT, HEIGHT);
    }
}

void flock_start(void)
{
    zc_plot_config("Neighbours per bird", ZC_PLOT_NUMBER, false, true, 0x4fe0cc);
}

void flock_update(int frame)
{
    ZC_ZONE_COLOR("update", BLUE);
    spawn(frame);
    for (int squad = 0; squad < SQUADS; squad++)
        jobs_submit(steer_squad, squad);
    jobs_wait();
    move();
    zc_plot("Neighbours per bird", (double)atomic_exchange(&neighbours, 0) / bird_count);
}
