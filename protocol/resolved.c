#include "protocol/resolved.h"

#include "protocol/lookups.h"

enum {
    ADDRESSES_MAX = 1 << 22,
    BYTES_MAX = 512 << 20
};

struct extent {
    size_t offset;
    size_t size;
};

void zc_resolved_define(struct zc_resolved *resolved, uint64_t address, struct zc_text packed)
{
    size_t offset = resolved->packed.size;
    if (!packed.size || offset > BYTES_MAX || resolved->addresses.count == ADDRESSES_MAX ||
        zc_map_find(&resolved->addresses, address) ||
        !zc_buffer_append(&resolved->packed, packed.data, packed.size))
        return;
    struct extent *extent = zc_map_add(&resolved->addresses, address, sizeof *extent);
    if (extent)
        *extent = (struct extent){offset, packed.size};
}

void zc_resolved_add_part(struct zc_resolved *resolved, const struct zc_event *event)
{
    if (!event->size || resolved->file_bytes > BYTES_MAX ||
        (size_t)event->aux + event->size > ZC_ANSWER_MAX)
        return;
    struct zc_buffer *whole = event->kind == ZC_EV_CODE
                                  ? zc_map_get(&resolved->code, event->value, sizeof *whole)
                                  : zc_map_get(&resolved->sources, event->id, sizeof *whole);
    if (whole && whole->size == event->aux)
        zc_buffer_append(whole, event->text, event->size);
    resolved->file_bytes += event->size + 2 * sizeof *whole;
}

static void free_buffers(struct zc_map *map)
{
    ZC_MAP_FOR_EACH (slot, map)
        zc_buffer_free(slot->object);
    zc_map_free(map);
}

void zc_resolved_free(struct zc_resolved *resolved)
{
    zc_map_free(&resolved->addresses);
    zc_buffer_free(&resolved->packed);
    free_buffers(&resolved->code);
    free_buffers(&resolved->sources);
}

struct zc_text zc_resolved_code(const struct zc_resolved *resolved, uint64_t symbol, size_t size)
{
    const struct zc_buffer *code = zc_map_find(&resolved->code, symbol);
    return code && size && code->size >= size ? (struct zc_text){(const char *)code->data, size}
                                              : zc_text_of(NULL);
}

struct zc_text zc_resolved_source(const struct zc_resolved *resolved, const struct zc_names *names,
                                  const char *path)
{
    ZC_MAP_FOR_EACH (slot, &resolved->sources) {
        const struct zc_buffer *text = slot->object;
        if (text->size && strcmp(zc_names_string(names, slot->key).data, path) == 0)
            return (struct zc_text){(const char *)text->data, text->size};
    }
    return zc_text_of(NULL);
}

struct zc_text zc_resolved_packed(const struct zc_resolved *resolved, const struct zc_names *names,
                                  uint64_t address)
{
    if (zc_is_text_address(address))
        return zc_text_frame(names, address);
    const struct extent *extent = zc_map_find(&resolved->addresses, address);
    if (!extent && resolved->fallback.frames)
        return resolved->fallback.frames(resolved->fallback.context, address);
    if (!extent)
        return zc_text_of(NULL);
    return (struct zc_text){(const char *)resolved->packed.data + extent->offset, extent->size};
}

size_t zc_resolved_frames(const struct zc_resolved *resolved, const struct zc_names *names,
                          uint32_t stack, struct zc_stack_frame *frames, size_t capacity)
{
    struct zc_addresses addresses = zc_stack_of(names, stack);
    const struct zc_names *modules = resolved->final_names ? resolved->final_names : names;
    size_t count = 0;
    for (size_t i = 0; i < addresses.depth && count < capacity; i++) {
        uint64_t address = zc_stack_address(addresses, i);
        const struct zc_module *module = zc_names_module_at(modules, address);
        struct zc_stack_frame frame = {
            .address = address,
            .function = "",
            .file = "",
            .module = module ? zc_names_string(modules, module->path).data : "",
            .offset = module ? address - module->bias : 0,
        };

        size_t first = count;
        struct zc_text packed = zc_resolved_packed(resolved, names, address);
        for (struct zc_code_frame code; count < capacity && zc_frame_unpack(&packed, &code);) {
            frame.function = code.function.data;
            frame.file = code.file.data;
            frame.line = code.line;
            frame.inlined = packed.size > 0;
            frames[count++] = frame;
        }
        if (count == first)
            frames[count++] = frame;
    }
    return count;
}
