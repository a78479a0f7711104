#include "protocol/tracy/subjects.h"

static void collect(struct zc_tracy *tracy, const struct zc_event *event)
{
    /* A part that does not follow on belongs to another image, or comes after a gap. */
    struct zc_buffer *image = &tracy->image;
    if (event->value != image->size)
        image->size = 0;
    if (event->value == image->size && image->size + event->size <= ZC_IMAGE_MAX)
        zc_buffer_append(image, event->text, event->size);
}

/* BC1 numbers the shades of a tile 0, 2, 3, 1 from end to end. Tracy has them 3, 2, 1, 0. */
static uint8_t *put_tiles(uint8_t *at, const uint8_t *tiles, size_t size)
{
    const uint32_t low_bits = 0x55555555;
    for (const uint8_t *tile = tiles; tile != tiles + size; tile += 8) {
        uint32_t shades = zc_load32(tile + 4);
        at = zc_put(at, tile, 4);
        at = zc_put32(at, (~shades & low_bits) << 1 | (~(shades ^ shades >> 1) & low_bits));
    }
    return at;
}

/* The viewer stops at a second image for a frame. */
static bool claim_frame(struct zc_tracy *tracy, uint64_t frame)
{
    uint64_t *latest = &tracy->frames_with_images[frame % ZC_COUNT(tracy->frames_with_images)];
    if (*latest > frame)
        return false;
    *latest = frame + 1;
    return true;
}

void zc_tracy_image(struct zc_tracy *tracy, const struct zc_event *event)
{
    if (event->kind == ZC_EV_IMAGE_DATA) {
        collect(tracy, event);
        return;
    }
    size_t size = tracy->image.size;
    size_t width = event->aux & UINT16_MAX;
    size_t height = event->aux >> 16;
    uint64_t frames_ago = (uint8_t)event->id + zc_min(event->value, UINT32_MAX);
    tracy->image.size = 0;
    if (!size || (width | height) % 4 || size != width * height / 2 ||
        frames_ago > tracy->frame_marks || !claim_frame(tracy, tracy->frame_marks - frames_ago))
        return;

    zc_wire_clear_block(&tracy->wire);
    uint8_t *at = zc_put64(zc_tracy_record(tracy, tracy->wire.at, ZC_T_FRAME_IMAGE_DATA), 0);
    zc_wire_advance(&tracy->wire, put_tiles(zc_put32(at, (uint32_t)size), tracy->image.data, size));
    at = zc_tracy_record(tracy, tracy->wire.at, ZC_T_FRAME_IMAGE);
    at = zc_put32(at, (uint32_t)(tracy->first_frame_number + tracy->frame_marks - frames_ago));
    zc_wire_advance(&tracy->wire, zc_put8(zc_put32(at, event->aux), event->id >> 8 & 1));
}
