#include "protocol/composer.h"

#include "protocol/memory.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

struct zc_composer *zc_composer_new(void)
{
    struct zc_composer *composer = zc_alloc(sizeof *composer);
    if (!composer)
        return NULL;
    composer->capture.names = zc_names_new();
    composer->capture.log = zc_log_new(0, (struct zc_spill){0}, 0);
    if (!composer->capture.names || !composer->capture.log) {
        zc_composer_free(composer);
        return NULL;
    }
    zc_log_attach(composer->capture.log, &composer->cursor, UINT64_MAX);
    return composer;
}

void zc_composer_free(struct zc_composer *composer)
{
    if (!composer)
        return;
    if (composer->speaker)
        composer->speaker->free(composer->speaker);
    if (composer->cursor.segment)
        zc_log_detach(composer->capture.log, &composer->cursor);
    zc_log_free(composer->capture.log);
    zc_names_free(composer->capture.names);
    zc_map_free(&composer->strings);
    zc_map_free(&composer->locations);
    zc_buffer_free(&composer->out);
    zc_free(composer, sizeof *composer);
}

/* ---- Names: contents whose hashes are equal take the next free key. ------------------------- */

static uint32_t remember(struct zc_composer *composer, struct zc_map *map, uint64_t key,
                         uint32_t handle)
{
    uint32_t *slot = zc_map_add(map, key, sizeof *slot);
    if (slot)
        *slot = handle;
    composer->out.failed |= !slot;
    return handle;
}

/* Names and stacks each have a share of the strings, so that neither can crowd the other out. */
static uint32_t intern(struct zc_composer *composer, struct zc_text text, bool is_stack)
{
    struct zc_composer_share *used = &composer->used[is_stack];
    struct zc_names *names = composer->capture.names;
    if (!text.size)
        return ZC_STRING_EMPTY;
    text.size = zc_min(text.size, ZC_TEXT_MAX);
    uint64_t key = XXH3_64bits(text.data, text.size);
    for (const uint32_t *known; (known = zc_map_find(&composer->strings, key)); key++) {
        struct zc_text other = zc_names_string(names, *known);
        if (other.size == text.size && memcmp(other.data, text.data, text.size) == 0)
            return *known;
    }
    uint32_t handle = zc_names_string_count(names);
    size_t footprint = text.size + 2 * sizeof(struct zc_string);
    if (used->count + ZC_STRING_FIRST >= (is_stack ? ZC_STACKS_MAX : ZC_NAMES_MAX) ||
        used->bytes + footprint > (is_stack ? ZC_STACK_BYTES_MAX : ZC_NAME_BYTES_MAX) ||
        !zc_names_define_string(names, handle, text))
        return ZC_STRING_OVERFLOW;
    used->count++;
    used->bytes += footprint;
    return remember(composer, &composer->strings, key, handle);
}

uint32_t zc_composer_string(struct zc_composer *composer, struct zc_text text)
{
    return intern(composer, text, false);
}

uint32_t zc_composer_location(struct zc_composer *composer, const struct zc_location *location)
{
    struct zc_names *names = composer->capture.names;
    uint64_t key = XXH3_64bits(location, sizeof *location);
    for (const uint32_t *known; (known = zc_map_find(&composer->locations, key)); key++) {
        if (memcmp(zc_names_location(names, *known), location, sizeof *location) == 0)
            return *known;
    }
    uint32_t handle = zc_names_location_count(names);
    if (!zc_names_define_location(names, handle, location))
        return ZC_LOCATION_OVERFLOW;
    return remember(composer, &composer->locations, key, handle);
}

uint32_t zc_composer_stack(struct zc_composer *composer, const uint64_t *addresses, size_t count)
{
    size_t size = zc_min(count, ZC_TEXT_MAX / sizeof *addresses) * sizeof *addresses;
    uint32_t handle = intern(composer, (struct zc_text){(const char *)addresses, size}, true);
    return handle == ZC_STRING_OVERFLOW ? 0 : handle;
}

uint64_t zc_composer_frame(struct zc_composer *composer, const struct zc_code_frame *frame)
{
    uint8_t packed[ZC_PACKED_FRAME_MAX];
    struct zc_text text = {(const char *)packed, (size_t)(zc_frame_pack(packed, frame) - packed)};
    return zc_address_in(ZC_GENERATION_TEXT, zc_composer_string(composer, text));
}

/* ---- Events --------------------------------------------------------------------------------- */

static bool has_speaker(struct zc_composer *composer)
{
    if (!composer->speaker && !composer->out.failed)
        composer->speaker = zc_native_open(&composer->capture, &composer->out);
    composer->out.failed |= !composer->speaker;
    return composer->speaker != NULL;
}

void zc_composer_say_sealed(struct zc_composer *composer)
{
    const uint8_t *blocks;
    bool speaks = has_speaker(composer);
    for (size_t size; (size = zc_log_peek(composer->capture.log, &composer->cursor, &blocks));)
        composer->cursor.offset +=
            speaks ? composer->speaker->say(composer->speaker, blocks, size) : size;
}

static void define(struct zc_composer *composer, const struct zc_event *event)
{
    struct zc_module module;
    if (event->kind != ZC_EV_MODULE) {
        if (has_speaker(composer))
            zc_native_define(composer->speaker, event);
    } else if (event->size >= sizeof module) {
        memcpy(&module, event->text, sizeof module);
        zc_names_add_module(composer->capture.names, &module);
    }
}

void zc_composer_add(struct zc_composer *composer, struct zc_event event)
{
    if (zc_unlikely(event.kind >= ZC_EV_PROCESS))
        define(composer, &event);
    else
        zc_composer_add_inline(composer, event);
}

void zc_composer_flush(struct zc_composer *composer)
{
    zc_log_seal(composer->capture.log);
    zc_composer_say_sealed(composer);
    if (composer->speaker)
        composer->speaker->flush(composer->speaker);
}

void zc_composer_end(struct zc_composer *composer, uint64_t time)
{
    struct zc_state *state = &composer->capture.log->state;
    time = zc_max(time, composer->time);
    zc_repair_expire(state, time, true);
    if (state->drops)
        zc_composer_add(
            composer, (struct zc_event){.kind = ZC_EV_DROPS, .time = time, .value = state->drops});
    if (state->repairs)
        zc_composer_add(
            composer,
            (struct zc_event){.kind = ZC_EV_REPAIRS, .time = time, .value = state->repairs});
    zc_composer_flush(composer);
    if (composer->speaker) {
        composer->speaker->end(composer->speaker, time);
        composer->speaker->flush(composer->speaker);
    }
}
