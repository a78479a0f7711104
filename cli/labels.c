#include "cli/labels.h"

#include "cli/command.h"

static void set_name(struct zc_map *names, uint64_t number, uint32_t name)
{
    *(uint32_t *)allocated(zc_map_get(names, number, sizeof name)) = name;
}

void labels_learn(struct labels *labels, const struct zc_event *event, bool restoring)
{
    struct section *section;
    switch (event->kind) {
    case ZC_EV_LOCK_NAME:
        set_name(&labels->locks, event->value, event->aux);
        break;
    case ZC_EV_GPU_NAME:
        set_name(&labels->gpus, zc_gpu_of(event), event->aux);
        break;
    case ZC_EV_SECTION_CATEGORY:
        set_name(&labels->categories, event->id, event->aux);
        break;
    case ZC_EV_SECTION_BEGIN:
        section = allocated(zc_map_get(&labels->sections, event->value, sizeof *section));
        *section = (struct section){event->time, event->id, event->aux, restoring};
        break;
    default:
        break;
    }
}

void labels_forget(struct labels *labels, const struct zc_event *event)
{
    struct zc_map *map = event->kind == ZC_EV_LOCK_DESTROY  ? &labels->locks
                         : event->kind == ZC_EV_SECTION_END ? &labels->sections
                                                            : NULL;
    if (map && zc_map_find(map, event->value))
        zc_map_remove(map, event->value);
}

void labels_free(struct labels *labels)
{
    zc_map_free(&labels->locks);
    zc_map_free(&labels->gpus);
    zc_map_free(&labels->categories);
    zc_map_free(&labels->sections);
}
