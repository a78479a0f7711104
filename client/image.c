#include "client/image.h"

#include "client/diagnose.h"
#include "client/emit.h"
#include "client/unnoticed.h"

#ifdef ZC_HAVE_STB
#define STB_DXT_STATIC
#define STB_DXT_IMPLEMENTATION
#include <stb_dxt.h>
#endif

enum {
    PIXEL = 4,
    TILE = 4 * 4 * PIXEL,
    COMPRESSED_TILE = 8,
    TILES_PER_PART = 512
};

#ifdef ZC_HAVE_STB

/* The image that is sent: every `step`th pixel of the one that was given. */
struct sampling {
    const uint8_t *pixels;
    size_t row_size;
    size_t step;
    size_t tiles_across;
};

static uint8_t *copy_tile(uint8_t *to, const struct sampling *image, size_t tile)
{
    const uint8_t *row = image->pixels + 4 * image->step *
                                             (tile / image->tiles_across * image->row_size +
                                              tile % image->tiles_across * PIXEL);
    for (size_t y = 0; y < 4; y++) {
        for (size_t x = 0; x < 4; x++)
            to = zc_put(to, row + image->step * (y * image->row_size + x * PIXEL), PIXEL);
    }
    return to;
}

static bool put_part(struct zc_queue *queue, const struct sampling *image, size_t first,
                     size_t count)
{
    uint8_t *record =
        zc_start_record(queue, ZC_EV_IMAGE_DATA, 0, ZC_TEXT_RECORD_SIZE + count * TILE);
    if (!record)
        return false;
    uint8_t *at = zc_put64(zc_put32(record + ZC_EDGE_SIZE, 0), first * COMPRESSED_TILE);
    at = zc_put32(at, (uint32_t)(count * TILE));
    for (size_t tile = first; tile < first + count; tile++)
        at = copy_tile(at, image, tile);
    zc_tail_publish(&queue->tail, at);
    return true;
}

void zc_frame_image(const void *pixels, uint16_t width, uint16_t height, uint8_t frames_ago,
                    bool bottom_up)
{
    size_t step = 1;
    while ((width / step / 4) * (height / step / 4) * COMPRESSED_TILE > ZC_IMAGE_MAX)
        step++;
    struct sampling image = {pixels, (size_t)width * PIXEL, step, width / step / 4};
    size_t tiles_down = height / step / 4;
    size_t tiles = image.tiles_across * tiles_down;
    struct zc_queue *queue = pixels && tiles ? zc_enter(ZC_EV_IMAGE) : NULL;
    if (!queue)
        return;

    bool whole = true;
    for (size_t first = 0; whole && first < tiles; first += TILES_PER_PART)
        whole = put_part(queue, &image, first, zc_min(TILES_PER_PART, tiles - first));
    if (whole)
        zc_put_value(queue, ZC_EV_IMAGE, frames_ago | (uint32_t)bottom_up << 8,
                     (uint32_t)(4 * image.tiles_across | 4 * tiles_down << 16), 0);
    zc_leave(queue);
}

void zc_image_compress(struct zc_log *log, struct zc_event part)
{
    uint8_t compressed[TILES_PER_PART * COMPRESSED_TILE];
    size_t tiles = part.size / TILE;
    for (size_t tile = 0; tile < tiles; tile++) {
        /* The encoder looks at alpha even where it is told not to keep it. */
        uint8_t opaque[TILE];
        memcpy(opaque, part.text + tile * TILE, TILE);
        for (size_t alpha = PIXEL - 1; alpha < TILE; alpha += PIXEL)
            opaque[alpha] = UINT8_MAX;
        stb_compress_dxt_block(compressed + tile * COMPRESSED_TILE, opaque, 0, STB_DXT_NORMAL);
    }
    part.text = (const char *)compressed;
    part.size = (uint32_t)(tiles * COMPRESSED_TILE);
    zc_log_add(log, part);
}

#else

void zc_frame_image(const void *pixels, uint16_t width, uint16_t height, uint8_t frames_ago,
                    bool bottom_up)
{
    (void)pixels, (void)width, (void)height, (void)frames_ago, (void)bottom_up;
    static atomic_flag said = ATOMIC_FLAG_INIT;
    ZC_UNNOTICED;
    if (!atomic_flag_test_and_set(&said))
        zc_diagnose("frame images are left out: this zonecast was built without stb");
}

void zc_image_compress(struct zc_log *log, struct zc_event part)
{
    (void)log, (void)part;
}

#endif
