#include "protocol/names.h"

#include "protocol/memory.h"

#include <stdalign.h>

struct zc_slab {
    struct zc_slab *previous;
    size_t used;
    uint8_t bytes[(256 << 10) - 16];
};

struct zc_names *zc_names_new(void)
{
    static const char *const strings[] = {
        [ZC_STRING_EMPTY] = "",
        [ZC_STRING_OVERFLOW] = "(too many names)",
        [ZC_STRING_ZONECAST] = "zonecast",
        [ZC_STRING_WAITING] = "zonecast: waiting for room in the queue",
        [ZC_STRING_TRACKS] = "(too many threads and fibers)",
        [ZC_STRING_BLANK] = "",
        [ZC_STRING_SECTIONS] = "Sections",
        [ZC_STRING_ASYNC] = "Async spans",
        [ZC_STRING_SPANS] = "Spans",
    };
    static const struct zc_location overflow = {.name = ZC_STRING_OVERFLOW,
                                                .function = ZC_STRING_ZONECAST};
    static const struct zc_location waiting = {
        .name = ZC_STRING_WAITING, .function = ZC_STRING_ZONECAST, .color = 0xc03030};

    struct zc_names *names = zc_alloc(sizeof *names);
    if (!names)
        return NULL;
    for (uint32_t i = 0; i < ZC_COUNT(strings); i++) {
        if (!zc_names_define_string(names, i, zc_text_of(strings[i]))) {
            zc_names_free(names);
            return NULL;
        }
    }
    zc_names_define_location(names, ZC_LOCATION_OVERFLOW, &overflow);
    zc_names_define_location(names, ZC_LOCATION_WAITING, &waiting);
    zc_names_define_location(
        names, ZC_LOCATION_SECTION,
        &(struct zc_location){.name = ZC_STRING_SECTIONS, .function = ZC_STRING_ZONECAST});
    atomic_init(&names->string_count, ZC_STRING_FIRST);
    atomic_init(&names->location_count, ZC_LOCATION_FIRST);
    return names;
}

void zc_names_free(struct zc_names *names)
{
    while (names && names->slab) {
        struct zc_slab *slab = names->slab;
        names->slab = slab->previous;
        zc_free(slab, sizeof *slab);
    }
    zc_free(names, sizeof *names);
}

static struct zc_string *allocate_string(struct zc_names *names, size_t text_size)
{
    size_t size = (sizeof(struct zc_string) + text_size + alignof(struct zc_string)) &
                  ~(alignof(struct zc_string) - 1);
    if (names->string_bytes + size > ZC_STRING_BYTES_MAX)
        return NULL;
    if (!names->slab || size > sizeof names->slab->bytes - names->slab->used) {
        struct zc_slab *slab = zc_alloc(sizeof *slab);
        if (!slab)
            return NULL;
        slab->previous = names->slab;
        names->slab = slab;
    }
    void *string = names->slab->bytes + names->slab->used;
    names->slab->used += size;
    names->string_bytes += size;
    return string;
}

bool zc_names_define_string(struct zc_names *names, uint32_t handle, struct zc_text text)
{
    if (handle < zc_names_string_count(names) || handle >= ZC_STRINGS_MAX)
        return false;
    struct zc_string *string = allocate_string(names, zc_min(text.size, ZC_TEXT_MAX));
    if (!string)
        return false;
    string->size = (uint32_t)zc_text_copy(string->text, text, ZC_TEXT_MAX);
    names->strings[handle] = string;
    atomic_store_explicit(&names->string_count, handle + 1, memory_order_release);
    return true;
}

bool zc_names_define_location(struct zc_names *names, uint32_t handle,
                              const struct zc_location *location)
{
    if (handle < zc_names_location_count(names) || handle >= ZC_LOCATIONS_MAX)
        return false;
    names->locations[handle] = *location;
    atomic_store_explicit(&names->location_count, handle + 1, memory_order_release);
    return true;
}

bool zc_names_add_module(struct zc_names *names, const struct zc_module *module)
{
    uint32_t count = zc_names_module_count(names);
    if (count == ZC_MODULES_MAX || module->build_id_size > ZC_BUILD_ID_MAX)
        return false;
    names->modules[count] = *module;
    atomic_store_explicit(&names->module_count, count + 1, memory_order_release);
    return true;
}

bool zc_names_add_stack(struct zc_names *names, uint32_t handle)
{
    uint32_t count = zc_names_stack_count(names);
    if (count == ZC_STACKS_MAX)
        return false;
    names->stacks[count] = handle;
    atomic_store_explicit(&names->stack_count, count + 1, memory_order_release);
    return true;
}

const struct zc_module *zc_names_module_at(const struct zc_names *names, uint64_t address)
{
    for (uint32_t i = 0, count = zc_names_module_count(names); i < count; i++) {
        if (zc_module_holds(&names->modules[i], address))
            return &names->modules[i];
    }
    return NULL;
}

struct zc_text zc_names_string(const struct zc_names *names, uint64_t handle)
{
    const struct zc_string *string =
        handle < zc_names_string_count(names) ? names->strings[handle] : NULL;
    return string ? (struct zc_text){string->text, string->size} : zc_text_of("(unknown)");
}

const struct zc_location *zc_names_location(const struct zc_names *names, uint64_t handle)
{
    return &names->locations[handle < zc_names_location_count(names) ? handle : 0];
}

struct zc_text zc_names_label(const struct zc_names *names, uint64_t location)
{
    const struct zc_location *source = zc_names_location(names, location);
    uint32_t label = source->name ? source->name : source->function;
    return label ? zc_names_string(names, label) : zc_text_of("(unnamed)");
}
