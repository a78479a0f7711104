#include "cli/export/ids.h"
#include "cli/export/merge.h"
#include "cli/show.h"
#include "protocol/counter.h"

enum {
    ANCESTORS_MAX = 64
};

uint32_t translate_string(struct part *part, uint32_t handle)
{
    if (handle < ZC_STRING_FIRST)
        return handle;
    bool is_defined = handle < zc_names_string_count(part->names);
    if (zc_likely(is_defined && part->strings[handle]))
        return part->strings[handle];
    uint32_t string =
        zc_composer_string(part->merge->composer, zc_names_string(part->names, handle));
    string = string ? string : ZC_STRING_BLANK;
    if (is_defined)
        part->strings[handle] = string;
    return string;
}

uint32_t translate_location(struct part *part, uint32_t handle)
{
    if (handle < ZC_LOCATION_FIRST)
        return handle;
    if (handle >= zc_names_location_count(part->names))
        return ZC_LOCATION_OVERFLOW;
    if (zc_unlikely(!part->locations[handle])) {
        struct zc_location location = *zc_names_location(part->names, handle);
        location.name = translate_string(part, location.name);
        location.function = translate_string(part, location.function);
        location.file = translate_string(part, location.file);
        location.category = translate_string(part, location.category);
        part->locations[handle] = zc_composer_location(part->merge->composer, &location);
    }
    return part->locations[handle];
}

uint32_t translate_thread(struct part *part, uint32_t id)
{
    return id ? exported_id(&part->merge->ids, &part->ids, id) : 0;
}

uint32_t translate_process(struct part *part, uint32_t pid)
{
    return pid && pid != part->input->decoder->process.pid ? translate_thread(part, pid)
                                                           : part->pid;
}

/* Null if it is new. */
static uint32_t *known_in(struct part *part, enum space space, uint32_t key)
{
    return zc_map_find(&part->own[space], key);
}

static uint32_t remember(struct part *part, enum space space, uint32_t key, uint32_t value)
{
    allocated(zc_map_get(&part->merge->taken[space], value, 0));
    return *(uint32_t *)allocated(zc_map_get(&part->own[space], key, sizeof value)) = value;
}

uint32_t translate_name(struct part *part, enum space space, uint32_t handle)
{
    const uint32_t *known = known_in(part, space, handle);
    if (zc_likely(known))
        return *known;
    uint32_t name = translate_string(part, handle);
    if (zc_map_find(&part->merge->taken[space], name)) {
        const struct zc_process *process = &part->input->decoder->process;
        const char *unnamed = space == SPACE_POOLS ? "Default" : "Frame";
        struct shown longer =
            show("%.1900s (%s %u)", handle ? zc_names_string(part->names, handle).data : unnamed,
                 process->name, (unsigned)translate_thread(part, process->pid));
        name = zc_composer_string(part->merge->composer, zc_text_of(longer.text));
    }
    return remember(part, space, handle, name);
}

uint32_t translate_number(struct part *part, enum space space, uint32_t number)
{
    const uint32_t *known = known_in(part, space, number);
    if (zc_likely(known))
        return *known;
    uint32_t free = number;
    if (zc_map_find(&part->merge->taken[space], free)) {
        for (free = 0; zc_map_find(&part->merge->taken[space], free);)
            free++;
    }
    if (space == SPACE_GPUS && free > UINT8_MAX)
        die("the inputs have more than %d GPU contexts, which is all that a recording holds", 256);
    if (space == SPACE_GENERATIONS && free >= ZC_GENERATION_NONE)
        die("the inputs have too many processes with call stacks for one recording");
    return remember(part, space, number, free);
}

static uint32_t counter_at(struct part *part, uint32_t handle, unsigned depth)
{
    const uint32_t *known = known_in(part, SPACE_COUNTERS, handle);
    if (zc_likely(known))
        return *known;
    struct zc_counter_info info = zc_counter_info(part->names, handle);
    info.name = translate_string(part, info.name);
    info.unit_name = translate_string(part, info.unit_name);
    info.category = translate_string(part, info.category);
    if (info.owner == ZC_OWNER_PROCESS)
        info.parent = translate_process(part, info.parent);
    else if (info.owner == ZC_OWNER_THREAD)
        info.parent = translate_thread(part, info.parent);
    else if (info.owner == ZC_OWNER_TRACK && depth < ANCESTORS_MAX)
        info.parent = counter_at(part, info.parent, depth + 1);
    else
        info.owner = ZC_OWNER_NONE;

    /* Only a global one can be like another input's. */
    for (;; info.id++) {
        uint32_t counter = zc_composer_string(part->merge->composer,
                                              (struct zc_text){(const char *)&info, sizeof info});
        if (counter == ZC_STRING_OVERFLOW ||
            !zc_map_find(&part->merge->taken[SPACE_COUNTERS], counter))
            return remember(part, SPACE_COUNTERS, handle, counter);
    }
}

uint32_t translate_counter(struct part *part, uint32_t handle)
{
    return counter_at(part, handle, 0);
}

/* ---- Code: each input's addresses get generations of their own. ----------------------------- */

uint64_t translate_address(struct part *part, uint64_t address)
{
    uint32_t generation = (uint32_t)(address >> ZC_GENERATION_SHIFT);
    if (zc_is_text_address(address))
        return zc_address_in(generation, translate_string(part, (uint32_t)address));
    if (generation >= ZC_GENERATION_NONE || !address)
        return address;
    return zc_address_in(translate_number(part, SPACE_GENERATIONS, generation), address);
}

static void add_modules(struct part *part)
{
    while (part->modules < zc_names_module_count(part->names)) {
        struct zc_module module = part->names->modules[part->modules++];
        uint64_t moved = translate_address(part, module.start | 1) - (module.start | 1);
        module.start += moved;
        module.end += moved;
        module.bias += moved;
        module.path = translate_string(part, module.path);
        zc_composer_add(
            part->merge->composer,
            (struct zc_event){ZC_EV_MODULE, .size = sizeof module, .text = (const char *)&module});
    }
}

uint32_t translate_stack(struct part *part, uint32_t handle)
{
    static uint64_t addresses[ZC_TEXT_MAX / sizeof(uint64_t)];
    if (!handle)
        return 0;
    uint32_t *known = allocated(zc_map_get(&part->stacks, handle, sizeof *known));
    if (!*known) {
        struct zc_addresses stack = zc_stack_of(part->names, handle);
        add_modules(part);
        for (size_t i = 0; i < stack.depth; i++)
            addresses[i] = translate_address(part, zc_stack_address(stack, i));
        *known = zc_composer_stack(part->merge->composer, addresses, stack.depth);
    }
    return *known;
}

static void add_frames(struct part *part, uint64_t address)
{
    static uint8_t packed[ZC_TEXT_MAX + ZC_PACKED_FRAME_MAX];
    uint8_t *end = packed;
    struct zc_text old = zc_resolved_packed(&part->input->decoder->resolved, part->names, address);
    for (struct zc_code_frame frame; end - packed < ZC_TEXT_MAX && zc_frame_unpack(&old, &frame);) {
        frame.symbol = translate_address(part, frame.symbol);
        end = zc_frame_pack(end, &frame);
    }
    zc_composer_add(part->merge->composer,
                    (struct zc_event){ZC_EV_FRAMES, .value = translate_address(part, address),
                                      .size = (uint32_t)zc_min((size_t)(end - packed), ZC_TEXT_MAX),
                                      .text = (const char *)packed});
}

static void add_in_parts(struct part *part, struct zc_event event, const struct zc_buffer *whole)
{
    for (; event.aux < whole->size; event.aux += event.size) {
        event.text = (const char *)whole->data + event.aux;
        event.size = (uint32_t)zc_min(whole->size - event.aux, ZC_TEXT_MAX);
        zc_composer_add(part->merge->composer, event);
    }
}

void translate_symbols(struct part *part)
{
    const struct zc_resolved *resolved = &part->input->decoder->resolved;
    add_modules(part);
    ZC_MAP_FOR_EACH (slot, &resolved->addresses)
        add_frames(part, slot->key);
    ZC_MAP_FOR_EACH (slot, &resolved->code)
        add_in_parts(part,
                     (struct zc_event){ZC_EV_CODE, .value = translate_address(part, slot->key)},
                     slot->object);
    ZC_MAP_FOR_EACH (slot, &resolved->sources)
        add_in_parts(
            part,
            (struct zc_event){ZC_EV_SOURCE, .id = translate_string(part, (uint32_t)slot->key)},
            slot->object);
}
