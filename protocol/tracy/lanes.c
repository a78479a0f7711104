#include "protocol/tracy/tracy.h"

uint32_t zc_lanes_add(struct zc_tracy *tracy, struct zc_lanes *set, uint32_t name)
{
    struct zc_lane lane = {.thread = ZC_TRACY_THREAD_LANES + tracy->lane_count};
    if (set->lanes.size == ZC_LANES_MAX * sizeof lane || !zc_tracy_has_room_for_track(tracy))
        return 0;
    uint32_t *shown = zc_tracy_get(tracy, &tracy->thread_names, lane.thread, sizeof *shown);
    if (!shown || !zc_buffer_append(&set->lanes, &lane, sizeof lane))
        return 0;
    *shown = name;
    tracy->lane_count++;
    return (uint32_t)(set->lanes.size / sizeof lane);
}
