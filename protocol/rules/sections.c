/* A section begins once, and ends once and no earlier. */
#include "protocol/rules/rules.h"

bool zc_sections_repair(struct zc_state *state, struct zc_event *event)
{
    struct zc_event *begin = zc_map_find(&state->sections, event->value);
    if (event->kind == ZC_EV_SECTION_END) {
        if (!begin)
            return zc_fault_if_complete(state, ZC_FAULT_STRAY_SECTION_END, 0, event->time);
        event->time = zc_max(event->time, begin->time);
        zc_map_remove(&state->sections, event->value);
        return true;
    }
    begin = begin ? NULL : zc_map_add(&state->sections, event->value, sizeof *begin);
    if (!begin)
        return zc_drop(state);
    *begin = *event;
    begin->size = 0;
    return true;
}

void zc_sections_checkpoint(const struct zc_state *state, struct zc_sink sink)
{
    ZC_MAP_FOR_EACH (slot, &state->sections)
        sink.take(sink.context, slot->object);
}

void zc_sections_unwind(struct zc_state *state, uint64_t time)
{
    /* Each end removes its section, which may move another into that slot. */
    const struct zc_map *map = &state->sections;
    for (const struct zc_map_slot *slot = zc_map_next(map, 0); slot;
         slot = zc_map_next(map, (size_t)(slot - map->slots)))
        ZC_IMPLY(state, .kind = ZC_EV_SECTION_END, .time = time, .value = slot->key);
}
