/* Draws into memory, then on the GPU. Shows GPU zones, frame images and a parameter. */
#include "game.h"

#include <math.h>
#include <stdatomic.h>

enum {
    SPRITE = 24,
    BATCH = 500,
    THUMBNAIL_SCALE = 5
};

static uint8_t screen[HEIGHT + SPRITE][WIDTH + SPRITE];
static atomic_int bloom_passes = 24;
static zc_gpu gpu;

static void draw_sky(int frame)
{
    ZC_ZONE_COLOR("sky", BLUE);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++)
            screen[y][x] = (uint8_t)(y / 6 + ((x + frame) ^ y) % 23);
    }
}

static void draw_batch(int first, int end)
{
    ZC_ZONE_COLOR("batch", AMBER);
    for (const struct bird *bird = birds + first; bird < birds + end; bird++) {
        for (int y = 0; y < SPRITE; y++) {
            uint8_t *row = &screen[(int)bird->y + y][(int)bird->x];
            for (int x = 0; x < SPRITE; x++)
                row[x] +=
                    (uint8_t)((255 - row[x]) / (1 + hypotf((float)x - 11.5f, (float)y - 11.5f)));
        }
    }
}

static void draw_birds(void)
{
    ZC_ZONE_COLOR("birds", ROSE);
    for (int first = 0; first < bird_count; first += BATCH)
        draw_batch(first, first + BATCH < bird_count ? first + BATCH : bird_count);
}

static void bloom(int passes)
{
    ZC_ZONE_COLOR("bloom", VIOLET);
    for (int pass = 0; pass < passes; pass++) {
        for (int y = 0; y < HEIGHT; y++) {
            for (int x = 0; x < WIDTH; x++)
                screen[y][x] =
                    (uint8_t)((2 * screen[y][x] + screen[y][x + 1] + screen[y + 1][x]) / 4);
        }
    }
}

/* Each edge of a GPU zone puts a timestamp query into the GPU's queue. */
static void present(void)
{
    ZC_ZONE("present");
    zc_gpu_zone whole = ZC_GPU_ZONE_BEGIN(gpu, gpu_write_timestamp(), "composite");

    zc_gpu_zone pass = ZC_GPU_ZONE_BEGIN(gpu, gpu_write_timestamp(), "shadows");
    gpu_submit(bird_count * 2500);
    zc_gpu_zone_end(pass, gpu_write_timestamp());

    pass = ZC_GPU_ZONE_BEGIN(gpu, gpu_write_timestamp(), "lighting");
    gpu_submit(5000000);
    zc_gpu_zone_end(pass, gpu_write_timestamp());

    gpu_submit(1500000);
    zc_gpu_zone_end(whole, gpu_write_timestamp());
}

/* The answers come a frame or so later. */
static void collect_timestamps(void)
{
    uint16_t query;
    int64_t ticks;
    while (gpu_read_timestamp(&query, &ticks))
        zc_gpu_time(gpu, query, ticks);
}

static void send_thumbnail(void)
{
    ZC_ZONE("thumbnail");
    static uint8_t pixels[HEIGHT / THUMBNAIL_SCALE][WIDTH / THUMBNAIL_SCALE][4];
    for (int y = 0; y < HEIGHT / THUMBNAIL_SCALE; y++) {
        for (int x = 0; x < WIDTH / THUMBNAIL_SCALE; x++) {
            uint8_t light = screen[y * THUMBNAIL_SCALE][x * THUMBNAIL_SCALE];
            uint8_t *pixel = pixels[y][x];
            pixel[0] = light;
            pixel[1] = (uint8_t)(32 + light * 3 / 4);
            pixel[2] = (uint8_t)(96 + light / 2);
            pixel[3] = 255;
        }
    }
    zc_frame_image(pixels, WIDTH / THUMBNAIL_SCALE, HEIGHT / THUMBNAIL_SCALE, 0, false);
}

/* Runs on zonecast's thread, when someone edits the value in the viewer. */
static void set_bloom_passes(void *context, int32_t passes)
{
    (void)context;
    bloom_passes = passes < 1000 ? passes : 1000;
}

void render_start(void)
{
    gpu = zc_gpu_new("Simulated GPU", ZC_GPU_CUSTOM, gpu_clock(), 1, false);
    zc_parameter("Bloom passes", ZC_PARAMETER_INTEGER, bloom_passes, set_bloom_passes, NULL);
}

void render_frame(int frame)
{
    ZC_ZONE_COLOR("render", ORANGE);
    collect_timestamps();

    /* Every game has a hitch for the profiler to find. */
    bool lightning = frame % 100 == 45;
    if (lightning)
        zc_logf(ZC_SEVERITY_WARNING, 0, "lightning in frame %d: full bloom", frame);
    draw_sky(frame);
    draw_birds();
    bloom(lightning ? 400 : bloom_passes);
    present();
    if (frame % 10 == 0)
        send_thumbnail();
}

void render_stop(void)
{
    gpu_wait();
    collect_timestamps();
}
