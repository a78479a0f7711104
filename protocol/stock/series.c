/* What belongs to no thread: plots, frames and their images, sections and settings. */
#include "protocol/stock/reader.h"

#include <stdio.h>

void zc_stock_plot(struct zc_stock *stock, const struct zc_stock_record *record)
{
    const uint8_t *fields = record->fields;
    struct zc_event event = {
        .kind = ZC_EV_PLOT_INT + (record->type - ZC_T_PLOT_DATA_INT),
        .id = zc_stock_refer(stock, ZC_STOCK_PLOTS, zc_load64(fields), ZC_STOCK_ID)};
    if (event.kind == ZC_EV_PLOT_CONFIG) {
        /* The viewer draws this one colour as 0xBBGGRR. */
        event.aux = __builtin_bswap32(zc_load32(fields + 11)) >> 8;
        event.value = fields[8] | !!fields[9] << 8 | !!fields[10] << 16;
    } else {
        event.time = zc_stock_advance(stock, &stock->thread_clock, fields + 8);
        event.value =
            event.kind == ZC_EV_PLOT_FLOAT ? zc_load32(fields + 16) : zc_load64(fields + 16);
    }
    zc_stock_emit(stock, event);
}

/* ---- Frames and images ---------------------------------------------------------------------- */

/* In `early_images`, each is followed by its tiles. */
struct image {
    uint64_t frame;
    uint32_t shape;
    uint32_t size;
    bool bottom_up;
};

/* Tracy numbers the shades of a tile 3, 2, 1, 0 from end to end. BC1 has them 0, 2, 3, 1. */
static void reorder_shades(uint8_t *to, const uint8_t *tiles, size_t size)
{
    const uint32_t low_bits = 0x55555555;
    for (const uint8_t *tile = tiles; tile != tiles + size; tile += 8) {
        uint32_t shades = zc_load32(tile + 4);
        to = zc_put(to, tile, 4);
        to = zc_put32(to, ((shades ^ shades >> 1) & low_bits) << 1 | (~shades >> 1 & low_bits));
    }
}

static void emit_image(struct zc_stock *stock, const struct image *image, const uint8_t *tiles)
{
    uint8_t part[4096];
    for (uint32_t offset = 0; offset < image->size; offset += sizeof part) {
        uint32_t size = (uint32_t)zc_min(sizeof part, image->size - offset);
        reorder_shades(part, tiles + offset, size);
        ZC_STOCK_EMIT(stock, .kind = ZC_EV_IMAGE_DATA, .value = offset, .text = (const char *)part,
                      .size = size);
    }
    uint64_t ago = stock->frames - image->frame;
    uint32_t near = (uint32_t)zc_min(ago, UINT8_MAX);
    ZC_STOCK_EMIT(stock, .kind = ZC_EV_IMAGE, .time = stock->latest, .aux = image->shape,
                  .id = near | (uint32_t)image->bottom_up << 8, .value = ago - near);
}

/* Images and marks come from different queues, so either may be ahead. */
static void emit_due_images(struct zc_stock *stock)
{
    struct zc_buffer *early = &stock->early_images;
    for (struct image image; stock->early_images_done < early->size;) {
        const uint8_t *at = early->data + stock->early_images_done;
        memcpy(&image, at, sizeof image);
        if (image.frame > stock->frames)
            break;
        emit_image(stock, &image, at + sizeof image);
        stock->early_images_done += sizeof image + image.size;
    }
    zc_stock_compact(early, &stock->early_images_done);
}

void zc_stock_image(struct zc_stock *stock, const struct zc_stock_record *record)
{
    struct zc_text tiles = zc_stock_take_text(&stock->slots.image);
    struct image image = {zc_load32(record->fields), zc_load32(record->fields + 4),
                          (uint32_t)tiles.size, record->fields[8]};
    struct zc_buffer *early = &stock->early_images;
    if (image.frame < stock->first_frame)
        return;
    bool is_valid = tiles.size % 8 == 0 && tiles.size <= ZC_IMAGE_MAX;
    if (is_valid && image.frame <= stock->frames) {
        emit_image(stock, &image, (const uint8_t *)tiles.data);
    } else if (is_valid && early->size < stock->options.held_max &&
               zc_buffer_reserve(early, sizeof image + tiles.size)) {
        zc_buffer_append(early, &image, sizeof image);
        zc_buffer_append(early, tiles.data, tiles.size);
    } else {
        zc_stock_drop(stock);
    }
}

/* A client that records on demand ends frames whose start it has not sent. */
static bool is_orphan(struct zc_stock *stock, enum zc_kind kind, uint64_t key)
{
    struct zc_stock_name *set = zc_stock_name(stock, ZC_STOCK_FRAME_SETS, key);
    set->started |= kind == ZC_EV_FRAME_START;
    return kind == ZC_EV_FRAME_END && !set->started;
}

void zc_stock_frame(struct zc_stock *stock, const struct zc_stock_record *record)
{
    struct zc_event event = {.kind = ZC_EV_FRAME_MARK,
                             .time = zc_stock_time(stock, zc_load64(record->fields))};
    if (record->type == ZC_T_FRAME_VSYNC) {
        char name[32];
        snprintf(name, sizeof name, "Vsync %u", (unsigned)zc_load32(record->fields + 8));
        event.id = zc_composer_string(stock->composer, zc_text_of(name));
        zc_stock_emit(stock, event);
        return;
    }
    uint64_t key = zc_load64(record->fields + 8);
    event.kind += record->type - ZC_T_FRAME_MARK_MSG;
    if (stock->on_demand && is_orphan(stock, event.kind, key))
        return;
    event.id = key ? zc_stock_refer(stock, ZC_STOCK_FRAME_SETS, key, ZC_STOCK_ID) : 0;
    zc_stock_emit(stock, event);
    if (!key && event.kind == ZC_EV_FRAME_MARK) {
        stock->frames++;
        emit_due_images(stock);
    }
}

/* ---- Sections and settings ------------------------------------------------------------------ */

static uint32_t take_name(struct zc_stock *stock)
{
    struct zc_text text = zc_stock_take_text(&stock->slots.first);
    return text.size ? zc_composer_string(stock->composer, text) : ZC_STRING_BLANK;
}

/* A section may be left on another thread, and then the leave may come first. */
void zc_stock_section(struct zc_stock *stock, const struct zc_stock_record *record)
{
    const uint8_t *fields = record->fields;
    if (record->type == ZC_T_SECTION_SETUP) {
        ZC_STOCK_EMIT(stock, .kind = ZC_EV_SECTION_CATEGORY, .id = zc_load16(fields),
                      .aux = take_name(stock));
        return;
    }
    uint64_t time = zc_stock_advance(stock, &stock->thread_clock, fields);
    uint32_t number = zc_load32(fields + 8);
    bool enters = record->type == ZC_T_SECTION_ENTER;
    if (enters)
        ZC_STOCK_EMIT(stock, .kind = ZC_EV_SECTION_BEGIN, .time = time, .value = number,
                      .aux = zc_load16(fields + 12), .id = take_name(stock));

    /* The time of its leave, or 0 if it has had only its enter. */
    uint64_t *left = zc_map_find(&stock->sections, number);
    if (left && enters == !!*left) {
        ZC_STOCK_EMIT(stock, .kind = ZC_EV_SECTION_END, .time = enters ? *left : time,
                      .value = number);
        zc_map_remove(&stock->sections, number);
    } else if ((left = zc_stock_get(stock, &stock->sections, number, sizeof *left))) {
        *left = enters ? 0 : time;
    }
}

void zc_stock_setting(struct zc_stock *stock, const struct zc_stock_record *record)
{
    const uint8_t *fields = record->fields;
    if (record->type == ZC_T_MESSAGE_APP_INFO)
        ZC_STOCK_EMIT(stock, .kind = ZC_EV_APP_INFO, .id = take_name(stock));
    else
        ZC_STOCK_EMIT(
            stock, .kind = ZC_EV_PARAMETER, .id = zc_load32(fields),
            .value = zc_load32(fields + 13) | (uint64_t)fields[12] << 32,
            .aux = zc_stock_refer(stock, ZC_STOCK_STRINGS, zc_load64(fields + 4), ZC_STOCK_AUX));
}
