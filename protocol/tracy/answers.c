#include "protocol/tracy/tracks.h"

#include <inttypes.h>
#include <stdio.h>

static void answer_text(struct zc_tracy *tracy, enum zc_record record, uint64_t key,
                        struct zc_text text)
{
    uint8_t *at = zc_put64(zc_tracy_record(tracy, tracy->wire.at, record), key);
    zc_wire_advance(&tracy->wire, zc_put(zc_put16(at, (uint16_t)text.size), text.data, text.size));
}

static void answer_name(struct zc_tracy *tracy, enum zc_record record, uint64_t key)
{
    answer_text(tracy, record, key, zc_names_string(tracy->capture->names, key));
}

static void answer_plot(struct zc_tracy *tracy, uint64_t key)
{
    uint8_t label[ZC_TRACY_PLOT_LABEL_MAX];
    answer_text(tracy, ZC_T_PLOT_NAME, key, zc_tracy_plot_label(tracy, key, label));
}

static void answer_location(struct zc_tracy *tracy, uint64_t key)
{
    /* The viewer takes handle 0 as "no name", but must be able to ask for a function and a file. */
    const uint64_t blank = ZC_STRING_BLANK;
    const struct zc_location *location = zc_names_location(tracy->capture->names, key);
    zc_tracy_name_file(tracy, zc_names_string(tracy->capture->names, location->file));
    uint8_t *at = zc_tracy_record(tracy, tracy->wire.at, ZC_T_SOURCE_LOCATION);
    at = zc_put64(at, location->name);
    at = zc_put64(at, location->function ? location->function : blank);
    at = zc_put64(at, location->file ? location->file : blank);
    zc_wire_advance(&tracy->wire, zc_put_color(zc_put32(at, location->line), location->color));
}

static void answer_thread(struct zc_tracy *tracy, enum zc_record record, uint64_t key)
{
    /* The viewer asks once, so it gets the latest name even while it is still reading the past. */
    const struct zc_thread *living = zc_map_find(&tracy->capture->log->state.threads, key);
    const uint32_t *seen = zc_map_find(&tracy->thread_names, key);
    uint32_t name = seen ? *seen : 0;
    if (living && living->name)
        name = living->name;
    if (key == ZC_TRACY_THREAD_NOTICES)
        name = ZC_STRING_ZONECAST;
    if (key == ZC_TRACY_THREAD_OVERFLOW)
        name = ZC_STRING_TRACKS;

    char number[32];
    snprintf(number, sizeof number, "%" PRIu64, key);
    answer_text(tracy, record, key,
                name ? zc_names_string(tracy->capture->names, name) : zc_text_of(number));
}

/* The viewer asks this of each thread that it sees come to a CPU, which may be another program's.
 */
static void answer_scheduled_thread(struct zc_tracy *tracy, uint64_t key)
{
    const struct zc_capture *capture = tracy->capture;
    const struct zc_thread *thread = zc_map_find(&capture->log->state.threads, key);
    thread = thread ? thread : zc_map_find(&tracy->state.threads, key);
    uint32_t pid = thread && thread->process ? thread->process : capture->process.pid;
    uint8_t *at = zc_tracy_record(tracy, tracy->wire.at, ZC_T_TID_TO_PID);
    zc_wire_advance(&tracy->wire, zc_put64(zc_put64(at, key), pid));
    answer_thread(tracy, ZC_T_EXTERNAL_THREAD_NAME, key);

    const struct zc_event *other = zc_state_lasting(&capture->log->state, ZC_EV_PROCESS_NAME, pid);
    other = other ? other : zc_state_lasting(&tracy->state, ZC_EV_PROCESS_NAME, pid);
    if (other)
        answer_text(tracy, ZC_T_EXTERNAL_NAME, key, zc_names_string(capture->names, other->aux));
    else
        answer_text(tracy, ZC_T_EXTERNAL_NAME, key,
                    zc_text_of(pid == capture->process.pid ? capture->process.name : "unknown"));
}

static void answer_frame_set(struct zc_tracy *tracy, uint64_t key)
{
    uint64_t name = key - ZC_TRACY_FRAME_SET;
    bool *asked = zc_map_find(&tracy->frame_names, name);
    if (asked && !*asked) {
        *asked = true;
        tracy->frame_names_unasked--;
    }

    /* The viewer would merge a set of this name into the default one. */
    struct zc_text text = zc_names_string(tracy->capture->names, name);
    answer_text(tracy, ZC_T_FRAME_NAME, key,
                strcmp(text.data, "Frame") == 0 ? zc_text_of("Frame (named)") : text);
}

bool zc_tracy_answer(struct zc_speaker *speaker, struct zc_query query)
{
    struct zc_tracy *tracy = (struct zc_tracy *)speaker;
    switch (query.kind) {
    case ZC_QUERY_STRING:
        answer_name(tracy, ZC_T_STRING_DATA, query.key);
        return true;
    case ZC_QUERY_PLOT_NAME:
        answer_plot(tracy, query.key);
        return true;
    case ZC_QUERY_FIBER_NAME:
        answer_name(tracy, ZC_T_FIBER_NAME, query.key);
        return true;
    case ZC_QUERY_FRAME_NAME:
        answer_frame_set(tracy, query.key);
        return true;
    case ZC_QUERY_THREAD_NAME:
        answer_thread(tracy, ZC_T_THREAD_NAME, query.key);
        return true;
    case ZC_QUERY_EXTERNAL_NAME:
        answer_scheduled_thread(tracy, query.key);
        return true;
    case ZC_QUERY_LOCATION:
        answer_location(tracy, query.key);
        return true;
    case ZC_QUERY_PARAMETER:
        zc_tracy_edit_parameter(tracy, query.key);
        return true;
    case ZC_QUERY_STACK_FRAME ... ZC_QUERY_TRANSFER_PART:
        zc_tracy_answer_symbols(tracy, query);
        return true;
    default:
        return false;
    }
}
