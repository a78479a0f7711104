/* Events that every reader gets, however late: the latest of each kind and id, in their first
 * order. */
#include "protocol/rules/rules.h"

static uint64_t key_of(enum zc_kind kind, uint32_t id)
{
    return (uint64_t)kind << 32 | id;
}

const struct zc_event *zc_state_lasting(const struct zc_state *state, enum zc_kind kind,
                                        uint32_t id)
{
    return zc_map_find(&state->lasting, key_of(kind, id));
}

uint32_t zc_state_next_app_info(const struct zc_state *state, size_t *place)
{
    while (*place < state->lasting_order.size) {
        uint64_t key = zc_load64(state->lasting_order.data + *place);
        *place += sizeof key;
        if (key >> 32 == ZC_EV_APP_INFO && (uint32_t)key)
            return (uint32_t)key;
    }
    return 0;
}

bool zc_lasting_repair(struct zc_state *state, const struct zc_event *event)
{
    uint64_t key = key_of(event->kind, event->id);
    struct zc_event *kept = zc_map_find(&state->lasting, key);
    if (kept &&
        (event->kind == ZC_EV_APP_INFO || (kept->aux == event->aux && kept->value == event->value)))
        return false;
    if (!kept) {
        if (!zc_buffer_reserve(&state->lasting_order, sizeof key) ||
            !(kept = zc_map_add(&state->lasting, key, sizeof *kept)))
            return zc_drop(state);
        zc_buffer_append(&state->lasting_order, &key, sizeof key);
    }
    *kept = (struct zc_event){
        .kind = event->kind, .id = event->id, .aux = event->aux, .value = event->value};
    return true;
}

void zc_lasting_checkpoint(const struct zc_state *state, struct zc_sink sink)
{
    for (size_t at = 0; at < state->lasting_order.size; at += sizeof(uint64_t))
        sink.take(sink.context,
                  zc_map_find(&state->lasting, zc_load64(state->lasting_order.data + at)));
}
