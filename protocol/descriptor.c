#include "protocol/descriptor.h"

enum track_field {
    TRACK_UUID = 1,
    TRACK_NAME = 2,
    TRACK_PARENT_UUID = 5,
    TRACK_COUNTER = 8,
    TRACK_STATIC_NAME = 10
};

enum counter_field {
    COUNTER_TYPE = 1,
    COUNTER_CATEGORIES,
    COUNTER_UNIT,
    COUNTER_UNIT_MULTIPLIER,
    COUNTER_IS_INCREMENTAL,
    COUNTER_UNIT_NAME
};

enum {
    VARINT = 0,
    LENGTH_DELIMITED = 2
};

/* ---- Identity ------------------------------------------------------------------------------- */

static uint64_t fnv1a(struct zc_text text)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < text.size; i++)
        hash = (hash ^ (uint8_t)text.data[i]) * 0x100000001b3;
    return hash;
}

/* What a track's uuid differs from its parent's by. */
static uint64_t own_bits(const struct zc_names *names, const struct zc_counter_info *info)
{
    const uint64_t counter_magic = 0xb1a4a67d7970839e;
    return info->id ^ fnv1a(zc_names_string(names, info->name)) ^
           (info->flags & ZC_COUNTER_IS_GROUP ? 0 : counter_magic);
}

static uint64_t parent_uuid(const struct zc_names *names, struct zc_counter_info info,
                            uint64_t process_uuid)
{
    uint64_t uuid = 0;
    while (info.owner == ZC_OWNER_TRACK) {
        info = zc_counter_info(names, info.parent);
        uuid ^= own_bits(names, &info);
    }
    if (info.owner == ZC_OWNER_NONE)
        return uuid;
    return uuid ^ process_uuid ^ (info.owner == ZC_OWNER_THREAD ? info.parent : 0);
}

struct zc_track_descriptor zc_track_descriptor_of(const struct zc_names *names, uint32_t counter,
                                                  uint64_t process_uuid)
{
    struct zc_counter_info info = zc_counter_info(names, counter);
    uint64_t parent = parent_uuid(names, info, process_uuid);
    return (struct zc_track_descriptor){
        .uuid = parent ^ own_bits(names, &info),
        .parent_uuid = parent,
        .name = zc_names_string(names, info.name),
        .unit_name = zc_names_string(names, info.unit_name),
        .category = zc_names_string(names, info.category),
        .info = info,
    };
}

/* ---- Encoding ------------------------------------------------------------------------------- */

/* Without `data`, it only measures. */
struct message {
    uint8_t *data;
    size_t size;
};

static void put_bytes(struct message *message, const void *bytes, size_t size)
{
    if (message->data)
        memcpy(message->data + message->size, bytes, size);
    message->size += size;
}

static void put_varint(struct message *message, uint64_t value)
{
    for (; value > 0x7f; value >>= 7)
        put_bytes(message, &(uint8_t){(uint8_t)(value | 0x80)}, 1);
    put_bytes(message, &(uint8_t){(uint8_t)value}, 1);
}

static void put_head(struct message *message, unsigned field, unsigned type, uint64_t value)
{
    put_varint(message, field << 3 | type);
    put_varint(message, value);
}

/* These two leave out what is 0 or empty. */
static void put_number(struct message *message, unsigned field, uint64_t value)
{
    if (value)
        put_head(message, field, VARINT, value);
}

static void put_text(struct message *message, unsigned field, struct zc_text text)
{
    if (!text.size)
        return;
    put_head(message, field, LENGTH_DELIMITED, text.size);
    put_bytes(message, text.data, text.size);
}

static void put_counter(struct message *message, const struct zc_track_descriptor *track)
{
    const struct zc_counter_info *info = &track->info;
    put_number(message, COUNTER_TYPE, info->type);
    put_text(message, COUNTER_CATEGORIES, track->category);
    put_number(message, COUNTER_UNIT, info->unit);
    put_number(message, COUNTER_UNIT_MULTIPLIER, info->multiplier > 1 ? info->multiplier : 0);
    put_number(message, COUNTER_IS_INCREMENTAL, info->flags & ZC_COUNTER_IS_INCREMENTAL);
    if (!info->type)
        put_text(message, COUNTER_UNIT_NAME, track->unit_name);
}

static void put_track(struct message *message, const struct zc_track_descriptor *track)
{
    bool is_static = track->info.flags & ZC_COUNTER_HAS_STATIC_NAME;
    put_number(message, TRACK_UUID, track->uuid);
    put_number(message, TRACK_PARENT_UUID, track->parent_uuid);
    put_text(message, is_static ? TRACK_STATIC_NAME : TRACK_NAME, track->name);
    if (track->info.flags & ZC_COUNTER_IS_GROUP)
        return;
    struct message counter = {0};
    put_counter(&counter, track);
    put_head(message, TRACK_COUNTER, LENGTH_DELIMITED, counter.size);
    put_counter(message, track);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is written through the message. */
size_t zc_track_descriptor_write(const struct zc_track_descriptor *track, uint8_t *out,
                                 size_t capacity)
{
    struct message measured = {0};
    put_track(&measured, track);
    if (measured.size <= capacity)
        put_track(&(struct message){out, 0}, track);
    return measured.size;
}
