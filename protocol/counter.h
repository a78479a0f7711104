/* What a counter track is. A counter's handle is that of a string which holds this struct. */
#ifndef ZC_PROTOCOL_COUNTER_H
#define ZC_PROTOCOL_COUNTER_H

#include "protocol/names.h"

/* The numbers in this file are part of the recording format. */
enum zc_counter_owner {
    ZC_OWNER_PROCESS, /* `parent` is 0 for the capture's own, or a pid. */
    ZC_OWNER_THREAD,  /* `parent` is its id. */
    ZC_OWNER_NONE,    /* It is global. */
    ZC_OWNER_TRACK    /* `parent` is the handle of another of these, which is a lower one. */
};

enum zc_counter_flags {
    ZC_COUNTER_IS_INCREMENTAL = 1,
    ZC_COUNTER_HAS_STATIC_NAME = 2,
    ZC_COUNTER_IS_GROUP = 4 /* A plain track, which has no values and is only a parent. */
};

struct zc_counter_info {
    uint64_t id;
    int64_t multiplier; /* 1 or more. */
    uint32_t name;      /* These three are string handles. */
    uint32_t unit_name;
    uint32_t category;
    uint32_t parent;
    uint8_t owner; /* A zc_counter_owner. */
    uint8_t unit;  /* As Perfetto numbers them: none, nanoseconds, a count, bytes. */
    uint8_t type;  /* Likewise: none, thread time, instruction count. */
    uint8_t flags;
    uint32_t reserved;
};

_Static_assert(sizeof(struct zc_counter_info) == 40, "it is stored as it is");

/* Any number may be looked up. What is no counter gives a nameless one of the process. */
static inline struct zc_counter_info zc_counter_info(const struct zc_names *names, uint32_t handle)
{
    struct zc_text text = zc_names_string(names, handle);
    struct zc_counter_info info = {0};
    if (text.size >= sizeof info)
        memcpy(&info, text.data, sizeof info);
    if (info.owner > ZC_OWNER_TRACK || (info.owner == ZC_OWNER_TRACK && info.parent >= handle))
        info.owner = info.parent = 0;
    if (info.multiplier < 1)
        info.multiplier = 1;
    return info;
}

#endif
