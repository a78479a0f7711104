/* Facts about a capture as a whole, and the JSON for what both `report` and `dump` give. */
#ifndef ZC_CLI_CAPTURE_H
#define ZC_CLI_CAPTURE_H

#include "cli/labels.h"
#include "cli/show.h"
#include "formats/json.h"
#include "protocol/decoder.h"

/* What the decoder does not keep by itself. All zeros, with `decoder` set, is the start. */
struct capture {
    const struct zc_decoder *decoder;
    uint64_t first_time;
    uint64_t gaps; /* Among them, the history that was discarded before the first event. */
    struct labels labels;
};

/* Takes every event; a caller in a hurry may leave out the edges of zones. */
static inline void capture_take(struct capture *capture, const struct zc_event *event)
{
    if (zc_unlikely(!capture->first_time))
        capture->first_time = capture->decoder->time;
    capture->gaps += event->kind == ZC_EV_GAP;
    labels_learn(&capture->labels, event, capture->decoder->follower.restoring);
}

/* From the first event to the end. */
uint64_t capture_duration(const struct capture *capture);
uint64_t capture_events(const struct capture *capture);

/* An event's time in nanoseconds since the program started profiling. */
static inline int64_t capture_time(const struct capture *capture, uint64_t time)
{
    return (int64_t)(time - capture->decoder->process.start);
}

/* What things are called. A lock's `name` is 0 unless the program gave it one of its own. */
struct zc_text capture_frame_set(const struct capture *capture, uint32_t name);
struct zc_text capture_pool(const struct capture *capture, uint32_t name);
struct zc_text capture_lock(const struct capture *capture, uint32_t location, uint32_t name);

/* "0 gaps, 0 drops, 0 repairs" */
struct shown capture_show_faults(const struct capture *capture);

/* When the program started, as 2026-01-31T12:00:00Z. */
struct shown capture_show_start(const struct capture *capture);

/* These add fields to an open object. */
void capture_write_process(const struct capture *capture, struct zc_json *json);
void capture_write_totals(const struct capture *capture, struct zc_json *json);
void capture_write_location(const struct capture *capture, struct zc_json *json, uint32_t location);
void capture_write_source(const struct capture *capture, struct zc_json *json, uint32_t location);
void capture_write_category(const struct capture *capture, struct zc_json *json, uint32_t category);
void capture_write_gpu(const struct capture *capture, struct zc_json *json, uint8_t gpu);
void capture_write_description(const struct capture *capture, struct zc_json *json, const char *key,
                               const struct zc_event *event);

/* The value of a plot point, as exactly as the program gave it. */
void write_plot_value(struct zc_json *json, const char *key, const struct zc_event *point);

static inline float float_of(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#endif
