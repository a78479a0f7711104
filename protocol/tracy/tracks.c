#include "protocol/tracy/tracks.h"

/* ---- Text, which is made in place, as the viewer's string slot ------------------------------ */

ZC_HOT uint8_t *open_text(const struct zc_tracy *tracy)
{
    return tracy->wire.at + (tracy->dialect.packed ? 2 : 3);
}

/* Returns where the record that takes the text goes; or null, if the viewer has no room for it. */
ZC_HOT uint8_t *close_text(struct zc_tracy *tracy, uint8_t *text, const uint8_t *end)
{
    size_t size = (size_t)(end - text);
    if (!size || !zc_texts_admit(&tracy->texts, &(struct zc_event){.text = (const char *)text,
                                                                   .size = (uint32_t)size}))
        return NULL;
    if (tracy->dialect.packed && size > UINT8_MAX)
        memmove(text + 1, text, size);
    return zc_tracy_string_head(tracy, tracy->wire.at, size) + size;
}

void zc_tracy_arguments(struct zc_tracy *tracy, struct zc_text packed)
{
    uint8_t *text = open_text(tracy);
    uint8_t *at = close_text(
        tracy, text, zc_put_arguments(text, packed, '\n', tracy->capture->names, &tracy->captions));
    if (at)
        zc_wire_advance(&tracy->wire, zc_tracy_record(tracy, at, ZC_T_ZONE_TEXT));
}

/* ---- Messages ------------------------------------------------------------------------------- */

static uint8_t *put_numbered(uint8_t *at, const struct zc_event *event, const char *verb)
{
    return zc_put_label(zc_put_decimal(ZC_PUT_LITERAL(at, " #"), event->value), zc_text_of(verb));
}

/* What follows the name. */
static uint8_t *put_happening(uint8_t *at, const struct zc_tracy *tracy,
                              const struct zc_event *event)
{
    static const char *const flows[] = {": flow begins", ": flow continues", ": flow ends"};
    switch (event->kind) {
    case ZC_EV_FLOW_BEGIN ... ZC_EV_FLOW_END:
        return put_numbered(at, event, flows[event->kind - ZC_EV_FLOW_BEGIN]);
    case ZC_EV_ASYNC_BEGIN:
        return put_numbered(at, event, ": begins");
    case ZC_EV_ASYNC_END:
        at = put_numbered(at, event, ": ends after ");
        return ZC_PUT_LITERAL(zc_put_decimal(at, event->time - tracy->state.span->begin), " ns");
    case ZC_EV_COMPLETE:
        return ZC_PUT_LITERAL(zc_put_decimal(ZC_PUT_LITERAL(at, ": ends after "), event->value),
                              " ns");
    case ZC_EV_BLOB:
        at = zc_put_decimal(ZC_PUT_LITERAL(at, ": a blob of "), tracy->state.blob.size);
        return ZC_PUT_LITERAL(at, " bytes");
    case ZC_EV_OBJECT:
        return put_numbered(at, event, ": an object");
    default:
        return at;
    }
}

static void send_message(struct zc_tracy *tracy, uint32_t thread, const struct zc_event *event)
{
    const struct zc_names *names = tracy->capture->names;
    bool is_placed = event->kind != ZC_EV_BLOB && event->kind != ZC_EV_OBJECT;
    uint32_t location = event->kind == ZC_EV_ASYNC_INSTANT && event->aux ? event->aux : event->id;
    zc_wire_advance(&tracy->wire, zc_tracy_thread(tracy, tracy->wire.at, thread));

    uint8_t *text = open_text(tracy);
    uint8_t *at = zc_put_label(text, is_placed ? zc_names_label(names, location)
                                               : zc_names_string(names, event->id));
    at = put_happening(at, tracy, event);
    if (event->size && event->kind != ZC_EV_BLOB) {
        at = zc_put_arguments(ZC_PUT_LITERAL(at, " ("), (struct zc_text){event->text, event->size},
                              ',', names, &tracy->captions);
        at = zc_put8(at, ')');
    }
    const struct zc_event message = {.id = ZC_TRACY_SEVERITY_INFO,
                                     .aux =
                                         is_placed ? zc_names_location(names, location)->color : 0,
                                     .time = event->time};
    if ((at = close_text(tracy, text, at)))
        zc_wire_advance(&tracy->wire, zc_tracy_message_record(tracy, at, &message, false));
}

void zc_tracy_crowded_out(struct zc_tracy *tracy, struct zc_event event)
{
    static const char notice[] = "zonecast: more spans overlap than there are lanes for them. The "
                                 "rest are shown as messages.";
    if (!tracy->has_run_out_of_lanes) {
        const struct zc_event message = {.id = ZC_TRACY_SEVERITY_WARNING,
                                         .time = event.time,
                                         .text = notice,
                                         .size = sizeof notice - 1};
        uint8_t *at = zc_tracy_thread(tracy, tracy->wire.at, ZC_TRACY_THREAD_NOTICES);
        zc_wire_advance(&tracy->wire, zc_tracy_message(tracy, at, &message, true));
    }
    tracy->has_run_out_of_lanes = true;
    send_message(tracy, ZC_TRACY_THREAD_NOTICES, &event);
}

/* ---- Complete spans: each thread has lanes of its own, which bear its name ------------------ */

static void send_complete(struct zc_tracy *tracy, const struct zc_event *event)
{
    const struct zc_thread *thread = tracy->state.thread;
    struct zc_lanes *set = zc_tracy_get(tracy, &tracy->complete_lanes, thread->id, sizeof *set);
    if (!set)
        return;
    uint64_t begin = zc_max(event->time - event->value, tracy->origin);
    uint32_t lane = zc_lanes_take(tracy, set, thread->name ? thread->name : ZC_STRING_SPANS, begin);
    if (!lane) {
        zc_tracy_crowded_out(tracy, *event);
        return;
    }
    zc_tracy_begin_on(tracy, zc_lane(set, lane), event->id, begin);
    zc_tracy_end_on(tracy, set, lane, event);
}

void zc_tracy_track_event(struct zc_tracy *tracy, const struct zc_event *event)
{
    switch (event->kind) {
    case ZC_EV_INSTANT:
    case ZC_EV_FLOW_BEGIN ... ZC_EV_FLOW_END:
        send_message(tracy, tracy->state.thread->id, event);
        break;
    case ZC_EV_ASYNC_INSTANT:
        if (tracy->state.span->mark)
            send_message(tracy, zc_lane(&tracy->async_lanes, tracy->state.span->mark)->thread,
                         event);
        else
            zc_tracy_crowded_out(tracy, *event);
        break;
    case ZC_EV_COMPLETE:
        send_complete(tracy, event);
        break;
    default:
        if (event->kind == ZC_EV_OBJECT || !event->value)
            send_message(tracy, ZC_TRACY_THREAD_NOTICES, event);
    }
}

void zc_tracy_free_tracks(struct zc_tracy *tracy)
{
    zc_buffer_free(&tracy->async_lanes.lanes);
    ZC_MAP_FOR_EACH (slot, &tracy->complete_lanes)
        zc_buffer_free(&((struct zc_lanes *)slot->object)->lanes);
    zc_map_free(&tracy->complete_lanes);
}
