/* What the viewer shows beside the timeline: the program's parameters, and the machine's CPUs. */
#include "protocol/tracy/subjects.h"

enum {
    KIND_CHECKBOX = 1,
    KIND_BUTTON = 2,
    INVITATION_INTERVAL = 200000000
};

static uint8_t *put_parameter(struct zc_tracy *tracy, uint8_t *at, const struct zc_event *event)
{
    tracy->has_parameters = true;
    at = zc_put32(zc_tracy_record(tracy, at, ZC_T_PARAM_SETUP), event->id);
    at = zc_put64(at, event->aux ? event->aux : ZC_STRING_BLANK);
    at = zc_put8(at, (uint8_t)zc_min(event->value >> 32,
                                     tracy->dialect.buttons ? KIND_BUTTON : KIND_CHECKBOX));
    return zc_put32(at, (uint32_t)event->value);
}

void zc_tracy_panel(struct zc_tracy *tracy, const struct zc_event *event)
{
    uint8_t *at = tracy->wire.at;
    if (event->kind == ZC_EV_CPU_LOAD) {
        tracy->load_time = zc_max(tracy->load_time, event->time);
        at = zc_put64(zc_tracy_record(tracy, at, ZC_T_SYS_TIME_REPORT), tracy->load_time);
        zc_wire_advance(&tracy->wire, zc_put32(at, (uint32_t)event->value));
        return;
    }

    /* The viewer can be told of each only once. */
    uint64_t key = (uint64_t)event->kind << 32 | event->id;
    if (zc_map_find(&tracy->told, key) || !zc_tracy_get(tracy, &tracy->told, key, 0))
        return;
    if (event->kind == ZC_EV_PARAMETER) {
        at = put_parameter(tracy, at, event);
    } else {
        at = zc_put64(zc_tracy_record(tracy, at, ZC_T_CPU_TOPOLOGY), event->value);
        at = zc_put32(zc_put32(at, event->aux), event->id);
    }
    zc_wire_advance(&tracy->wire, at);
}

void zc_tracy_edit_parameter(struct zc_tracy *tracy, uint64_t key)
{
    const struct zc_capture *capture = tracy->capture;
    uint32_t index = (uint32_t)(key >> 32);
    const struct zc_event *parameter =
        zc_state_lasting(&capture->log->state, ZC_EV_PARAMETER, index);
    if (parameter && capture->edit_parameter) {
        /* Later viewers get the value as it is now. */
        struct zc_event edited = *parameter;
        edited.value = (edited.value & ~(uint64_t)UINT32_MAX) | (uint32_t)key;
        zc_log_add(capture->log, edited);
        capture->edit_parameter(index, (int32_t)key);
    }
    zc_wire_advance(&tracy->wire,
                    zc_tracy_record(tracy, tracy->wire.at, ZC_T_ACK_SERVER_QUERY_NOOP));
}

void zc_tracy_invite_edits(struct zc_tracy *tracy)
{
    uint64_t now = tracy->capture->log->now;
    if (!tracy->has_parameters || now - tracy->invitation_time < INVITATION_INTERVAL)
        return;
    tracy->invitation_time = now;
    zc_wire_advance(&tracy->wire, zc_tracy_record(tracy, tracy->wire.at, ZC_T_KEEP_ALIVE));
}
