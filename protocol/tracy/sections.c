/* A viewer without sections gets them as zones, on as many lanes as overlap. */
#include "protocol/tracy/records.h"
#include "protocol/tracy/subjects.h"

enum {
    LANES_MAX = 1024
};

/* A lane is the time of its last edge, or this while it has a zone open. */
static const uint64_t LANE_BUSY = 1ULL << 63;

/* Returns the number of a lane that is free at `time`, or LANES_MAX. */
static uint32_t find_lane(struct zc_tracy *tracy, uint64_t time)
{
    const uint64_t *lanes = (const uint64_t *)tracy->lanes.data;
    uint32_t count = (uint32_t)(tracy->lanes.size / sizeof *lanes);
    for (uint32_t lane = 0; lane < count; lane++) {
        if (lanes[lane] <= time)
            return lane;
    }
    uint32_t *name = NULL;
    if (count < LANES_MAX)
        name =
            zc_tracy_get(tracy, &tracy->thread_names, ZC_TRACY_THREAD_LANES + count, sizeof *name);
    if (!name || !zc_buffer_append(&tracy->lanes, &time, sizeof time))
        return LANES_MAX;
    *name = ZC_STRING_SECTIONS;
    return count;
}

static void annotate(struct zc_tracy *tracy, enum zc_record record, uint32_t name)
{
    uint8_t *at =
        zc_tracy_string(tracy, tracy->wire.at, zc_names_string(tracy->capture->names, name));
    zc_wire_advance(&tracy->wire, zc_tracy_record(tracy, at, record));
}

static void send_as_zone(struct zc_tracy *tracy, uint32_t *lane, const struct zc_event *event)
{
    bool begins = event->kind == ZC_EV_SECTION_BEGIN;
    if (begins)
        *lane = find_lane(tracy, event->time);
    if (*lane == LANES_MAX)
        return;
    ((uint64_t *)tracy->lanes.data)[*lane] = begins ? LANE_BUSY : event->time;
    uint8_t *at = zc_tracy_thread(tracy, tracy->wire.at, ZC_TRACY_THREAD_LANES + *lane);
    at = zc_tracy_edge(tracy, at, begins ? ZC_T_ZONE_BEGIN : ZC_T_ZONE_END, event->time);
    zc_wire_advance(&tracy->wire, begins ? zc_put64(at, ZC_LOCATION_SECTION) : at);
    if (!begins)
        return;

    annotate(tracy, ZC_T_ZONE_NAME, event->id);
    const struct zc_event *category =
        zc_state_lasting(&tracy->state, ZC_EV_SECTION_CATEGORY, event->aux);
    if (category)
        annotate(tracy, ZC_T_ZONE_TEXT, category->aux);
}

static void send_as_section(struct zc_tracy *tracy, uint32_t *id, const struct zc_event *event)
{
    bool begins = event->kind == ZC_EV_SECTION_BEGIN;
    uint8_t *at = tracy->wire.at;
    if (begins) {
        *id = ++tracy->last_section;
        at = zc_tracy_string(tracy, at, zc_names_string(tracy->capture->names, event->id));
    }
    at = zc_tracy_record(tracy, at, begins ? ZC_T_SECTION_ENTER : ZC_T_SECTION_LEAVE);
    at = zc_put32(zc_put64(at, zc_tracy_tick(tracy, event->time)), *id);
    zc_wire_advance(&tracy->wire, begins ? zc_put16(at, (uint16_t)event->aux) : at);
}

void zc_tracy_section(struct zc_tracy *tracy, const struct zc_event *event)
{
    bool has_sections = zc_dialect_has(&tracy->dialect, ZC_T_SECTION_ENTER);
    if (event->kind == ZC_EV_SECTION_CATEGORY) {
        if (!has_sections)
            return;
        uint8_t *at = zc_tracy_string(tracy, tracy->wire.at,
                                      zc_names_string(tracy->capture->names, event->aux));
        at = zc_tracy_record(tracy, at, ZC_T_SECTION_SETUP);
        zc_wire_advance(&tracy->wire, zc_put16(at, (uint16_t)event->id));
        return;
    }

    uint32_t *place = zc_tracy_get(tracy, &tracy->sections, event->value, sizeof *place);
    if (!place)
        return;
    (has_sections ? send_as_section : send_as_zone)(tracy, place, event);
    if (event->kind == ZC_EV_SECTION_END)
        zc_map_remove(&tracy->sections, event->value);
}
