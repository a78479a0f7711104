/* The names that one event gives to a lock, a GPU or a section, and that later events leave out. */
#ifndef ZC_CLI_LABELS_H
#define ZC_CLI_LABELS_H

#include "protocol/event.h"
#include "protocol/map.h"

/* Each map is of names as uint32_t, by number. All zeros is empty. */
struct labels {
    struct zc_map locks;
    struct zc_map gpus;
    struct zc_map categories;
    struct zc_map sections; /* But this one is of the open ones' struct section. */
};

struct section {
    uint64_t begin;
    uint32_t name;
    uint32_t category;
    bool restored; /* It began before the capture did, or in a gap. */
};

/* Give every event to the first before using it, and to the second afterwards. */
void labels_learn(struct labels *labels, const struct zc_event *event, bool restoring);
void labels_forget(struct labels *labels, const struct zc_event *event);

void labels_free(struct labels *labels);

/* The name in one of the maps, or 0. */
static inline uint32_t label_in(const struct zc_map *names, uint64_t number)
{
    const uint32_t *name = zc_map_find(names, number);
    return name ? *name : 0;
}

#endif
