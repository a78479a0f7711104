/* A viewer without sections gets them as zones on lanes. */
#include "protocol/tracy/records.h"
#include "protocol/tracy/subjects.h"
#include "protocol/tracy/tracks.h"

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
        *lane = zc_lanes_take(tracy, &tracy->section_lanes, ZC_STRING_SECTIONS, event->time);
    if (!*lane)
        return;
    if (!begins) {
        zc_tracy_end_on(tracy, &tracy->section_lanes, *lane,
                        &(struct zc_event){.time = event->time});
        return;
    }
    zc_tracy_begin_on(tracy, zc_lane(&tracy->section_lanes, *lane), ZC_LOCATION_SECTION,
                      event->time);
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
