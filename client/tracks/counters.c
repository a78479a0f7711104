#include "client/linux/system.h"
#include "client/tracks/probes.h"
#include "client/tracks/totals.h"
#include "protocol/descriptor.h"

_Static_assert(ZC_PARENT_THREAD == (int)ZC_OWNER_THREAD && ZC_PARENT_GLOBAL == (int)ZC_OWNER_NONE &&
                   ZC_PARENT_TRACK == (int)ZC_OWNER_TRACK,
               "a parent is stored as it is");

static struct zc_counter_info identity_of(const struct zc_counter_spec *spec)
{
    struct zc_counter_info info = {.id = spec->id,
                                   .multiplier = 1,
                                   .name = zc_intern_optional(spec->name),
                                   .flags = spec->static_name ? ZC_COUNTER_HAS_STATIC_NAME : 0};
    if (spec->parent == ZC_PARENT_THREAD)
        info.parent = spec->thread ? spec->thread : zc_thread_id();
    else if (spec->parent == ZC_PARENT_TRACK)
        info.parent = spec->track.handle;
    if (info.parent || spec->parent == ZC_PARENT_GLOBAL)
        info.owner = (uint8_t)spec->parent;
    return info;
}

static zc_counter counter_at(const struct zc_names *names, uint32_t handle)
{
    struct zc_counter_info info = zc_counter_info(names, handle);
    bool has_values = handle && !(info.flags & ZC_COUNTER_IS_GROUP);
    return (zc_counter){has_values ? zc_category_switch(info.category) : NULL, handle};
}

static zc_counter define(const struct zc_names *names, const struct zc_counter_info *info)
{
    uint32_t handle = zc_intern_counter(info);
    if (!handle)
        zc_count_drop();
    return counter_at(names, handle);
}

zc_counter zc_counter_new(const struct zc_counter_spec *spec)
{
    ZC_NAMING(naming);
    if (!naming.names)
        return (zc_counter){0};
    struct zc_counter_info info = identity_of(spec);
    info.multiplier = spec->multiplier > 1 ? spec->multiplier : 1;
    info.unit = (unsigned)spec->unit <= ZC_UNIT_BYTES ? (uint8_t)spec->unit : 0;
    info.unit_name = zc_intern_optional(spec->unit_name);
    info.category = zc_intern_optional(spec->category);
    info.type = (unsigned)spec->type <= ZC_COUNTER_THREAD_INSTRUCTIONS ? (uint8_t)spec->type : 0;
    info.flags |= spec->incremental ? ZC_COUNTER_IS_INCREMENTAL : 0;
    return define(naming.names, &info);
}

zc_counter zc_counter_group(const struct zc_counter_spec *spec)
{
    ZC_NAMING(naming);
    if (!naming.names)
        return (zc_counter){0};
    struct zc_counter_info info = identity_of(spec);
    info.flags |= ZC_COUNTER_IS_GROUP;
    return define(naming.names, &info);
}

/* With a handle in hand, the names exist, and zc_intern_init() only returns them. */

struct zc_counter_spec zc_counter_get(zc_counter counter)
{
    if (!counter.handle)
        return (struct zc_counter_spec){.name = "", .unit_name = "", .category = ""};
    const struct zc_names *names = zc_intern_init();
    struct zc_counter_info info = zc_counter_info(names, counter.handle);
    return (struct zc_counter_spec){
        .name = zc_names_string(names, info.name).data,
        .id = info.id,
        .parent = (enum zc_parent)info.owner,
        .thread = info.owner == ZC_OWNER_THREAD ? info.parent : 0,
        .track = counter_at(names, info.owner == ZC_OWNER_TRACK ? info.parent : 0),
        .unit = info.unit,
        .unit_name = zc_names_string(names, info.unit_name).data,
        .multiplier = info.multiplier,
        .category = zc_names_string(names, info.category).data,
        .type = info.type,
        .incremental = info.flags & ZC_COUNTER_IS_INCREMENTAL,
        .static_name = info.flags & ZC_COUNTER_HAS_STATIC_NAME,
    };
}

uint64_t zc_counter_uuid(zc_counter counter, uint64_t process_uuid)
{
    if (!counter.handle)
        return 0;
    return zc_track_descriptor_of(zc_intern_init(), counter.handle, process_uuid).uuid;
}

size_t zc_counter_serialize(zc_counter counter, uint64_t process_uuid, void *buffer,
                            size_t capacity)
{
    if (!counter.handle)
        return 0;
    struct zc_track_descriptor track =
        zc_track_descriptor_of(zc_intern_init(), counter.handle, process_uuid);
    return zc_track_descriptor_write(&track, buffer, capacity);
}

static __attribute__((noinline)) void update_slow(uint32_t counter, unsigned how, uint64_t value)
{
    struct zc_queue *queue = zc_enter(ZC_EV_COUNTER_INT);
    bool queued = false;
    if (queue) {
        unsigned hidden = zc_gate_bits() & ZC_GATE_CLOSED ? ZC_UPDATE_HIDDEN : 0;
        queued = zc_put_value(queue, ZC_EV_COUNTER_INT, counter, how | hidden, value);
        zc_leave(queue);
    }
    if (!queued && (how & ZC_UPDATE_ADD_))
        zc_totals_add_aside(counter, how, value);
}

void zc_record_update(uint32_t counter, unsigned how, uint64_t value)
{
    uint8_t *record;
    struct zc_tail *tail = zc_try_enter(ZC_RECORD_SIZE, &record);
    if (!tail) {
        update_slow(counter, how, value);
        return;
    }
    uint8_t *at = record + ZC_EDGE_SIZE;
    enum zc_kind kind = how & ZC_UPDATE_ADD_ ? ZC_EV_COUNTER_ADD : ZC_EV_COUNTER_SET;
    if (how & ZC_UPDATE_DOUBLE_) {
        kind = ZC_EV_COUNTER_INT;
        at = zc_put32(at, how);
    }
    zc_put_head(record, counter, kind, zc_read_counter());
    zc_tail_publish(tail, zc_put64(at, value));
    zc_tail_leave(tail);
}
