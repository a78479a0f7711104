#include "protocol/stack.h"

#include <zonecast/zonecast.h>

/* A packed frame is symbol (u64), its size, its line and the line (u32), then three C strings. */
enum {
    NUMBERS_SIZE = 20
};

struct zc_addresses zc_stack_of(const struct zc_names *names, uint64_t handle)
{
    struct zc_text text = zc_names_string(names, handle);
    size_t depth = text.size % sizeof(uint64_t) ? 0 : text.size / sizeof(uint64_t);
    return (struct zc_addresses){text.data, zc_min(depth, ZC_CALLSTACK_MAX)};
}

static uint8_t *pack_text(uint8_t *at, struct zc_text text)
{
    text.size = text.size ? strnlen(text.data, text.size) : 0;
    return zc_put8(at + zc_text_copy(at, text, ZC_FRAME_NAME_MAX), 0);
}

uint8_t *zc_frame_pack(uint8_t *at, const struct zc_code_frame *frame)
{
    at = zc_put32(zc_put64(at, frame->symbol), frame->symbol_size);
    at = zc_put32(zc_put32(at, frame->symbol_line), frame->line);
    return pack_text(pack_text(pack_text(at, frame->function), frame->file), frame->symbol_file);
}

static bool unpack_text(struct zc_text *packed, struct zc_text *text)
{
    *text = (struct zc_text){packed->data, strnlen(packed->data, packed->size)};
    if (text->size == packed->size)
        return false;
    *packed = (struct zc_text){packed->data + text->size + 1, packed->size - text->size - 1};
    return true;
}

bool zc_frame_unpack(struct zc_text *packed, struct zc_code_frame *frame)
{
    if (packed->size < NUMBERS_SIZE)
        return false;
    const char *at = packed->data;
    frame->symbol = zc_load64(at);
    frame->symbol_size = zc_load32(at + 8);
    frame->symbol_line = zc_load32(at + 12);
    frame->line = zc_load32(at + 16);
    *packed = (struct zc_text){at + NUMBERS_SIZE, packed->size - NUMBERS_SIZE};
    return unpack_text(packed, &frame->function) && unpack_text(packed, &frame->file) &&
           unpack_text(packed, &frame->symbol_file);
}

struct zc_text zc_text_frame(const struct zc_names *names, uint64_t address)
{
    return zc_names_string(names, zc_address_in(0, address));
}
